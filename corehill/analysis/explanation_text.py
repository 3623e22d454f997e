"""Why a warrior loses, as text for a terminal. Start at explanation_text()."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import mars
from hill.rules.matchups import Matchup
from mars.analysis.explanation import Cause, Explanation, RoundOutcome

BAR_WIDTH, HEAT_WIDTH = 40, 10
DISTANCE_BANDS = 12
CAUSES_SHOWN, LOST_ROUNDS_SHOWN = 5, 30
SYMBOLS = {"loss": "#", "tie": "-", "win": "."}
WEAPONS = {
    "dat": "a DAT",
    "stun": "a stun (SPL)",
    "jump": "a JMP",
    "code": "other code",
    "decrement": "a decrement",
    "increment": "an increment",
    "field": "a changed field",
}

Band = tuple[int, int]
"""Its lowest and highest value."""


def explanation_text(match: Matchup, why: Explanation, every_loss: bool) -> str:
    """Explains the match's first warrior. Rounds are numbered from 1."""
    sections = [
        [match.chosen.summary(), _result(match, why)],
        _picture("Distance", why.rounds, _distance_bands(why.rounds)),
        _picture("Cycles", why.rounds, lambda played: _doubling_band(played.cycles, match.chosen.rules)),
    ]
    if why.lost_rounds:
        sections += [_heat(match, why), _causes(match, why), _lost_rounds(why, every_loss)]
    return "\n\n".join(filter(None, map("\n".join, sections)))


def example_round(match: Matchup, why: Explanation) -> int:
    """The number of the round most worth tracing: one lost to the commonest cause, if any was."""
    causes = match.causes_by_line(why.causes, 0)
    return 1 + (causes[0].example_round if causes else why.losses[0].round_index if why.losses else 0)


def _result(match: Matchup, why: Explanation) -> str:
    own, *others = (each.name for each in match.fighters)
    score = 100 * mars.scores(why.tallies, match.chosen.formula)[0] / len(why.rounds)
    counts = Counter(played.outcome for played in why.rounds)
    return (
        f"{own} scores {score:.1f} against {', '.join(others)}: "
        f"won {counts['win']:,}, tied {counts['tie']:,}, lost {counts['loss']:,}."
    )


def _distance_bands(rounds: Sequence[RoundOutcome]) -> Callable[[RoundOutcome], Band]:
    nearest, farthest = min(each.distance for each in rounds), max(each.distance for each in rounds)
    width = (farthest - nearest) // DISTANCE_BANDS + 1

    def band_of(played: RoundOutcome) -> Band:
        lowest = played.distance - (played.distance - nearest) % width
        return lowest, min(lowest + width - 1, farthest)

    return band_of


def _doubling_band(cycles: int, rules: mars.Rules) -> Band:
    """Bands double in width, because a quickscan kills in tens of cycles and a clear in thousands."""
    lowest = 1 << (cycles.bit_length() - 1)
    return lowest, min(2 * lowest - 1, rules.max_cycles)


def _picture(
    heading: str, rounds: Sequence[RoundOutcome], band_of: Callable[[RoundOutcome], Band]
) -> Iterator[str]:
    """A bar for each band, as long as its number of rounds."""
    bands: dict[Band, Counter[str]] = defaultdict(Counter)
    for played in rounds:
        bands[band_of(played)][played.outcome] += 1
    most = max(counts.total() for counts in bands.values())
    yield f"{heading:>15}    Lost    Tied     Won  # lost  - tied  . won"
    for (lowest, highest), counts in sorted(bands.items()):
        figures = "".join(f"{counts[outcome]:8}" for outcome in SYMBOLS)
        bar = "".join(_bar(symbol, counts[outcome], most, BAR_WIDTH) for outcome, symbol in SYMBOLS.items())
        yield f"{f'{lowest}..{highest}':>15}{figures}  {bar}"


def _bar(symbol: str, count: int, most: int, width: int) -> str:
    """Any count but 0 is visible."""
    return symbol * max(round(width * count / most), 1) if count else ""


def _heat(match: Matchup, why: Explanation) -> Iterator[str]:
    own, examined = match.fighters[0], len(why.losses)
    heat = own.heat_by_line(why.heat)
    which = f"a sample of {examined:,} of the " if examined < why.lost_rounds else "the "
    plural = "s" * (why.lost_rounds > 1)
    yield f"Where {own.name} was hit first, in {which}{why.lost_rounds:,} lost round{plural}:"
    yield f"   Hits  {'':{HEAT_WIDTH}}  Line"
    most = max(heat)
    for line in sorted(set(own.warrior.source_lines)):
        hits = heat[line - 1]
        bar = _bar("#", hits, most, HEAT_WIDTH)
        yield f"{hits or '':7}  {bar:{HEAT_WIDTH}} {line:5}  {own.code_on(line)}"
    if unhit := sum(loss.first_hit is None for loss in why.losses):
        yield f"In {unhit:,} it ran into no hit on its code: it killed itself, or left its code."


def _causes(match: Matchup, why: Explanation) -> Iterator[str]:
    if why.causes:
        yield "The commonest first hits:"
    for cause in match.causes_by_line(why.causes, 0)[:CAUSES_SHOWN]:
        yield from _cause(match, cause)


def _cause(match: Matchup, cause: Cause) -> Iterator[str]:
    victim = (
        "a cell of its own" if cause.instruction is None else match.fighters[0].describe(cause.instruction)
    )
    when = f"around cycle {cause.median_cycle:,}, as in round {cause.example_round + 1}"
    yield f"{cause.losses:7}  by {WEAPONS[cause.weapon]}, {when}"
    yield f"           on {victim}"
    yield f"           from {match.describe(cause.by_warrior, cause.by_instruction)}"


def _lost_rounds(why: Explanation, every_loss: bool) -> Iterator[str]:
    numbers = [number for number, played in enumerate(why.rounds, 1) if played.outcome == "loss"]
    shown = numbers if every_loss else numbers[:LOST_ROUNDS_SHOWN]
    rest = f", and {len(numbers) - len(shown):,} more (--all lists them)" if shown != numbers else ""
    yield f"Lost rounds: {' '.join(map(str, shown))}{rest}"
