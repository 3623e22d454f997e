"""Users' bytes and text at the edges: decode() on the way in, printable() on the way to a terminal."""

import re

# Control characters other than tab and line feed, what reorders or breaks a line, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows Latin-1, without its byte order mark."""
    if data.isascii():  # nearly every warrior, and importing the library takes longer than a short battle
        return data.decode("ascii")
    from charset_normalizer import from_bytes

    # Left free, the library garbles short Latin-1 names, and at its usual threshold it rejects ASCII art.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    return data.decode("ascii", "replace") if match is None else str(match)


def printable(text: str) -> str:
    """The text with a question mark for each character that could command a terminal."""
    return _UNPRINTABLE.sub("?", text)
