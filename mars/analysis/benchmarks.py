"""Score a warrior against opponents, or compare two versions of it. Start at benchmark().

A *score* is points for 100 rounds, and a *margin* is half the width of its 95% interval.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mars.analysis.margins import Z_95, Floats, margin, score_variance
from mars.analysis.styles import styles_of
from mars.arguments import check_warrior, check_warriors, check_whole_numbers
from mars.batch import Roster, fight_pairs, round_outcomes
from mars.checks import require
from mars.engine.jobs import Progress
from mars.engine.seeds import MAX_POSITION, varying_position
from mars.rules import Rules, RulesError
from mars.score import DEFAULT_FORMULA, survivor_points
from mars.warrior import Warrior

DEFAULT_ROUNDS = 200
DEFAULT_MATCHES = 16  # against each opponent, before a comparison gives up
OUTCOMES = 3  # a win, a tie and a loss

Counts = NDArray[np.int64]
ScoreFields = tuple[float, float, Any, Any]


@dataclass(frozen=True)
class Score:
    score: float
    margin: float
    difference: float | None
    """The score less the baseline's, if there is one."""
    difference_margin: float | None
    """Widened for the number of times that the comparison may look at it."""


@dataclass(frozen=True)
class Subtotal(Score):
    name: str
    opponents: int


@dataclass(frozen=True)
class OpponentScore(Score):
    name: str
    author: str
    group: str | None
    style: str | None
    wins: int
    ties: int
    losses: int
    positions: list[int]
    """pMARS's -F for each match against this opponent."""


@dataclass(frozen=True)
class Benchmark(Score):
    verdict: str | None
    """Against a baseline: "better", "worse", "equal" (known exactly) or "unclear"."""
    position: int
    """Give this again for the same placements."""
    rounds: int
    """In each match."""
    matches: int
    """Against each opponent."""
    groups: list[Subtotal]
    styles: list[Subtotal]
    opponents: list[OpponentScore]


class Series:
    """Matches of a warrior, and of its baseline on the same placements, against each opponent."""

    def __init__(
        self,
        contenders: list[Warrior],
        opponents: Sequence[Warrior],
        rules: Rules,
        rounds: int,
        permute: bool,
        formula: str,
    ) -> None:
        self.roster = Roster.of([*opponents, *contenders], rules)
        self.rounds, self.permute, self.compares = rounds, permute, len(contenders) == 2
        self.scores = _outcome_scores(formula)
        self.positions: list[list[int]] = []  # [match, opponent]
        # [opponent, the warrior's outcome, the baseline's]. Without a baseline, the last is always 0.
        self.counts = np.zeros((len(opponents), OUTCOMES, OUTCOMES), np.int64)
        self.exact = np.zeros(len(opponents), bool)
        if permute and rounds % rules.placements == 0 and not any(each.uses_pspace for each in contenders):
            self.exact[:] = [not each.uses_pspace for each in opponents]

    def play(self, positions: list[int], threads: int | None, progress: Progress | None) -> None:
        """Add one match against each opponent."""
        count = len(positions)
        pairs = [(own, other) for own in range(count, len(self.roster)) for other in range(count)]
        done = len(self.positions) * len(pairs) * self.rounds
        setting = self.permute, threads, progress and (lambda rounds: progress(done + rounds))
        if self.compares:
            outcomes = round_outcomes(self.roster, pairs, self.rounds, positions * 2, *setting)
            np.add.at(self.counts, (np.arange(count)[:, None], outcomes[:count], outcomes[count:]), 1)
        else:
            self.counts[:, :, 0] += fight_pairs(self.roster, pairs, self.rounds, positions, *setting)[:, :3]
        self.positions.append(positions)

    def estimates(self) -> Floats:
        """[opponent, (score, its variance, difference, its variance)]."""
        # In this order, the first and last outcomes are the extremes that score_variance() adds to.
        paired = self.counts[:, :, ::-1].reshape(len(self.counts), -1)
        differences = np.subtract.outer(self.scores, self.scores[::-1]).ravel()
        columns = []
        for tallies, scores in ((self.counts.sum(axis=2), self.scores), (paired, differences)):
            columns += [
                _mean_score(tallies, scores),
                np.where(self.exact, 0, score_variance(tallies, scores)),
            ]
        return np.column_stack(columns)


def benchmark(
    warrior: Warrior,
    opponents: Sequence[Warrior],
    rules: Rules,
    rounds: int | None = None,
    position: int | None = None,
    permute: bool = False,
    threads: int | None = None,
    *,
    formula: str = DEFAULT_FORMULA,
    groups: Sequence[str | None] | None = None,
    styles: bool = True,
    baseline: Warrior | None = None,
    max_matches: int = DEFAULT_MATCHES,
    progress: Progress | None = None,
) -> Benchmark:
    """Score a warrior in a duel against each opponent. `groups` names each opponent's group, or None.

    With a `baseline`, the matches against each opponent double until the difference is clear, or until
    there are `max_matches`. `progress` gets the rounds played so far, the baseline's included.
    """
    contenders = [warrior] if baseline is None else [warrior, baseline]
    for name, contender in zip(("warrior", "baseline"), contenders, strict=False):
        check_warrior(contender, name)
    check_warriors(opponents, rules, "opponents")
    check_whole_numbers(position=position, max_matches=max_matches)
    _check_sizes(len(opponents), groups, max_matches)
    rounds, position = _rounds(rules, rounds, permute), int(varying_position(position, rules))
    series = Series(contenders, opponents, rules, rounds, permute, formula)
    looks = _looks(max_matches if series.compares and not series.exact.all() else 1)
    # Each look may be wrong in an equal share of the 5% (Bonferroni).
    widening = max(1, NormalDist().inv_cdf(1 - 0.025 / len(looks)) / Z_95) if series.compares else None
    positions = _positions(position, rules)
    for matches in looks:
        while len(series.positions) < matches:
            series.play([next(positions) for _ in opponents], threads, progress)
        estimates = series.estimates()
        [total] = _scores(_pooled(estimates), widening)
        if (verdict := _verdict(*total[2:])) != "unclear":
            break
    style_names = styles_of(list(opponents), rules) if styles else None
    rows = list(_opponent_scores(series, _scores(estimates, widening), opponents, groups, style_names))
    by_group, by_style = (_subtotals(names, estimates, widening) for names in (groups, style_names))
    return Benchmark(*total, verdict, position, rounds, matches, by_group, by_style, rows)


def score_matrix(
    warriors: Sequence[Warrior],
    rules: Rules,
    rounds: int | None = None,
    position: int | None = None,
    permute: bool = False,
    threads: int | None = None,
    *,
    formula: str = DEFAULT_FORMULA,
    progress: Progress | None = None,
) -> Floats:
    """[i, j] is warrior i's score against warrior j. Each pair fights one match, and each warrior itself."""
    roster = Roster.of(warriors, rules)
    check_whole_numbers(position=position)
    rounds, scores = _rounds(rules, rounds, permute), _outcome_scores(formula)
    first, second = np.triu_indices(len(roster))
    positions = np.fromiter(_positions(int(varying_position(position, rules)), rules), np.int64, len(first))
    pairs = np.column_stack([first, second])
    tallies = fight_pairs(roster, pairs, rounds, positions, permute, threads, progress)[:, :OUTCOMES]
    matrix = np.empty((len(roster), len(roster)))
    matrix[second, first] = _mean_score(tallies, scores[::-1])
    matrix[first, second] = _mean_score(tallies, scores)
    return matrix


def _check_sizes(opponents: int, groups: Sequence[str | None] | None, max_matches: int) -> None:
    if not opponents:
        raise RulesError("a benchmark needs at least one opponent")
    if isinstance(groups, str | dict):
        require(groups, list, "groups", "a list with a name for each opponent")
    if groups is not None and len(groups) != opponents:
        raise RulesError(f"groups needs a name for each of the {opponents} opponents, but has {len(groups)}")
    if max_matches < 1:
        raise RulesError(f"max_matches must be at least 1, not {max_matches}")


def _rounds(rules: Rules, rounds: int | None, permute: bool) -> int:
    rules.check_room(2)
    check_whole_numbers(rounds=rounds)
    if rounds is None:
        return rules.placements if permute else DEFAULT_ROUNDS
    if rounds < 1:
        raise RulesError(f"a score needs at least 1 round, not {rounds}")
    return int(rounds)


def _outcome_scores(formula: str) -> Floats:
    require(formula, str, "formula", f'text, such as "{DEFAULT_FORMULA}"')
    return np.array([100 * points for points in (*survivor_points(2, formula), 0)], float)


def _mean_score(tallies: Counts, scores: Floats) -> Floats:
    return np.asarray((tallies * scores).sum(axis=1) / tallies.sum(axis=1))


def _positions(first: int, rules: Rules) -> Iterator[int]:
    """A position for each match. If they shared one, luck against one opponent would be luck against all."""
    rng = random.Random(first)
    yield first
    while True:
        yield rules.min_distance + 1 + int(rng.random() * (MAX_POSITION - rules.min_distance))


def _looks(max_matches: int) -> list[int]:
    """After how many matches a comparison looks at the difference: 1, 2, 4 and so on, and the last."""
    return [*(2**power for power in range(int(max_matches - 1).bit_length())), int(max_matches)]


def _pooled(estimates: Floats) -> Floats:
    """The one row of estimates for the mean of independent scores."""
    count = len(estimates)
    return np.asarray(estimates.sum(axis=0, keepdims=True) / [count, count**2, count, count**2])


def _scores(estimates: Floats, widening: float | None) -> list[ScoreFields]:
    """The fields of a Score for each row of estimates. `widening` is None without a baseline."""
    columns = [estimates[:, 0].tolist(), margin(estimates[:, 1]).tolist()]
    if widening is None:
        columns += [[None] * len(estimates)] * 2
    else:  # rounded, so that differences that cancel give exactly 0
        columns += [estimates[:, 2].round(9).tolist(), (widening * margin(estimates[:, 3])).tolist()]
    return list(zip(*columns, strict=True))


def _verdict(difference: float | None, difference_margin: float) -> str | None:
    if difference is None:
        return None
    if abs(difference) > difference_margin:
        return "better" if difference > 0 else "worse"
    return "unclear" if difference_margin else "equal"


def _subtotals(
    names: Sequence[str | None] | None, estimates: Floats, widening: float | None
) -> list[Subtotal]:
    members: dict[str, list[int]] = {}
    for index, name in enumerate([] if names is None else names):
        if name is not None:
            members.setdefault(name, []).append(index)
    return [
        Subtotal(*_scores(_pooled(estimates[indexes]), widening)[0], name, len(indexes))
        for name, indexes in sorted(members.items())
    ]


def _opponent_scores(
    series: Series,
    scores: list[ScoreFields],
    opponents: Sequence[Warrior],
    groups: Sequence[str | None] | None,
    styles: Sequence[str] | None,
) -> Iterator[OpponentScore]:
    tallies = series.counts.sum(axis=2).tolist()
    for index, opponent in enumerate(opponents):
        name, author, (wins, ties, losses) = opponent.name, opponent.author, tallies[index]
        group, style = (None if names is None else names[index] for names in (groups, styles))
        positions = [match[index] for match in series.positions]
        yield OpponentScore(*scores[index], name, author, group, style, wins, ties, losses, positions)
