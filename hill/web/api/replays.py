"""Record a round for whoever asks, within bounds of time and memory. Start at recording()."""

from collections.abc import Sequence

from flask import Response

import mars
from hill.errors import InvalidError
from hill.reports.replay import MEDIA_TYPE, record_round
from hill.rules.matchups import Matchup
from hill.rules.terms import check_range

MAX_RECORDED_TURNS = 1_000_000  # 72 MB while it is packed, and a whole round on every classic hill
MAX_PLAYED_TURNS = 10**9  # reaches the last round on every classic hill, even with P-space


def recording(
    warriors: Sequence[mars.Warrior],
    rules: mars.Rules,
    rounds: int,
    number: int,
    position: int | None,
    permute: bool,
    sources: Sequence[Sequence[str]] = (),
) -> Response:
    """Answer with the replay of round `number`, counted from 1. It reveals all the warriors' code.

    Check passwords, assemble and call this within a turn at the "replays" gate.
    """
    check_range("round", number, 1, rounds)
    rounds_played = number if any(warrior.uses_pspace for warrior in warriors) else 1
    if rounds_played * rules.max_cycles * len(warriors) > MAX_PLAYED_TURNS:
        raise InvalidError(
            f"Reaching that round could take over {MAX_PLAYED_TURNS:,} turns. With P-space, every round"
            " before it must be played again: choose an earlier one."
        )
    try:
        packed = record_round(warriors, rules, number - 1, position, permute, MAX_RECORDED_TURNS, sources)
    except mars.RulesError as error:
        raise InvalidError(f"{error}.") from None
    return Response(packed, mimetype=MEDIA_TYPE)


def recording_of(matchup: Matchup, number: int) -> Response:
    """The same for a round of a matchup. It reveals the warriors' sources too."""
    chosen, sources = matchup.chosen, [fighter.lines for fighter in matchup.fighters]
    return recording(
        matchup.warriors, chosen.rules, chosen.rounds, number, matchup.position, matchup.permute, sources
    )
