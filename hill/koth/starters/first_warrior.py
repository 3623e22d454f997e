"""The warrior that a newcomer finds in the editor. Start at first_warrior()."""

from collections.abc import Iterable
from random import Random

from hill.storage.models import Hill

LOOKS = (
    "Amber",
    "Brisk",
    "Copper",
    "Dusty",
    "Feral",
    "Jade",
    "Lucky",
    "Quiet",
    "Rusty",
    "Sly",
    "Tin",
    "Wild",
)
BEASTS = ("Badger", "Beetle", "Ferret", "Gecko", "Hornet", "Magpie", "Mole", "Newt", "Otter", "Shrew", "Wasp")
LENGTH = 4
SMALLEST_CORE = 80

SOURCE = """\
;redcode-{key}
;name {name}
;author Anonymous
;strategy Sweeps the core with bombs.
;assert CORESIZE == {core_size}

; Change the numbers, or send it as it is.
start spl   #0, <{nick:<7} ; multiply
sweep mov   bomb, <{aim:<5} ; throw a bomb
      djn.f sweep, {{{trail:<4} ; and again
bomb  dat   #0, #{mark:<7} ; deadly to run
"""


def hill_for_newcomers(hills: Iterable[Hill]) -> Hill | None:
    """The open hill with the smallest core that fits the first warrior. It answers soonest."""
    fitting = [
        hill
        for hill in hills
        if not hill.is_paused
        and hill.terms.rules.dialect != "88"
        and hill.terms.rules.max_length >= LENGTH
        and hill.terms.rules.core_size >= SMALLEST_CORE
    ]
    return min(fitting, key=lambda hill: hill.terms.rules.core_size, default=None)


def first_warrior(hill: Hill, rng: Random) -> str:
    """Redcode with random constants, one of over four million sets, because a hill refuses twins."""
    return SOURCE.format(
        key=hill.key,
        name=f"{rng.choice(LOOKS)} {rng.choice(BEASTS)}",
        core_size=hill.terms.rules.core_size,
        nick=rng.randrange(10, 70),
        aim=rng.randrange(-25, -5),
        trail=rng.randrange(15, 65),
        mark=rng.randrange(10, 80),
    )
