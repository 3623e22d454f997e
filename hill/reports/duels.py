"""Play a matchup, and report its result and why one warrior loses, by source line. Start at play_duel()."""

from collections.abc import Callable

import mars
from hill.reports.base import Documented
from hill.rules.assembling import stored_name
from hill.rules.matchups import Fighter, Matchup, pmars_options, rules_for
from hill.rules.terms import check_range
from mars.analysis.explanation import Cause

MAX_ROUNDS = 20_000  # every placement in a core of 8,000. An explanation lists each round


class LineWarning(Documented):
    line: int | None
    message: str


class Duellist(Documented):
    """In a melee it wins by surviving alone, and ties by surviving with others."""

    name: str
    author: str
    wins: int
    ties: int
    losses: int
    score: float
    """Its points for 100 rounds."""
    warnings: list[LineWarning]


class LossCause(Documented):
    """Lost rounds in which the same line was hit first, by the same line and weapon."""

    line: int | None
    """Null if the cell had held none of the warrior's instructions."""
    text: str
    by_seat: int
    by_line: int
    by_text: str
    weapon: str
    """A whole cell: dat, stun (SPL), jump or code. Or one field: decrement, increment or field."""
    losses: int
    median_cycle: int
    example_round: int


class LossReport(Documented):
    """Why one warrior loses. Seats, lines and rounds count from 1."""

    seat: int
    outcomes: str
    """A letter for each round: w for a win, t for a tie and l for a loss."""
    distances: list[int]
    """For each round, the cells from this warrior forward to the nearest opponent."""
    cycles: list[int]
    """Each round's length."""
    lost_rounds: int
    examined_rounds: int
    """The lost rounds that the fields below count: all, or in a long match an even sample."""
    source: list[str]
    heat: list[int]
    """For each line of `source`, the rounds in which it was hit first."""
    causes: list[LossCause]
    """The commonest first."""
    unhit_rounds: list[int]
    """Rounds that it lost without running into any hit on its code, as when it kills itself."""


class DuelReport(Documented):
    rounds: int
    position: int
    """pMARS's -F. Sent again with the same warriors and rules, it repeats the match."""
    permute: bool
    pmars_options: str
    core_size: int
    warriors: list[Duellist]
    """In the order of their seats."""
    explanation: LossReport | None


def play_duel(
    matchup: Matchup,
    seat: int | None = None,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> DuelReport:
    """With a `seat`, counted from 1, that warrior's losses are explained. That reveals every source."""
    chosen, warriors = matchup.chosen, matchup.warriors
    check_range("rounds", chosen.rounds, 1, MAX_ROUNDS)
    check_range("the seat to explain", seat, 1, len(warriors))
    chosen.points(len(warriors))  # a formula may fail for this number of warriors alone
    position = mars.varying_position(matchup.position, chosen.rules)
    match = warriors, chosen.rules, chosen.rounds, position, matchup.permute, threads
    why = None if seat is None else mars.explain(*match, warrior=seat - 1, progress=progress)
    tallies = (why or mars.fight(*match, progress=progress)).tallies
    return DuelReport(
        rounds=chosen.rounds,
        position=position,
        permute=matchup.permute,
        pmars_options=pmars_options(rules_for(chosen, len(warriors)), position),
        core_size=chosen.rules.core_size,
        warriors=list(map(_duellist, warriors, tallies, mars.scores(tallies, chosen.formula))),
        explanation=_loss_report(why, matchup, seat) if why and seat else None,
    )


def _duellist(warrior: mars.Warrior, tally: list[int], points: int) -> Duellist:
    return Duellist(
        name=stored_name(warrior.name),
        author=stored_name(warrior.author),
        wins=tally[0],
        ties=sum(tally[1:-1]),
        losses=tally[-1],
        score=100 * points / sum(tally),
        warnings=[LineWarning(line=each.line, message=each.message) for each in warrior.warnings],
    )


def _loss_report(why: mars.Explanation, matchup: Matchup, seat: int) -> LossReport:
    own, causes = matchup.fighters[seat - 1], matchup.causes_by_line(why.causes, seat - 1)
    return LossReport(
        seat=seat,
        outcomes="".join(played.outcome[0] for played in why.rounds),
        distances=[played.distance for played in why.rounds],
        cycles=[played.cycles for played in why.rounds],
        lost_rounds=why.lost_rounds,
        examined_rounds=len(why.losses),
        source=list(map(mars.printable, own.lines)),
        heat=own.heat_by_line(why.heat),
        causes=[_loss_cause(cause, own, matchup.fighters[cause.by_warrior]) for cause in causes],
        unhit_rounds=[loss.round_index + 1 for loss in why.losses if not loss.first_hit],
    )


def _loss_cause(cause: Cause, own: Fighter, opponent: Fighter) -> LossCause:
    line = None if cause.instruction is None else own.warrior.source_lines[cause.instruction]
    by_line = opponent.warrior.source_lines[cause.by_instruction]
    return LossCause(
        line=line,
        text="" if line is None else own.code_on(line),
        by_seat=cause.by_warrior + 1,
        by_line=by_line,
        by_text=opponent.code_on(by_line),
        weapon=cause.weapon,
        losses=cause.losses,
        median_cycle=cause.median_cycle,
        example_round=cause.example_round + 1,
    )
