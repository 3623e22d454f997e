"""Make one of the site's pages work from a folder. Start at StaticPage.rewrite()."""

import re
from collections.abc import Callable
from html import escape
from html.parser import HTMLParser
from urllib.parse import urljoin

NEEDS_A_SERVER = ("form", "script", "button")
TOOL_URL = re.compile(
    r"^/(api|playground)\b|/submit\b|\.atom$"
)  # the words of such a link mean nothing alone
LINKS_TO_MATCHES = ("Watch", "Match")  # there can be millions of matches, and matches.csv has them all

Attributes = list[tuple[str, str | None]]


class StaticPage(HTMLParser):
    """Points a page's links at files, and drops what needs a server."""

    def __init__(self, file_for: Callable[[str], str | None]) -> None:
        super().__init__(convert_charrefs=False)
        self._file_for = file_for
        self._url = ""
        self._out: list[str] = []
        self._dropping: list[str] = []
        """The open element that is being dropped, once for each level to which it is nested."""
        self._dead_link_at: int | None = None
        self._is_in_navigation = False

    def rewrite(self, page: str, url: str) -> str:
        self._url = url
        self.feed(page)
        self.close()
        return "".join(self._out)

    def handle_starttag(self, tag: str, attrs: Attributes, closing: str = "") -> None:
        given = dict(attrs)
        classes = (given.get("class") or "").split()
        is_marked = "needs-server" in classes or given.get("aria-label") == "Site"
        if self._dropping or tag in NEEDS_A_SERVER or is_marked:
            self._dropping += [tag] * (self._dropping[:1] in ([], [tag]))
            return
        self._is_in_navigation |= tag in ("nav", "footer")
        if given.get("name") == "csrf-token":
            return
        for name in given.keys() & {"href", "src"}:
            link = given[name] or ""
            given[name] = self._target(link)
            if given[name] is None:
                is_tool = TOOL_URL.search(link) or "button" in classes
                if tag == "a" and (self._is_in_navigation or is_tool):
                    self._dropping.append(tag)
                elif tag == "a":
                    self._dead_link_at = len(self._out)
                return
        written = "".join(
            f" {name}" if value is None else f' {name}="{escape(value)}"' for name, value in given.items()
        )
        self._out.append(f"<{tag}{written}{closing}>")

    def handle_startendtag(self, tag: str, attrs: Attributes) -> None:
        self.handle_starttag(tag, attrs, "/")

    def handle_endtag(self, tag: str) -> None:
        if self._dropping:
            if self._dropping[-1] == tag:
                self._dropping.pop()
        elif tag == "a" and self._dead_link_at is not None:
            if "".join(self._out[self._dead_link_at :]) in LINKS_TO_MATCHES:
                del self._out[self._dead_link_at :]
            self._dead_link_at = None
        else:
            self._is_in_navigation &= tag not in ("nav", "footer")
            self._out.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        if not self._dropping:
            self._out.append(data)

    def handle_entityref(self, name: str) -> None:
        self.handle_data(f"&{name};")

    def handle_charref(self, name: str) -> None:
        self.handle_data(f"&#{name};")

    def handle_decl(self, decl: str) -> None:
        self.handle_data(f"<!{decl}>")

    def _target(self, link: str) -> str | None:
        if not link.startswith(("/", "?")):  # another site, or a place on this page
            return link
        address, mark, fragment = urljoin(self._url, link).partition("#")
        file = self._file_for(address)
        return file and file + mark + fragment
