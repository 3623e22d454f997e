"""Write a finished challenge's report for mail, in the classic layout. Start at report_text()."""

from sqlalchemy.orm import Session

from hill.reports.challenges import ChallengeReport, report_of
from hill.reports.matches import Opponent
from hill.reports.standings import standings_of
from hill.reports.tables import classic_table
from hill.rules.states import State
from hill.settings import Settings
from hill.storage.models import Challenge, Hill, Kind

MAX_ROWS = 100  # twice the largest classic hill; an infinite one has thousands
DEPARTURE_WORDS = {
    State.PUSHED_OFF: "has been pushed off",
    State.REPLACED: "has been replaced on",
    State.RETIRED: "has retired from",
    State.KILLED: "has been killed on",
    State.REMOVED: "has been removed by the operator from",
    State.RULES_CHANGED: "must challenge again, under new rules, for",
}


def report_text(session: Session, settings: Settings, challenge: Challenge, with_matches: bool) -> str:
    hill, report = challenge.hill, report_of(session, challenge, limit=MAX_ROWS if with_matches else 0)
    link = f"{settings.base_url}/challenges/{report.id}"
    if report.error:
        return f"The {report.kind} on the {hill.key} hill has failed: {report.error}\n{link}"
    blocks = []
    if report.warrior:
        blocks.append(
            f'Program "{report.warrior.name}" by "{report.warrior.author}" has '
            f"{'been tested on' if report.kind is Kind.TRIAL else 'challenged'} the {hill.title} hill."
        )
        if report.opponents and len(report.opponents[0].entrants) > 2:
            blocks.append(_melee(report.warrior.name, report.opponents[0]))
        else:
            blocks += [_match(report.warrior.name, opponent) for opponent in report.opponents]
        blocks.append(_verdict(report, "Your" if with_matches else "Its"))
    if report.departures:
        leavers = report.departures[:MAX_ROWS]
        blocks.append(
            "\n".join(
                f"{each.name} {DEPARTURE_WORDS[each.reason]} the {hill.title} hill." for each in leavers
            )
        )
    blocks += [f"The {hill.title} hill:", table(session, settings, hill, report.number)]
    return "\n\n".join([*blocks, f"The whole report: {link}"])


def table(session: Session, settings: Settings, hill: Hill, after: int | None = None) -> str:
    standings = standings_of(session, hill, after=after, limit=MAX_ROWS)
    text = classic_table(standings).rstrip("\n")
    if standings.population > MAX_ROWS:
        text += f"\nAll {standings.population} are at {settings.base_url}/hills/{hill.key}"
    return text


def _match(name: str, opponent: Opponent) -> str:
    return (
        f'Program "{opponent.name}" by "{opponent.author}":\n'
        f"{name} wins: {opponent.wins}\n"
        f"{opponent.name} wins: {opponent.losses}\n"
        f"Ties: {opponent.ties}"
    )


def _melee(name: str, battle: Opponent) -> str:
    return (
        f"All {len(battle.entrants)} fought in one core.\n"
        f"{name} survived alone: {battle.wins}\n"
        f"Survived with others: {battle.ties}\n"
        f"Died: {battle.losses}"
    )


def _verdict(report: ChallengeReport, whose: str) -> str:
    if report.kind is Kind.TRIAL:
        outcome = f"would enter at rank {report.rank}" if report.entered else "would not enter the hill"
    else:
        outcome = f"has entered at rank {report.rank}" if report.entered else "has not entered the hill"
    return f"{whose} overall score: {report.score or 0:.6f}\nThe warrior {outcome}."
