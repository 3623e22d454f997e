"""Users' bytes and text at the edges: decode() on the way in, printable() on the way to a terminal."""

import re

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # the first that fits wins, and the last fits any bytes

# Control characters other than tab and line feed, what reorders or breaks a line, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows Latin-1, without its byte order mark."""
    if data.isascii():  # nearly every warrior, and importing the library takes longer than a short battle
        return data.decode("ascii")
    from charset_normalizer import from_bytes

    # Left free, the library garbles short names, and at its usual threshold it rejects ASCII art.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))


def printable(text: str) -> str:
    """The text with a question mark for each character that could command a terminal."""
    return _UNPRINTABLE.sub("?", text)
