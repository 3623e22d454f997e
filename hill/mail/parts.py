"""One part of a message as the plain text that its author typed. Start at text_of()."""

import codecs
import re
from contextlib import suppress
from email.message import Message

import mars
from hill.mail.mime import UnreadableMailError
from hill.mail.stray_text import is_own_line
from hill.rules.html_text import MAX_HTML_CHARACTERS, text_from_html

BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Mail programs say the first and send the second, which is larger.
WIDER_CHARSETS = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}
NOT_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")  # but Python would decode them
SIGNATURE_MARK = "-- "


def text_of(part: Message) -> str:
    text = re.sub(r"\r*\n|\r", "\n", re.sub(r"\r{3,}", "\r\r", _characters(part)))
    if part.get_content_type() == "text/html":
        if len(text) > MAX_HTML_CHARACTERS:
            raise UnreadableMailError("The message's HTML is over 1 MB. Send the warrior as an attachment.")
        text = text_from_html(text)
    elif str(part.get_param("format")).lower() == "flowed":
        text = _unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _characters(part: Message) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    charset = part.get_content_charset()
    if charset and not data.startswith(BYTE_ORDER_MARKS):
        with suppress(LookupError, ValueError):  # clients label an attachment without reading it
            if codecs.lookup(charset).name not in NOT_CHARSETS:
                text = data.decode(WIDER_CHARSETS.get(charset, charset))
                return text.encode(errors="replace").decode()  # UTF-7 can hold half of a surrogate pair
    return mars.decode(data)


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply.

    Some clients, such as Mutt, leave on a line the spaces that its author typed. Joining there would move
    the next instruction into a comment.
    """
    lines: list[list[str]] = []
    open_marks, above = None, ""
    for line in text.split("\n"):
        content = line.lstrip(">")
        marks, content = line[: len(line) - len(content)], content.removeprefix(" ")
        if marks != open_marks or content == SIGNATURE_MARK or is_own_line(above, content):
            lines.append([marks and marks + " "])
        flows = content.endswith(" ") and content != SIGNATURE_MARK
        lines[-1].append(content[:-1] if flows and delete_space else content)
        open_marks, above = marks if flows else None, content
    return "\n".join(map("".join, lines))
