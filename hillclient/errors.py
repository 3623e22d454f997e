"""How a request fails. Messages hold the server's text, so make them printable before showing them."""

from typing import Any

import httpx


class ClientError(Exception):
    is_passing = False
    """Whether the same request may succeed later."""
    may_have_acted = False
    """Whether the server may have done what was asked, and only its answer was lost."""
    retry_after_seconds: int | None = None


class UnreachableError(ClientError):
    """No answer came."""

    is_passing = True

    def __init__(self, message: str, may_have_acted: bool = False) -> None:
        super().__init__(message)
        self.may_have_acted = may_have_acted


class RefusedError(ClientError):
    """The server answered with its error shape, or something in front of it answered."""

    def __init__(self, response: httpx.Response) -> None:
        self.status = response.status_code
        self.is_passing = response.is_server_error or self.status == httpx.codes.TOO_MANY_REQUESTS
        self.may_have_acted = self.status in (httpx.codes.BAD_GATEWAY, httpx.codes.GATEWAY_TIMEOUT)
        if (wait := response.headers.get("Retry-After", "")).isdecimal():
            self.retry_after_seconds = int(wait)
        self.errors: list[dict[str, Any]] = []
        self.warnings: list[dict[str, Any]] = []
        try:
            body = response.json()
            message, self.errors, self.warnings = body["message"], body["errors"], body["warnings"]
        except (ValueError, LookupError, TypeError):
            message = f"{response.url} answered {self.status}, and not as a Corehill server does."
            if response.has_redirect_location:
                message += f" It points to {response.headers['Location']}."
        super().__init__(message)
