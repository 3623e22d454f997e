"""HTML as the plain text that its author typed, for mail and for course systems' text entries.

Start at text_from_html().
"""

import re
from html.parser import HTMLParser

import mars

MAX_HTML_CHARACTERS = 4 * mars.MAX_SOURCE_BYTES
BLOCKS = {"blockquote", "div", "h1", "h2", "h3", "h4", "hr", "li", "p", "pre", "table", "tr"}
UNSEEN = {"script", "style", "title"}
KEEPS_LINES = re.compile(r"white-space(-collapse)?\s*:\s*(pre|break-spaces)", re.IGNORECASE)


def text_from_html(html: str) -> str:
    """The lines that a browser would show. Callers refuse HTML that is longer than MAX_HTML_CHARACTERS."""
    layout = _Layout()
    # A last tag flushes the text. close() would too, but takes quadratic time over unclosed tags.
    layout.feed(re.sub(r"\r\n?", "\n", html) + "<br>")
    return "\n".join(layout.lines).replace("\N{NO-BREAK SPACE}", " ")


class _Layout(HTMLParser):
    """Lines as a browser would break them, with `>` before those in a blockquote."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.open: dict[str, list[bool]] = {}
        """For each tag's open elements, whether they keep line breaks."""
        self.keepers = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or (tag in BLOCKS and self.pieces):
            self._end_line()
        keeps = tag == "pre" or (tag != "br" and bool(KEEPS_LINES.search(dict(attrs).get("style") or "")))
        self.open.setdefault(tag, []).append(keeps)
        self.keepers += keeps

    def handle_endtag(self, tag: str) -> None:
        if tag in BLOCKS and self.pieces:
            self._end_line()
        elif tag in ("td", "th"):
            self.handle_data(" ")
        if self.open.get(tag):
            self.keepers -= self.open[tag].pop()

    def handle_data(self, data: str) -> None:
        if any(self.open.get(tag) for tag in UNSEEN):
            return
        if not self.keepers:
            data = re.sub(r"[ \t\n]+", " ", data if self.pieces else data.lstrip(" \t\n"))
        for index, piece in enumerate(data.split("\n")):
            if index:
                self._end_line()
            if piece:
                self.pieces.append(piece)

    def _end_line(self) -> None:
        depth = min(len(self.open.get("blockquote", [])), 2)  # a forward lifts one level, and never two
        self.lines.append("> " * depth + "".join(self.pieces))
        self.pieces = []
