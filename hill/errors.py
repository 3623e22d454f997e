"""The errors with which the server refuses a request. Pages, the API, mail and commands all show them."""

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
    """New terms would make a hill's residents fight again, and nobody has agreed to that."""

    def __init__(self, population: int) -> None:
        super().__init__("That changes the matches, so every warrior loses its age. Add `fight_again`.")
        self.population = population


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
