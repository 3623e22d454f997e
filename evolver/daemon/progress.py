"""Build the report on one hill that the server's evolver page shows. Start at progress_of()."""

from evolver.daemon.campaign import Campaign, breeder_of
from evolver.reports.run_report import champion_source
from evolver.search.history import evenly_spaced
from hillclient import Json

CURVE_POINTS = 100
SHOWN_ANCESTORS = 15
SHOWN_ATTEMPTS = 15
SHOWN_OF_AN_ATTEMPT = ("at", "name", "breeder", "family", "outcome", "expected", "score", "rank", "note")


def progress_of(campaign: Campaign, now: float) -> Json:
    ledger, state, hill = campaign.ledger, campaign.state, campaign.hill
    status, note = _status(campaign, now)
    if campaign.near_copies:
        family, original = next(iter(campaign.near_copies.items()))
        note = f"{note} Its best {family} is a near copy of warrior {original}, and is not sent.".strip()
    report: Json = {
        "key": campaign.key,
        "status": status,
        "note": note,
        "sent": [
            {name: getattr(attempt, name) for name in SHOWN_OF_AN_ATTEMPT}
            for attempt in reversed(ledger.attempts[-SHOWN_ATTEMPTS:])
        ],
    }
    if hill and hill.takes_evolved:
        report |= {"places": len(ledger.residents(hill)), "places_allowed": hill.evolved_places}
    if state and state.champion:
        points = evenly_spaced(state.history, CURVE_POINTS)
        report |= {
            "champion_source": champion_source(state, state.champion),
            "breeder": breeder_of(state),
            "opponents": len(state.opponents) + len(state.past_champions),
            "generations": state.generation,
            "seconds": state.seconds,
            "curve": [
                {
                    "generation": each.generation,
                    "champion": round(each.champion, 1),
                    "mean": round(each.mean, 1),
                }
                for each in points
            ],
            "family": [birth._asdict() for birth in state.champion.ancestors[:SHOWN_ANCESTORS]],
        }
    return report


def _status(campaign: Campaign, now: float) -> tuple[str, str]:
    why_closed = campaign.hill.why_closed if campaign.hill else "The hill has not been read yet."
    if reason := campaign.trouble or why_closed:
        return "waiting", reason
    if campaign.is_resting(now):
        return "resting", "It gets one turn an hour, until a new warrior on the hill wakes it."
    if not campaign.state:
        return "waiting", "Its first turn has not come yet."
    if campaign.state.fights_own_champions:
        return "breeding", "Little is published here, so it also spars with its own champions."
    return "breeding", ""
