"""The errors with which the server refuses a request. Pages, the API, mail and commands all show them."""

import hashlib
import json
from collections.abc import Sequence

import mars


class HillError(Exception):
    """The message is fit to show to whoever asked. `status` is the HTTP status."""

    status = 400


class ForbiddenError(HillError):
    status = 403


class NotFoundError(HillError):
    status = 404


class ConflictError(HillError):
    """A valid request that cannot be met in the present state."""

    status = 409


class TwinError(ConflictError):
    """The same code is on the hill already."""

    def __init__(self, message: str, twin_id: int) -> None:
        super().__init__(message)
        self.twin_id = twin_id


class UnconfirmedError(ConflictError):
    """An action would destroy something, and nobody has agreed to that yet. See require_agreement()."""

    def __init__(self, losses: Sequence[str]) -> None:
        super().__init__("Nothing has been changed, because this needs your confirmation.")
        self.losses = list(losses)
        self.agreement = hashlib.sha256(json.dumps(self.losses).encode()).hexdigest()[:16]
        """Sent back with the same request, this agrees to exactly these losses."""


Agreement = str | bool | None
"""An UnconfirmedError's `agreement`. True agrees to any loss, as `--yes` does."""


def require_agreement(losses: Sequence[str], agreed: Agreement) -> None:
    """Call this under the lock, before destroying anything, with a sentence for each thing that is lost."""
    error = UnconfirmedError(losses)
    if losses and agreed not in (True, error.agreement):
        raise error


class InvalidError(HillError):
    status = 422


class BadWarriorError(InvalidError):
    def __init__(
        self,
        errors: Sequence[mars.Diagnostic],
        warnings: Sequence[mars.Diagnostic] = (),
        subject: str = "The warrior",
    ) -> None:
        super().__init__(f"{subject} does not assemble.")
        self.errors = list(errors)
        self.warnings = list(warnings)


class TryLaterError(HillError):
    """A quota or a queue is full."""

    status = 429

    def __init__(self, message: str, retry_after_seconds: int) -> None:
        super().__init__(message)
        self.retry_after_seconds = retry_after_seconds


class StorageError(HillError):
    """The database cannot be used."""

    status = 503
