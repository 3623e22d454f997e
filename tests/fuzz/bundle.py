"""Fuzz the reader of tournament bundles: `python -m tests.fuzz.bundle`."""

from pathlib import Path

import atheris

from tests.fuzz.harness import fuzz

with atheris.instrument_imports(include=["hill.tournaments"]):
    from hill.tournaments.files import bundle, sheets
    from hill.tournaments.judging import judge
    from hill.tournaments.local import play
    from hill.tournaments.model import TournamentError

SEEDS = [path.read_bytes() for path in (Path(__file__).parents[1] / "hill/tournaments").glob("bundle-*.json")]
WORDS = [
    "\\ud800",
    "\\u0000",
    "2000000000",
    "-1",
    "1e999",
    "NaN",
    "null",
    "[",
    "{}",
    '""',
    "for 9\\n",
    "melee",
]
MOST_CYCLES_FOUGHT = 100_000  # in a match; a longer tournament is only read


def check(data):
    try:
        stored = bundle.read(data)
        tournament = stored.tournament()
    except TournamentError:
        return
    setup = tournament.setup
    if setup.heats_each < 20 and all(
        s.rounds * s.rules.max_cycles < MOST_CYCLES_FOUGHT for s in setup.rule_sets
    ):
        results = play(tournament, 1)
        outcome = judge(tournament, results)
        "".join(stored.differences(results, outcome)).encode()
        assert sheets.ranking_csv(outcome) and list(sheets.stream_matches_csv(tournament, results, outcome))


if __name__ == "__main__":
    check(SEEDS[0])  # loads the simulator, which would count as a slow input
    fuzz(check, SEEDS, WORDS)
