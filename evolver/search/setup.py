"""The state that a new run starts from. Start at new_state()."""

from collections.abc import Sequence

from evolver.designs import designs_for
from evolver.genome import Genome
from evolver.search.methods import METHODS, Islands, MicroGP
from evolver.search.state import RunState
from mars import Rules
from mars.score import DEFAULT_FORMULA

LARGEST_CORE_FOR_RANDOM_CODE = 200  # above this, random code seldom finds a design


class SetupError(ValueError):
    """Settings that no run can start from."""


def new_state(
    key: str,
    rules: Rules,
    opponents: Sequence[Genome],
    seed: int,
    method_name: str = "islands",
    use_templates: bool | None = None,
    assimilated: Sequence[Genome] = (),
    held_out: Sequence[Genome] = (),
    fights_own_champions: bool = False,
    formula: str = DEFAULT_FORMULA,
    needs_opponents: bool = True,
) -> RunState:
    """By default, templates are used where the method takes them and the core is large."""
    if method_name not in METHODS:
        raise SetupError(f"unknown method {method_name!r}. Choose from {', '.join(METHODS)}")
    method = METHODS[method_name]()
    if assimilated and not isinstance(method, Islands | MicroGP):
        raise SetupError(f"{method_name} starts from random code, and cannot assimilate warriors")
    is_wanted = rules.core_size > LARGEST_CORE_FOR_RANDOM_CODE if use_templates is None else use_templates
    templates = designs_for(rules) if isinstance(method, Islands) and is_wanted else {}
    if use_templates and not templates:
        raise SetupError(f"{method_name} has no templates for these rules")
    unseen = set(held_out)
    training = [opponent for opponent in opponents if opponent not in unseen]
    if needs_opponents and not training:
        raise SetupError("there is no opponent to train against. A held-out warrior is never one")
    return RunState(
        rules,
        method,
        seed,
        training,
        key=key,
        preset=method_name,
        held_out=list(held_out),
        assimilated=list(assimilated),
        templates=templates,
        fights_own_champions=fights_own_champions,
        formula=formula,
    )
