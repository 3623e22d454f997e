"""Let every process link to the running site, though only the web process is told its address."""

from sqlalchemy.orm import Session

from hill.settings import Settings
from hill.storage.models import ServerValue
from hill.storage.server_values import set_server_value

SITE_URL = "site url"


def record_site_url(session: Session, settings: Settings) -> None:
    set_server_value(session, SITE_URL, settings.base_url)


def site_url(session: Session, settings: Settings) -> str:
    """This process's own public URL if it has one, and otherwise that of the site that started last."""
    recorded = None if settings.public_url else session.get(ServerValue, SITE_URL)
    return recorded.value if recorded else settings.base_url
