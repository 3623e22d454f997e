"""Write a finished challenge's report for mail, in the classic layout. Start at report_text()."""

import math
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.reports.challenges import ChallengeReport, report_of
from hill.reports.matches import MatchDetail, Opponent
from hill.reports.standings import Standings, standings_of
from hill.reports.tables import classic_table
from hill.rules.states import State
from hill.storage.models import Challenge, Hill, Kind, Warrior

MAX_ROWS = 100  # twice the largest classic hill; an infinite one has thousands
DEPARTURE_WORDS = {
    State.PUSHED_OFF: "has been pushed off",
    State.REPLACED: "has been replaced on",
    State.RETIRED: "has retired from",
    State.KILLED: "has been killed on",
    State.REMOVED: "has been removed by the operator from",
    State.RULES_CHANGED: "must challenge again, under new rules, for",
}


def report_text(session: Session, site: str, challenge: Challenge, reader: str, with_matches: bool) -> str:
    hill, report = challenge.hill, report_of(session, challenge, limit=None if with_matches else 0)
    link = f"{site}/challenges/{report.id}"
    if report.error:
        return f"The {report.kind} on the {hill.key} hill has failed: {report.error}\n{link}"
    standings, own_ids = standings_of(session, hill, after=report.number), mailed_by(session, hill, reader)
    is_trial, blocks = report.kind is Kind.TRIAL, []
    if report.warrior:
        blocks.append(
            f'Program "{report.warrior.name}" by "{report.warrior.author}" has '
            f"{'been tested on' if is_trial else 'challenged'} the {hill.title} hill."
        )
        if report.melee:
            blocks += [_melee(report.warrior.warrior_id, report.melee)] * with_matches
        else:
            blocks += _matches(report.warrior.name, report.opponents, standings)
        blocks.append(_verdict(report, "Your" if with_matches else "Its"))
        own_ids.add(report.warrior.warrior_id)
    elif report.kind is Kind.IMPORT:
        blocks.append(f"Imported warriors have entered the {hill.title} hill: {report.imported}.")
    blocks += filter(None, [report.note, _departures(report, hill)])
    blocks += [f"{each.name} had left the hill already." for each in report.already_gone[:MAX_ROWS]]
    blocks += [f"The {hill.title} hill:", table(standings, own_ids, site)]
    return "\n\n".join([*blocks, f"The whole report: {link}"])


def mailed_by(session: Session, hill: Hill, address: str | None) -> set[int]:
    """The ids of the warriors that an address has sent to a hill."""
    theirs = Warrior.hill_id == hill.id, Warrior.mail_address == (address or "").lower()
    return set(session.scalars(select(Warrior.id).where(*theirs)))


def table(standings: Standings, own_ids: Collection[int], site: str) -> str:
    """The top of the standings, and the reader's own rows further down."""
    top, rest = standings.standings[:MAX_ROWS], standings.standings[MAX_ROWS:]
    own = sorted((row for row in rest if row.warrior_id in own_ids), key=lambda row: -row.warrior_id)
    rows = top + sorted(own[:MAX_ROWS], key=lambda row: row.rank)  # the newest, if there are that many
    text = classic_table(standings.model_copy(update={"standings": rows})).rstrip("\n")
    if len(rows) < standings.population:
        text += f"\nAll {standings.population} are at {site}/hills/{standings.key}"
    return text


def _departures(report: ChallengeReport, hill: Hill) -> str:
    dropped, lines = {each.warrior_id for each in report.dropped}, []
    for each in report.departures[:MAX_ROWS]:
        if report.kind is Kind.TRIAL:
            words = "would leave"
        elif each.warrior_id in dropped:
            words = "did not carry over to the new rules of"
        else:
            words = DEPARTURE_WORDS[each.reason]
        lines.append(f"{each.name} {words} the {hill.title} hill.")
    return "\n".join(lines)


def _matches(name: str, opponents: list[Opponent], standings: Standings) -> list[str]:
    """The matches against the best opponents, from the king down."""
    ranks = {row.warrior_id: row.rank for row in standings.standings}
    best = sorted(opponents, key=lambda each: ranks.get(each.warrior_id, math.inf))[:MAX_ROWS]
    blocks = [_match(name, opponent) for opponent in best]
    if len(best) < len(opponents):
        blocks.append(f"These are the best {len(best)} of {len(opponents)} opponents.")
    return blocks


def _match(name: str, opponent: Opponent) -> str:
    return (
        f'Program "{opponent.name}" by "{opponent.author}":\n'
        f"{name} wins: {opponent.wins}\n"
        f"{opponent.name} wins: {opponent.losses}\n"
        f"Ties: {opponent.ties}"
    )


def _melee(warrior_id: int, melee: MatchDetail) -> str:
    (own,) = (each for each in melee.entrants if each.warrior_id == warrior_id)
    return (
        f"All {len(melee.entrants)} fought in one core.\n"
        f"{own.name} survived alone: {own.wins}\n"
        f"Survived with others: {own.ties}\n"
        f"Died: {own.losses}"
    )


def _verdict(report: ChallengeReport, whose: str) -> str:
    if report.kind is Kind.TRIAL:
        outcome = f"would enter at rank {report.rank}" if report.entered else "would not enter the hill"
    else:
        outcome = f"has entered at rank {report.rank}" if report.entered else "has not entered the hill"
    return f"{whose} overall score: {report.score or 0:.6f}\nThe warrior {outcome}."
