"""Remove the earlier messages that a reply quotes, so that none is acted on. Start at unquoted_text()."""

import re

REPLY_SUBJECT = re.compile(r"(re|aw|sv|antw|odp|res|r|ответ|回复)(\[\d+\])? ?[:\uff1a]", re.IGNORECASE)
FORWARD_SUBJECT = re.compile(
    r"\[?(fwd?|wg|tr|rv|i|enc|vb|pd|doorst|转发) ?[:\uff1a]|.*\(fwd\)$", re.IGNORECASE
)

FORWARD_MARK = re.compile(r"-+ ?forwarded message\b.*|begin forwarded message:", re.IGNORECASE)
ORIGINAL_MARK = re.compile(r"-{2,} ?original message ?-{2,}", re.IGNORECASE)
# Clients write these in their user's language, so only their shape is relied on.
HEADER_LINE = re.compile(r"\*?[^\W\d][\w -]{0,20}[:\uff1a]")
ATTRIBUTION = re.compile(r"[^;]*(@|\bwrote|\d:\d\d)[^;]*[:\uff1a]")
MAX_MARK_CHARACTERS = 300
MIN_HEADER_LINES = 3  # who, when and the subject


def unquoted_text(text: str, subject: str, has_earlier: bool) -> str:
    """The text with quoted lines blanked, so that the rest keep their numbers.

    What the sender forwards counts as their own, as far as the first message that it quotes.
    """
    lines = text.split("\n")
    is_forward = bool(FORWARD_SUBJECT.match(subject))
    is_reply = is_reply_to(subject, has_earlier)
    mark = next((index for index, line in enumerate(lines) if _is_forward_mark(line, is_forward)), None)
    if mark is not None and not REPLY_SUBJECT.match(subject) and _history_start(lines[:mark], True) is None:
        is_forward = True
    if is_forward:
        lines = _without_forward_headers(lines)
    lines = lines[: _history_start(lines, is_reply or is_forward)]
    return "\n".join("" if _is_quoted(lines, index) else line for index, line in enumerate(lines))


def is_reply_to(subject: str, has_earlier: bool) -> bool:
    """Whether a message is a reply. References alone do not tell, because forwards have them too."""
    return bool(REPLY_SUBJECT.match(subject)) or (has_earlier and not FORWARD_SUBJECT.match(subject))


def _is_forward_mark(line: str, quoted_too: bool) -> bool:
    return bool(FORWARD_MARK.fullmatch(line.lstrip("> " if quoted_too else " ").rstrip()))


def _without_forward_headers(lines: list[str]) -> list[str]:
    """Without the forwarded message's headers, and without the quote marks that Apple Mail adds to it."""
    start = next((index for index in range(len(lines)) if _begins_headers(lines, index, "> ")), None)
    if start is None:
        return lines
    above, forwarded = lines[:start], lines[start:]
    if forwarded[0].startswith(">"):
        forwarded = [re.sub("^> ?", "", line) for line in forwarded]
    above = ["" if ORIGINAL_MARK.fullmatch(line.strip()) else line for line in above]
    ends = (index for index, line in enumerate(forwarded) if line.strip()[:1] in ("", ";"))
    end = next(ends, len(forwarded))
    return [*above, *[""] * end, *forwarded[end:]]


def _history_start(lines: list[str], is_reply: bool) -> int | None:
    """Where a client such as Outlook or Yahoo repeats the earlier message without quote marks."""
    attribution = None
    for index, line in enumerate(lines):
        if not (line := line.strip()):
            continue
        if attribution is not None and not line.startswith(">"):
            return attribution
        if ORIGINAL_MARK.fullmatch(line) or (is_reply and _begins_headers(lines, index, " ")):
            return index
        attribution = index if is_reply and not line.startswith(">") and _is_attribution(line) else None
    return None


def _begins_headers(lines: list[str], index: int, margin: str) -> bool:
    """Whether quoted headers start here. Labels may end in a colon too, but hold no address or time."""
    block = [line.lstrip(margin) for line in lines[index : index + MIN_HEADER_LINES]]
    if not HEADER_LINE.match(block[0]):
        return False
    headers = [line for line in block if HEADER_LINE.match(line) and ";" not in line]
    return len(headers) >= MIN_HEADER_LINES - 1 and any(
        re.search(r"\w@[\w-]+\.[a-z]|\d:\d\d|^\*?(Subject|Sent):\*? ", line) for line in headers
    )


def _is_attribution(line: str) -> bool:
    """Such as `On Monday, Ann <ann@example.org> wrote:`."""
    return len(line) <= MAX_MARK_CHARACTERS and bool(ATTRIBUTION.fullmatch(line))


def _is_quoted(lines: list[str], index: int) -> bool:
    continues_code = index > 0 and lines[index - 1].endswith("\\") and not lines[index - 1].startswith(">")
    return lines[index].lstrip().startswith(">") and not continues_code
