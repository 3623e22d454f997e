"""Take an attempt through its trial and its challenge, one step a call. Start at advance().

A trial gives the real result and leaves no mark on the hill, so only a sure entrant is sent for real.
"""

from evolver.daemon.ledger import Attempt, Ledger
from evolver.daemon.places import place_for
from evolver.daemon.published import Published
from evolver.daemon.standings import Standings
from hillclient import Client, Json, RefusedError

KEPT_OPPONENTS = 200
MAX_NOTE_CHARACTERS = 300


def advance(
    attempt: Attempt, ledger: Ledger, key: str, client: Client, password: str, published: Published
) -> None:
    """Take the next step. A temporary error is raised, and the step can then be repeated."""
    try:
        if attempt.challenge_id:
            _collect(attempt, client.report(attempt.challenge_id))
        else:
            _send(attempt, ledger, key, client, password, published)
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


def _send(
    attempt: Attempt, ledger: Ledger, key: str, client: Client, password: str, published: Published
) -> None:
    """Submit the trial or the challenge, going by the hill as it is now."""
    hill = Standings.model_validate(client.standings(key))
    own = ledger.residents(hill)
    for rank, row in enumerate(hill.standings, start=1):
        if (row, attempt) in own:  # it was accepted, and the answer was lost
            attempt.outcome, attempt.rank = "entered", rank
            return
    if not attempt.genome or hill.terms.rules != published.rules:
        attempt.outcome, attempt.note = "held back", "The hill's rules changed."
        return
    ledger.note_originals(hill)
    place = place_for(attempt.genome, attempt.kin, hill, ledger)
    is_trial = attempt.outcome == "on trial"
    if original := published.original_of(attempt.genome, ledger.originals):
        attempt.outcome, attempt.note = "held back", f"It is a near copy of warrior {original}."
    elif not is_trial and (attempt.score or 0) < place.bar:
        attempt.outcome, attempt.note = "held back", f"It needed {place.bar:.1f} points to be worth a place."
    else:
        attempt.challenge_id = client.submit(
            key, attempt.source, trial=is_trial, evolved=True, replaces=place.replaces, password=password
        )["id"]
