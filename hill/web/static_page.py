"""Make one of the site's pages work from a folder. Start at StaticPage.rewrite().

The pages come from our own templates, where text has no bare `<` and every value is quoted. So a pattern can
find their tags. html.parser would take as long as all the rest of an export.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import urljoin

NEEDS_A_SERVER = ("form", "button")
LEFT_OUT = ("<script", '<meta name="csrf-token"')
TOOL_URL = re.compile(
    r"^/(api|playground)\b|/submit\b|\.atom$"
)  # the words of such a link mean nothing alone
LINKS_TO_MATCHES = ("Watch", "Match")  # there can be millions of matches, and matches.csv has them all

TAG_OR_SCRIPT = re.compile(r"""(<script\b.*?</script>|</?\w(?:[^>"']++|"[^"]*+"|'[^']*+')*+>)""", re.DOTALL)
TAG_NAME = re.compile(r"<(/?)([\w-]+)")
ATTRIBUTE = re.compile(r"""([^\s=/>]++)(?:=(?:"([^"]*+)"|'([^']*+)'))?""")


class Tag(NamedTuple):
    name: str
    is_end: bool
    needs_a_server: bool
    is_button: bool
    link: str | None
    link_span: tuple[int, int]
    """Where the link stands in the tag's text."""


@lru_cache(maxsize=4096)  # most tags come again and again
def read_tag(text: str) -> Tag:
    start = TAG_NAME.match(text)
    assert start
    values, link, link_span = {}, None, (0, 0)
    for attribute in ATTRIBUTE.finditer(text, start.end()):
        if attribute.lastindex and attribute.lastindex > 1:
            values[attribute[1]] = value = unescape(attribute[attribute.lastindex])
            if attribute[1] in ("href", "src"):
                link, link_span = value, attribute.span(attribute.lastindex)
    name, classes = start[2], values.get("class", "").split()
    needs_a_server = name in NEEDS_A_SERVER or "needs-server" in classes or values.get("aria-label") == "Site"
    return Tag(name, bool(start[1]), needs_a_server, "button" in classes, link, link_span)


class StaticPage:
    """Points a page's links at files, and drops what needs a server."""

    def __init__(self, file_for: Callable[[str], str | None]) -> None:
        self._file_for = file_for
        self._url = ""
        self._out: list[str] = []
        self._dropping: list[str] = []
        """The open element that is being dropped, once for each level to which it is nested."""
        self._dead_link_at: int | None = None
        self._is_in_navigation = False

    def rewrite(self, page: str, url: str) -> str:
        self._url = url
        first_text, *pieces = TAG_OR_SCRIPT.split(page)
        for markup, text in zip(pieces[::2], pieces[1::2], strict=True):
            if not markup.startswith(LEFT_OUT):
                tag = read_tag(markup)
                (self._end if tag.is_end else self._start)(tag, markup)
            if not self._dropping:
                self._out.append(text)
        return first_text + "".join(self._out)

    def _start(self, tag: Tag, markup: str) -> None:
        if self._dropping or tag.needs_a_server:
            self._dropping += [tag.name] * (self._dropping[:1] in ([], [tag.name]))
            return
        self._is_in_navigation |= tag.name in ("nav", "footer")
        if tag.link is None:
            self._out.append(markup)
        elif (target := self._target(tag.link)) is not None:
            start, end = tag.link_span
            self._out.append(markup[:start] + escape(target) + markup[end:])
        elif tag.name == "a" and (self._is_in_navigation or tag.is_button or TOOL_URL.search(tag.link)):
            self._dropping.append(tag.name)
        elif tag.name == "a":
            self._dead_link_at = len(self._out)

    def _end(self, tag: Tag, markup: str) -> None:
        if self._dropping:
            if self._dropping[-1] == tag.name:
                self._dropping.pop()
        elif tag.name == "a" and self._dead_link_at is not None:
            if "".join(self._out[self._dead_link_at :]) in LINKS_TO_MATCHES:
                del self._out[self._dead_link_at :]
            self._dead_link_at = None
        else:
            self._is_in_navigation &= tag.name not in ("nav", "footer")
            self._out.append(markup)

    def _target(self, link: str) -> str | None:
        if not link.startswith(("/", "?")):  # another site, or a place on this page
            return link
        address, mark, fragment = (link if link[0] == "/" else urljoin(self._url, link)).partition("#")
        file = self._file_for(address)
        return file and file + mark + fragment
