"""Find the Redcode and the commands in a message. Start at read_letter(), a pure function of its bytes."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from email.message import Message

import mars
from hill.mail import stray_text
from hill.mail.mime import Heading, UnreadableMailError, decoded, heading_of, parse
from hill.mail.parts import text_of
from hill.mail.quoting import is_reply_to, unquoted_text
from hill.rules.directives import HEADER, without_passwords
from mars.assembler.source import split_programs

WARRIOR_FILE = re.compile(r"(?!\._).*\.(red|rc|red\.txt)", re.IGNORECASE)
COMMAND = re.compile(r"^[ \t>]*;", re.MULTILINE)
AUTOMATIC_ATTACHMENT = re.compile(
    r"^image/|signature|vcard|pgp-keys"
)  # types that clients attach by themselves
SECOND_PROGRAM = "A second ;redcode line ends the program. Send each warrior in its own message."


@dataclass(frozen=True)
class Content:
    text: str = field(default="", repr=False)
    """What to assemble and obey. Its lines are numbered as in the body or the attachment."""
    has_code: bool = False
    wrapped: tuple[int, ...] = ()
    """The numbers of lines that look like the rest of a wrapped comment."""
    notes: tuple[str, ...] = ()
    """What the sender should know of how the message was read."""
    may_hide_code: bool = False
    """A second program, or an attachment that was not read, may be the warrior that the sender meant."""
    problem: str | None = None
    """Why nothing in it can be acted on."""


@dataclass(frozen=True)
class Letter:
    heading: Heading
    content: Content

    @property
    def fingerprint(self) -> str | None:
        """Equal for two deliveries of one message. None if they could be two messages that say the same."""
        heading = self.heading
        if not (heading.message_id or heading.date):
            return None
        # A quick hash of a password could be guessed at.
        known = (heading.sender, heading.message_id or heading.date, without_passwords(self.content.text))
        return hashlib.sha256(ascii(known).encode()).hexdigest()


def read_letter(raw: bytes) -> Letter:
    """Parse a message. The only error that this raises is UnreadableMailError."""
    try:
        message = parse(raw)
        return Letter(heading_of(message), _content(message))
    except (AssertionError, LookupError, TypeError, ValueError):  # the library's ways to say "malformed"
        raise UnreadableMailError("The message is not well-formed MIME. Send it as plain text.") from None


def _content(message: Message) -> Content:
    heading, found = heading_of(message), _Parts()
    found.collect(message)
    body = _read_body(found.bodies, heading)
    if body.problem:
        return body
    if len(found.files) > 1:
        return Content(problem=f"{len(found.files)} warriors are attached. Send each in its own message.")
    if found.files:
        return _with_file(body, found.files[0])
    says_nothing = not (body.has_code or COMMAND.search(body.text))
    forwards = [] if is_reply_to(heading.subject, bool(heading.earlier_ids)) else found.enclosed
    if says_nothing and forwards:
        return _content(forwards[0])
    return replace(body, may_hide_code=True) if forwards or found.unread else body


@dataclass
class _Parts:
    bodies: list[list[str]] = field(default_factory=list)
    """The stretches of the body, each in its alternative forms."""
    files: list[str] = field(default_factory=list)
    enclosed: list[Message] = field(default_factory=list)
    unread: list[Message] = field(default_factory=list)

    def collect(self, part: Message) -> None:
        kind = part.get_content_type()
        if part.is_multipart():
            children = [child for child in part.get_payload() if isinstance(child, Message)]
            if kind == "multipart/alternative":
                self._collect_alternatives(children)
            elif kind == "message/rfc822":
                self.enclosed += children
            else:
                for child in children:
                    self.collect(child)
        elif part.get_filename() or part.get_content_disposition() == "attachment":
            self._collect_file(part)
        elif kind in ("text/plain", "text/html"):
            self.bodies.append([text_of(part)])

    def _collect_alternatives(self, alternatives: list[Message]) -> None:
        forms = []
        for alternative in alternatives:
            inner = _Parts([], self.files, self.enclosed, self.unread)
            inner.collect(alternative)
            forms.append("\n".join(stretch[0] for stretch in inner.bodies))
        self.bodies.append(forms or [""])

    def _collect_file(self, part: Message) -> None:
        """Keep an attachment if it is named like a warrior or has a `;redcode` line."""
        kind = part.get_content_type()
        if WARRIOR_FILE.fullmatch(decoded(part.get_filename() or "")):
            self.files.append(text_of(part))
        elif (
            kind in ("text/plain", "application/octet-stream")
            and len(part.get_payload(decode=True)) <= mars.MAX_SOURCE_BYTES
            and HEADER.search(text := text_of(part))
        ):
            self.files.append(text)
        elif not AUTOMATIC_ATTACHMENT.search(kind):
            self.unread.append(part)


def _read_body(stretches: list[list[str]], heading: Heading) -> Content:
    """Read the plain form of the body, or the HTML if the plain one has no commands or is more wrapped."""
    plain, rich = ("\n".join(forms[which] for forms in stretches) for which in (0, -1))
    content = _read_text(plain if COMMAND.search(plain) else rich, heading)
    if content.wrapped and rich != plain:
        other = _read_text(rich, heading)
        same_words = _unspaced(other.text) == _unspaced(content.text)
        if same_words and len(other.wrapped) < len(content.wrapped):
            return other
    return content


def _unspaced(text: str) -> str:
    return "".join(mars.program_text(text).split())


def _read_text(text: str, heading: Heading) -> Content:
    if len(text) > mars.MAX_SOURCE_BYTES:
        return Content(
            problem=f"The text is over {mars.MAX_SOURCE_BYTES // 1024} KB. Send the warrior alone."
        )
    own = unquoted_text(text, heading.subject, bool(heading.earlier_ids))
    first, *others = split_programs(own)
    notes = [SECOND_PROGRAM] * bool(others)
    header = HEADER.search(first)
    if header is None:
        if ";redcode" in text.lower() and ";redcode" not in own.lower():
            notes.append("Quoted text is never acted on. To send a warrior again, write a new message.")
        return Content(first, notes=tuple(notes))
    lines, start = first.split("\n"), first.count("\n", 0, header.start())
    program, signature = stray_text.without_signature(lines[start:])
    has_code = stray_text.has_code(program)
    if signature is not None and has_code:
        notes.append(
            f"The text from line {start + signature + 1} on was taken for a signature. "
            "Close the warrior with END to leave no doubt."
        )
    wrapped = tuple(start + index + 1 for index in stray_text.wrapped_lines(program))
    may_hide_code = bool(others) or (
        signature is not None and stray_text.resembles_code(lines[start + signature])
    )
    return Content("\n".join([*lines[:start], *program]), has_code, wrapped, tuple(notes), may_hide_code)


def _with_file(body: Content, file: str) -> Content:
    """The attached warrior, under the `;redcode` line and with the commands that the body adds."""
    if len(file) > mars.MAX_SOURCE_BYTES:
        return Content(problem=f"The attachment is over {mars.MAX_SOURCE_BYTES // 1024} KB.")
    (text, *others), header = split_programs(file), HEADER.search(body.text)
    notes = (SECOND_PROGRAM,) if others or SECOND_PROGRAM in body.notes else ()
    if body.has_code:
        if _unspaced(body.text) != _unspaced(text):
            return Content(problem="The body and the attachment hold different warriors. Send only one.")
        return Content(text, has_code=True, notes=notes)
    if header:
        text, replaced = HEADER.subn(lambda _: header[0], text, count=1)
        text = text if replaced else f"{header[0]}\n{text}"
    commands = [line for line in HEADER.sub("", body.text).split("\n") if line.lstrip().startswith(";")]
    # Just above END they are part of the program, and leave its lines their numbers.
    lines, own_header = text.split("\n"), HEADER.search(text)
    start = text.count("\n", 0, own_header.start()) if own_header else 0
    end = stray_text.end_index(lines[start:])
    place = len(lines) if end is None else start + end
    return Content("\n".join([*lines[:place], *commands, *lines[place:]]), has_code=True, notes=notes)
