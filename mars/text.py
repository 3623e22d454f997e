"""Decode users' files, and make their text safe to print on a terminal."""

import re

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # the first that fits wins, and the last fits any bytes

# Control characters other than tab and line feed, what reorders or breaks a line, and lone surrogates.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows Latin-1, without its byte order mark."""
    if data.isascii():  # true of nearly every warrior, and saves an import that outlasts a short match
        return data.decode("ascii")
    from charset_normalizer import from_bytes

    # Allowed any encoding, the library garbles short names. Its default threshold rejects ASCII art.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))


def printable(text: str) -> str:
    """The text with a question mark for each character that could command a terminal."""
    if text.replace("\n", "").isprintable():  # saves compiling the pattern, which outlasts a short match
        return text
    return re.sub(_UNPRINTABLE, "?", text)
