"""Record a response with what it changed in the cookie, and play it back. Start at Recording."""

from copy import deepcopy
from dataclasses import asdict, dataclass
from typing import Any, Self

from flask import Response, current_app, session
from flask.sessions import session_json_serializer

from hill.web.visitors import current_visitor


@dataclass(frozen=True)
class Arrival:
    """The cookie as it came, before any view or template changed it."""

    values: dict[str, Any]
    visitor: str | None

    @classmethod
    def now(cls) -> Self:
        return cls(deepcopy(dict(session)), current_visitor())


@dataclass(frozen=True)
class Recording:
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    changes: dict[str, tuple[Any, Any]]
    """Each changed value of the cookie, before and after. The whole cookie would undo later changes."""
    visitors: tuple[str | None, str | None]
    """Before and after, because the first answer's cookie may or may not have reached the browser."""

    @classmethod
    def of(cls, response: Response, arrival: Arrival) -> Self:
        values = {name: (arrival.values.get(name), session.get(name)) for name in {*arrival.values, *session}}
        changes = {name: (old, new) for name, (old, new) in values.items() if old != new}
        visitors = arrival.visitor, current_visitor()
        response.direct_passthrough = False  # so that a file's data can be read too
        return cls(response.status_code, list(response.headers), response.get_data(), changes, visitors)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**session_json_serializer.loads(data.decode()))

    def to_bytes(self) -> bytes:
        return session_json_serializer.dumps(asdict(self)).encode()

    def is_for(self, arrival: Arrival) -> bool:
        """A sender that had no cookie is known by the key alone."""
        before, after = self.visitors
        # A copy of a cookie that has signed out is emptied on arrival. It can only repeat its signing out.
        visitor = current_visitor() if before == after else arrival.visitor
        return before is None or (visitor is not None and visitor in self.visitors)

    def play(self, arrival: Arrival) -> Response:
        values = deepcopy(arrival.values)
        for name, (old, new) in self.changes.items():
            if new is None:
                values.pop(name, None)
            elif isinstance(new, list) and name in values:  # such as the warriors that the browser owns
                values[name] += [each for each in new if each not in (*(old or ()), *values[name])]
            else:
                values[name] = new
        session.clear()
        session.update(values)
        return current_app.response_class(self.body, self.status, self.headers)  # it sets cookies' path
