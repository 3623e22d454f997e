"""Small warriors and runs for the evolver's tests."""

import mars
from evolver.genome import Genome
from evolver.search.setup import new_state

NANO = mars.Rules.named("nano")
OPPONENTS = {
    "imp": "mov.i 0, 1\n",
    "dwarf": "add.ab #12, 3\nmov.i 2, @2\njmp -2\ndat #0, #0\n",
    "clear": "spl #0, <-9\nmov.i 2, <-1\njmp -1\ndat #0, #0\n",
}
SMALL = {
    "islands": {"size": 2},
    "perry1": {"size": 300},
    "perry2": {"side": 16},
    "microgp": {"size": 30, "offspring": 20},
}
STONE = """\
;name Pebble
step equ 40 ; tune 1..79 how far each bomb lands from the last
     add.ab #step, bomb
     mov.i bomb, @bomb
     jmp -2
bomb dat #0, #2*step+1
"""


def genome(source, rules=NANO):
    return Genome.of(mars.assemble(source, rules))


def opponents(rules=NANO):
    return [genome(source, rules) for source in OPPONENTS.values()]


def small_state(method="islands", seed=1, **settings):
    state = new_state("nano", NANO, opponents(), seed, method, **settings)
    for setting, value in SMALL.get(state.method.name, {}).items():
        setattr(state.method, setting, value)
    return state
