"""Say why a warrior loses a match: which rounds, and what struck which instruction. Start at explain()."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median_low

from mars.arguments import check_warriors, check_whole_numbers
from mars.engine import jobs, layout
from mars.engine.layout import HISTORY_WORDS, NONE, REPORT_WORDS
from mars.engine.seeds import varying_position
from mars.instruction import Opcode, split_form
from mars.match import Round, choose_seed, fight, match_tables, pspace_owners
from mars.rules import MAX_LENGTH, Rules, RulesError
from mars.warrior import Warrior

DEFAULT_ROUNDS = 200
# A watched turn takes ten or more times as long as a plain one, so a long match has only a sample watched.
WATCHED_SHARE = 1 / 12
ALWAYS_WATCHED_CYCLES = 500_000  # about a hundredth of a second

FIELD_WEAPONS = {layout.DECREMENT: "decrement", layout.INCREMENT: "increment", layout.FIELD_CHANGE: "field"}
BOMB_WEAPONS: dict[int, str] = {Opcode.DAT: "dat", Opcode.SPL: "stun", Opcode.JMP: "jump"}
OTHER_WEAPON = "code"


@dataclass(frozen=True)
class RoundOutcome:
    outcome: str
    """"win", "tie" or "loss"."""
    distance: int
    """From the warrior's first instruction forward to the nearest opponent's. 0 if it is alone."""
    cycles: int
    moved_first: bool


@dataclass(frozen=True)
class Hit:
    """A write to a cell. Instructions are indexes into a warrior's code, wherever it has copied them."""

    instruction: int | None
    """The explained warrior's instruction that last stood in the cell, if any did."""
    by_warrior: int
    by_instruction: int
    cycle: int
    weapon: str
    """A whole cell: "dat", "stun" (SPL), "jump" or "code". Else "decrement", "increment" or "field"."""


@dataclass(frozen=True)
class Loss:
    round_index: int
    first_hit: Hit | None
    """The first of the opponent's writes to the warrior's code that the warrior then ran into, if any."""
    last_hit: Hit | None
    """The write of the instruction that killed its last process, unless that lay there from the start."""
    died_on: tuple[int, int] | None
    """That instruction's warrior and index. None for empty core."""


@dataclass(frozen=True)
class Cause:
    """The first hits that are alike but for their time."""

    instruction: int | None
    by_warrior: int
    by_instruction: int
    weapon: str
    losses: int
    median_cycle: int
    example_round: int


@dataclass(frozen=True)
class Explanation:
    position: int
    """With the same `permute`, this gives mars.fight() and trace_round() the same rounds."""
    tallies: list[list[int]]
    rounds: list[RoundOutcome]
    lost_rounds: int
    losses: list[Loss]
    """The lost rounds that were examined: all, or a sample spread evenly over the distances."""
    heat: list[int]
    """For each of the warrior's instructions, in how many of those it was hit first."""
    causes: list[Cause]
    """The commonest first."""


def explain(
    warriors: Sequence[Warrior],
    rules: Rules,
    rounds: int | None = None,
    position: int | None = None,
    permute: bool = False,
    threads: int | None = None,
    *,
    warrior: int = 0,
    sample: int | None = None,
    progress: jobs.Progress | None = None,
) -> Explanation:
    """Play a match, and explain the losses of the warrior at index `warrior`.

    `sample` is how many lost rounds to examine. By default that takes about as long as the match.
    `progress` gets the rounds played so far, and stays at the last while the losses are examined.
    """
    check_warriors(warriors, rules)
    check_whole_numbers(position=position, warrior=warrior, sample=sample)
    if not 0 <= warrior < len(warriors):
        raise RulesError(f"warrior must be an index into the {len(warriors)} warriors, not {warrior}")
    if sample is not None and sample < 0:
        raise RulesError(f"sample cannot be negative, as {sample} is")
    if rounds is None and not permute:
        rounds = DEFAULT_ROUNDS
    position = int(varying_position(position, rules))
    result = fight(warriors, rules, rounds, position, permute, threads, progress=progress, details=True)
    outcomes = [_outcome(played, warrior, rules) for played in result.rounds or []]
    lost = [index for index, played in enumerate(outcomes) if played.outcome == "loss"]
    chosen = _spread_sample(outcomes, lost, _affordable(outcomes, lost) if sample is None else sample)
    tables = match_tables(warriors, rules, choose_seed(position, rules, permute))
    job = jobs.plan(tables, rules, len(warriors), max(chosen, default=-1) + 1, permute)
    reports = _watch(job, warrior, chosen)
    jobs.run(job, threads, progress and (lambda _: progress(len(outcomes))), pspace_owners(warriors))
    losses = [
        _loss(index, reports[row * REPORT_WORDS :][:REPORT_WORDS].tolist())
        for row, index in enumerate(chosen)
    ]
    hits = Counter(loss.first_hit.instruction for loss in losses if loss.first_hit)
    heat = [hits[instruction] for instruction in range(len([*warriors][warrior].code))]
    return Explanation(position, result.tallies, outcomes, len(lost), losses, heat, _causes(losses))


def _outcome(played: Round, warrior: int, rules: Rules) -> RoundOutcome:
    outcome = "loss" if warrior not in played.survivors else "win" if len(played.survivors) == 1 else "tie"
    own = played.positions[warrior]
    distance = min(((other - own) % rules.core_size for other in played.positions if other != own), default=0)
    return RoundOutcome(outcome, distance, played.cycles, played.first == warrior)


def _affordable(outcomes: list[RoundOutcome], lost: list[int]) -> int:
    """How many lost rounds of average length may be watched."""
    budget = max(WATCHED_SHARE * sum(played.cycles for played in outcomes), ALWAYS_WATCHED_CYCLES)
    return max(1, int(len(lost) * budget / max(sum(outcomes[index].cycles for index in lost), 1)))


def _spread_sample(outcomes: list[RoundOutcome], lost: list[int], count: int) -> list[int]:
    """`count` of the lost rounds, at even steps through them in order of distance."""
    count = min(count, len(lost))
    ordered = sorted(lost, key=lambda index: (outcomes[index].moved_first, outcomes[index].distance))
    return sorted(ordered[(2 * step + 1) * len(lost) // (2 * count)] for step in range(count))


def _watch(job: layout.Job, warrior: int, chosen: list[int]) -> memoryview:
    """Have the job watch a warrior in the chosen rounds. Returns the reports that running it fills."""
    rows = array("q", [NONE]) * job.rounds
    for row, index in enumerate(chosen):
        rows[index] = row
    reports = array("q", [NONE]) * (len(chosen) * REPORT_WORDS)
    job.watched_rounds, job.reports = jobs.address(rows), jobs.address(reports)
    job.watched_warrior, job.in_order = warrior, True
    job.kept_alive += rows, reports
    return memoryview(reports)


def _loss(round_index: int, report: Sequence[int]) -> Loss:
    damaged, deadly = report[:HISTORY_WORDS], report[HISTORY_WORDS:]
    died_on = layout.split_origin(deadly[layout.ORIGIN])
    return Loss(round_index, _hit(damaged, layout.HIT), _hit(deadly, layout.PLACED), died_on)


def _hit(history: Sequence[int], write: int) -> Hit | None:
    turn, cycle, origin, effect = history[write : write + layout.WRITE_WORDS]
    if turn == NONE:
        return None
    victim = layout.split_origin(history[layout.WATCHED_ORIGIN])
    weapon = FIELD_WEAPONS.get(effect) or BOMB_WEAPONS.get(split_form(effect)[0], OTHER_WEAPON)
    return Hit(victim[1] if victim else None, *divmod(origin, MAX_LENGTH), cycle, weapon)


def _causes(losses: Iterable[Loss]) -> list[Cause]:
    alike = defaultdict(list)
    for loss in losses:
        if hit := loss.first_hit:
            key = hit.instruction, hit.by_warrior, hit.by_instruction, hit.weapon
            alike[key].append((hit.cycle, loss.round_index))
    causes = [Cause(*key, len(times), *median_low(times)) for key, times in alike.items()]
    return sorted(causes, key=lambda cause: (-cause.losses, cause.median_cycle))
