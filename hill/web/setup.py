"""The one-time link that makes a server's first operator."""

from hill.accounts.accounts import has_operator, issue_setup_token
from hill.storage.database import Database


def setup_link(database: Database, *, another: bool = False) -> str | None:
    """A new link, which replaces any earlier one. Once there is an operator, only `another` gives one."""
    with database.write() as session:
        if has_operator(session) and not another:
            return None
        return f"{database.settings.base_url}/setup?token={issue_setup_token(session)}"
