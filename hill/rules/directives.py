"""Read a warrior's commands to the hill, such as `;kill` and `;password`. Start at read_directives()."""

import re
from dataclasses import dataclass, field

import mars
from mars.assembler.source import split_programs

SPACE = r"[^\S\n]"
FLAGS = re.IGNORECASE | re.MULTILINE
HEADER = re.compile(rf"^{SPACE}*;redcode(?:-(\S*))?(.*)", FLAGS)
# Lines that hide something match loosely. Lines that kill or publish must be written exactly.
SECRET_LINE = re.compile(
    rf"^([^;\n]*);+{SPACE}*(password|newpasswd|newpassword)(?:{SPACE}*[:=]|{SPACE}|$)(.*)", FLAGS
)
SHOW_OFF = re.compile(r";\s*show\s+off\b", FLAGS)
SHOW_ON = re.compile(r"\s*;\s*show\s+on\s*", FLAGS)
SHOW_SOURCE = re.compile(rf"^{SPACE}*;{SPACE}*show{SPACE}+source{SPACE}*$", FLAGS)
ASSERT = re.compile(rf"^{SPACE}*+;{SPACE}*+assert\b", FLAGS)
KILL = re.compile(rf"^{SPACE}*;kill(?:{SPACE}(.*))?$", FLAGS)
TEST = re.compile(rf"^{SPACE}*;test{SPACE}*$", FLAGS)


@dataclass(frozen=True)
class Directives:
    hill_key: str | None
    verbosity: str
    """One of verbose, normal and quiet."""
    trial: bool
    """`test` on the `;redcode` line."""
    assemble_only: bool
    """`;test` on its own line."""
    kills: list[str]
    """The starts of names. An empty one matches every name."""
    show_source: bool
    password: str | None = field(repr=False)
    new_password: str | None = field(repr=False)


def read_directives(text: str) -> Directives:
    """Commands count only inside the program. A password counts above and below it too."""
    program = mars.program_text(text)
    header = HEADER.search(program)
    words = header[2].lower().split() if header else []
    secrets = {word.lower(): value.strip() for _, word, value in SECRET_LINE.findall(split_programs(text)[0])}
    return Directives(
        hill_key=header[1].lower() if header and header[1] else None,
        verbosity=verbosity_in(header[2] if header else ""),
        trial="test" in words,
        assemble_only=bool(TEST.search(program)),
        kills=[name.strip() for name in KILL.findall(program)],
        show_source=bool(SHOW_SOURCE.search(program)),
        password=secrets.get("password") or None,
        new_password=secrets.get("newpasswd") or secrets.get("newpassword") or None,
    )


def verbosity_in(options: str) -> str:
    return next((word for word in options.lower().split() if word in ("verbose", "quiet")), "normal")


def missing_assert(text: str) -> list[mars.Diagnostic]:
    """A warning if there is no `;assert` line. Only a hill asks for one; the assembler does not."""
    if ASSERT.search(mars.program_text(text)):
        return []
    message = "it has no ;assert line, so nothing checks that it suits this hill's rules"
    return [mars.Diagnostic(line=None, text="", message=message)]


def without_passwords(text: str) -> str:
    """Blank out the passwords, and drop any second program. Every line keeps its number."""
    return SECRET_LINE.sub(r"\1", split_programs(text.rstrip("\0"))[0])


def shown_part(source: str) -> str:
    """The source without the lines from `;show off` to `;show on`. Those two stay, to mark the gap."""
    shown, hiding = [], False
    for line in source.split("\n"):
        if SHOW_ON.fullmatch(line):
            hiding = False
        if hiding:
            continue
        hiding = bool(SHOW_OFF.search(line))
        shown.append(";show off" if hiding else line)  # the marker's own line may hold code
    return "\n".join(shown)
