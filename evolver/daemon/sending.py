"""Take an attempt through its trial and its challenge, one step a call. Start at advance().

A trial gives the real result and leaves no mark on the hill, so only a sure entrant is sent for real.
"""

from evolver.daemon.ledger import Attempt, Ledger
from evolver.daemon.screening import replaced_under_cap, score_to_beat
from evolver.daemon.standings import Standings
from hillclient import Client, Json, RefusedError

KEPT_OPPONENTS = 200
MAX_NOTE_CHARACTERS = 300


def advance(attempt: Attempt, ledger: Ledger, key: str, client: Client, password: str) -> None:
    """Take the next step. A temporary error is raised, and the step can then be repeated."""
    try:
        if attempt.challenge_id:
            _collect(attempt, client.report(attempt.challenge_id))
        elif attempt.outcome == "on trial":
            attempt.challenge_id = client.submit(key, attempt.source, trial=True, evolved=True)["id"]
        else:
            _challenge(attempt, ledger, key, client, password)
    except RefusedError as error:
        if error.is_passing:
            raise
        attempt.outcome, attempt.note = "failed", str(error)[:MAX_NOTE_CHARACTERS]


def _collect(attempt: Attempt, report: Json) -> None:
    if report["status"] == "failed":
        attempt.outcome, attempt.note = "failed", str(report["error"])[:MAX_NOTE_CHARACTERS]
    elif report["status"] == "done":
        attempt.challenge_id, attempt.score, attempt.rank = None, report["score"], report["rank"]
        attempt.results = {each["warrior_id"]: each["score"] for each in report["opponents"][:KEPT_OPPONENTS]}
        if attempt.outcome == "challenging":
            attempt.outcome = "entered" if report["entered"] else "turned away"
        elif report["entered"]:
            attempt.outcome = "challenging"
        else:
            attempt.outcome, attempt.note = "held back", "Its trial won no place."


def _challenge(attempt: Attempt, ledger: Ledger, key: str, client: Client, password: str) -> None:
    hill = Standings.model_validate(client.standings(key))
    own = ledger.residents(hill)
    for rank, row in enumerate(hill.standings, start=1):
        if (row, attempt) in own:  # it was accepted, and the answer was lost
            attempt.outcome, attempt.rank = "entered", rank
            return
    if (attempt.score or 0) < (bar := score_to_beat(hill, ledger, attempt.breeder)):
        attempt.outcome, attempt.note = "held back", f"It needed {bar:.1f} points to be worth a place."
        return
    replaces = [row.warrior_id for row in replaced_under_cap(hill, ledger)]
    accepted = client.submit(key, attempt.source, evolved=True, replaces=replaces, password=password)
    attempt.challenge_id = accepted["id"]
