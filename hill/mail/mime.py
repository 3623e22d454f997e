"""Parse a message within limits, and read its headers. Start at parse() and heading_of()."""

import re
from dataclasses import dataclass, field
from email import policy
from email.message import Message
from email.parser import BytesParser
from email.utils import parseaddr

import mars
from hill.errors import InvalidError

MAX_MESSAGE_BYTES = 4 * 2**20  # the largest source as text and as HTML, with pictures in the signature
MAX_LINES = 100_000  # that many bytes of base64 take 55,000
MAX_PARTS = 100
MAX_DEPTH = 12  # a signed forward of a forward with pictures has about 8
MAX_HEADING_BYTES = 2**17
MAX_HEADER_CHARACTERS = 2000  # the library's time is quadratic in this
MAX_ADDRESS_CHARACTERS = 254
MAX_SUBJECT_CHARACTERS = 200
MAX_THREAD_IDS = 10

# Narrower than RFC 5322, so that an address or id can be copied into a header and mean nothing else.
_ATOM = r"(?:(?!=\?)[\w!#$&'*+/=?^`{|}~-])+"
ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@[a-z0-9-]+(?:\.[a-z0-9-]+)*", re.ASCII | re.IGNORECASE)
MESSAGE_ID = re.compile(r"<(?:(?!=\?)[!-;=?-~]){1,250}>")
ROBOT = re.compile(r"(mailer-daemon|postmaster|(no|do-?not)-?reply|owner-.*|.*-(request|bounces?))(\+.*)?@")
ROBOT_HEADERS = ("List-Id", "List-Post", "List-Unsubscribe", "X-Autoreply", "X-Autorespond")


class UnreadableMailError(InvalidError):
    """The message is refused as a whole."""


@dataclass(frozen=True)
class Heading:
    sender: str | None = field(repr=False)
    """None if there is no address that we could answer."""
    subject: str = field(repr=False)
    message_id: str | None
    earlier_ids: tuple[str, ...]
    date: str
    is_automatic: bool
    authentication_results: tuple[str, ...] = field(repr=False)
    """These headers, from the top. They are uncut, or a forger could push a verdict off the end."""

    @property
    def thread(self) -> str:
        """The References header of an answer."""
        return " ".join([*self.earlier_ids, self.message_id]) if self.message_id else ""


class _PlainHeaders(policy.Compat32):
    """Headers as short strings. The newer policy's parser raises on many malformed ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        short = value[:MAX_HEADER_CHARACTERS].encode("utf-8", "surrogateescape")
        return " ".join(mars.decode(short).split())


def parse(raw: bytes) -> Message:
    if len(raw) > MAX_MESSAGE_BYTES or max(raw.count(b"\n"), raw.count(b"\r")) > MAX_LINES:
        raise UnreadableMailError(
            f"The message is over {MAX_MESSAGE_BYTES // 2**20} MB or {MAX_LINES:,} lines. "
            "Send the warrior alone."
        )
    parts = 0

    class Part(Message):
        """Stops the parser at a limit, where a check afterwards would come too late."""

        depth = 0

        def attach(self, payload: Message | str) -> None:
            nonlocal parts
            assert isinstance(payload, Part)
            parts, payload.depth = parts + 1, self.depth + 1
            if parts > MAX_PARTS or payload.depth > MAX_DEPTH:
                raise UnreadableMailError(
                    f"The message has over {MAX_PARTS} parts, or nests them over {MAX_DEPTH} deep. "
                    "Send the warrior alone."
                )
            super().attach(payload)

    return BytesParser(Part, policy=_PlainHeaders()).parsebytes(raw)


def read_heading(raw: bytes) -> Heading:
    """Read the headers of any bytes, even of a message that parse() refuses."""
    return heading_of(BytesParser(policy=_PlainHeaders()).parsebytes(raw[:MAX_HEADING_BYTES], True))


def heading_of(message: Message) -> Heading:
    sender = _address(message.get("From", ""))
    earlier = MESSAGE_ID.findall(message.get("References") or message.get("In-Reply-To", ""))
    return Heading(
        sender=sender,
        subject=header_safe(decoded(message.get("Subject", ""))),
        message_id=next(iter(MESSAGE_ID.findall(message.get("Message-ID", ""))), None),
        earlier_ids=tuple(earlier[-MAX_THREAD_IDS:]),
        date=message.get("Date", ""),
        is_automatic=_is_automatic(message) or bool(sender and ROBOT.match(sender.lower())),
        authentication_results=tuple(
            value for name, value in message.raw_items() if name.lower() == "authentication-results"
        ),
    )


def decoded(header: str) -> str:
    """Decode a header's encoded words (RFC 2047)."""
    try:
        return str(policy.default.header_factory("subject", header))
    except ValueError:  # a word that decodes to half of a surrogate pair
        return header


def header_safe(text: str) -> str:
    """Make text one short line for a header. Encoded words are broken up: they can hide a line break."""
    return mars.printable(" ".join(text.split())).replace("=?", "= ?")[:MAX_SUBJECT_CHARACTERS].strip()


def _address(header: str) -> str | None:
    # An unquoted name, such as `Doe, Jane`, would pass for the first of two addresses.
    bracketed = re.search(r"<([^<>]*)>$", header)
    try:
        address = bracketed[1].strip() if bracketed else parseaddr(header)[1]
    except RecursionError:  # comments within comments
        return None
    return address if len(address) <= MAX_ADDRESS_CHARACTERS and ADDRESS.fullmatch(address) else None


def _is_automatic(message: Message) -> bool:
    """A bounce, list mail or an automatic answer, by RFC 3834 and by what programs do instead."""
    return (
        not re.match(r"no\b", message.get("Auto-Submitted", "no"), re.IGNORECASE)
        or message.get("Precedence", "").lower() in ("bulk", "list", "junk", "auto_reply")
        or message.get("Return-Path", "").replace(" ", "") == "<>"
        or (message.get_unixfrom() or "").lower().startswith("from mailer-daemon")
        or message.get_content_type() == "multipart/report"
        or any(name in message for name in ROBOT_HEADERS)
    )
