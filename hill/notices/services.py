"""Check a target's URL and deliver text to it, through Apprise. Start at service_of() and deliver()."""

import logging
from typing import Any
from urllib.parse import unquote

from hill.errors import InvalidError

MAX_URL_CHARACTERS = 2000
# Apprise knows many more, but some act on the server's own machine, which an operator's account may not.
SCHEMES = ("discord", "slack", "matrix", "matrixs", "json", "jsons")
CHAT_WEBHOOKS = ("https://discord.com/", "https://discordapp.com/", "https://hooks.slack.com/")
NOT_A_TARGET = (
    "That is no address for notices. Paste a Discord or Slack webhook's URL, or write "
    "matrixs://TOKEN@HOST/#ROOM for Matrix. For another webhook, write jsons:// in place of https://."
)

logging.getLogger("apprise").propagate = False  # its lines quote URLs and the services' answers


def service_of(url: str) -> str:
    """The name of the URL's service. No refusal quotes the URL, which holds a secret."""
    is_known = url.partition("://")[0] in SCHEMES or url.startswith(CHAT_WEBHOOKS)
    if not is_known or len(url) > MAX_URL_CHARACTERS or not url.isprintable() or " " in url:
        raise InvalidError(NOT_A_TARGET)
    if "template" in unquote(url.partition("?")[2]).lower():
        raise InvalidError("A target cannot have a template, because that names a file on the server.")
    if (service := _service(url)) is None:
        raise InvalidError(NOT_A_TARGET)
    if service.service_name == "Matrix" and service.mode != "off":
        raise InvalidError(
            "Through a Matrix webhook, a warrior's name could alert a member. Write matrixs://TOKEN@HOST/#ROOM."
        )
    return "Webhook" if service.service_name == "JSON" else str(service.service_name)


def deliver(url: str, text: str) -> bool:
    """Whether the service took the text."""
    import apprise

    return bool(apprise.Apprise(_service(url)).notify(text, body_format=apprise.NotifyFormat.TEXT))


def _service(url: str) -> Any:
    import apprise  # it is slow to load, and most servers have no target

    # A redirect could carry the secret to another host.
    asset = apprise.AppriseAsset(
        app_id="Corehill", http_redirects=False, image_url_mask="", image_url_logo=""
    )
    try:
        service: Any = apprise.Apprise.instantiate(url, asset)
    except ValueError:  # from urllib, for a host such as `[x`
        return None
    if service is not None and service.service_name == "Matrix":
        # Ordinary text alerts each member whom it names, even without an @. A notice alerts nobody.
        service.msgtype = "notice"
    return service
