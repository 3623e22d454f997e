"""Check this machine's compiled simulator against a result of pMARS, before it fights for a hill."""

import mars
from hill.errors import HillError

BOMBER = """
top  add.ab #2367, hit
     mov.i  bomb, @hit
hit  djn.f  top, <-90
bomb dat.f  >-1, }1
"""
SCANNER = """
     ldp.ab #0, #0
     mul.ab #700, -1
     add.ba -2, look
     stp.b  -3, #1
scan add.ab #13, look
look sne.i  50, 56
     jmp    scan
     spl    #0, {-40
     mov.i  2, >look
     jmn.b  -1, look
"""
ROUNDS, POSITION = 60, 4000
PMARS_TALLY = [23, 0, 37]
"""The bomber's wins, ties and losses in `pmars -r 60 -F 4000`, by pMARS 0.9.5."""


class WrongResultError(HillError):
    """This machine cannot be trusted with a match."""


def replay_known_battle() -> None:
    """Fight the known battle, and raise if its result differs. This also loads or compiles the simulator."""
    rules = mars.Rules()
    warriors = [mars.assemble(source, rules, rounds=ROUNDS) for source in (BOMBER, SCANNER)]
    tally = mars.fight(warriors, rules, ROUNDS, POSITION, threads=1).tallies[0]
    if tally != PMARS_TALLY:
        raise WrongResultError(
            f"The simulator scored a known battle {tally}, where pMARS scores {PMARS_TALLY}, "
            "so this worker takes no work. Empty the simulator's cache, or use another machine."
        )
