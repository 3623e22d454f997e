"""Check a server's history against a replay that uses no queue, worker or stored result."""

import os
from collections import Counter

from sqlalchemy import select

import mars
from hill.accounts.senders import sender_in
from hill.koth.schedule import pairings_for
from hill.rules.assembling import assemble_for
from hill.rules.kinds import MatchResult
from hill.rules.verdict import Contender, decide
from hill.storage.models import Challenge, Hill, Origin, Status
from testbed.servers import corehill


def audit(cluster, accepted, doubtful):
    """`accepted` maps challenges' ids to their sources. Returns how many challenges were ranked."""
    source_named = {mars.assemble(each, mars.Rules()).name: each for each in (*accepted.values(), *doubtful)}
    with cluster.database.read() as session:
        challenges = session.scalars(select(Challenge).order_by(Challenge.number)).all()
        assert [each.error for each in challenges if each.status is not Status.DONE] == []
        sources = {each.public_id: source_named[each.warrior.name] for each in challenges}
        assert accepted.items() <= sources.items(), "an accepted challenge was lost"
        assert Counter(sources.values()) <= Counter(accepted.values()) + doubtful, "a challenge was doubled"
        for hill in session.scalars(select(Hill)):
            own = [each for each in challenges if each.hill_id == hill.id]
            assert [each.number for each in own] == list(range(1, len(own) + 1))
            served = cluster.http.get(f"/api/hills/{hill.key}").json()["standings"]
            standings = [(row["warrior_id"], row["score"], row["age"]) for row in served]
            assert standings == replay(hill.terms, own, sources)
    verified = corehill("verify", env=os.environ | {"COREHILL_DATABASE_URL": cluster.postgres.url()})
    assert verified.returncode == 0, verified.stdout + verified.stderr
    return len(challenges)


def replay(terms, challenges, sources):
    """Checks each challenge's outcome, and returns the last standings."""
    residents, warriors, scorecards, standings, last_sender = [], {}, [], [], None
    for challenge in challenges:
        sender = sender_in(challenge.warrior.submitter)
        is_evolved = challenge.warrior.origin is Origin.EVOLVED
        challenger = Contender(challenge.warrior_id, 0, is_evolved, sender=sender)
        warriors[challenger.id] = assemble_for(terms, sources[challenge.public_id])
        fought = [
            (
                entrants,
                mars.fight(
                    [warriors[each] for each in entrants], terms.rules, terms.rounds, position
                ).tallies,
            )
            for entrants, position in pairings_for(
                terms, challenge, terms.kind.matches(challenger.id, [member.id for member in residents])
            )
        ]
        members = [*residents, challenger]
        results = [
            MatchResult(0, *entrants[:2], *tallies[0][:2], entrants, tallies) for entrants, tallies in fought
        ]
        scorecards.append(terms.kind.scorecard(results))
        ranker = terms.kind.ranker([member.id for member in members], scorecards, results)
        verdict = decide(terms, residents, challenger, ranker, last_sender=last_sender)
        if verdict.entered and not is_evolved:
            last_sender = sender
        outcome = challenge.rank, challenge.score, challenge.entered, challenge.departures
        assert outcome == (verdict.rank, verdict.score, verdict.entered, verdict.departures), challenge.number
        if verdict.entered or verdict.departures:
            standings = [(row.warrior_id, row.score, verdict.ages[row.warrior_id]) for row in verdict.table]
            ages = {warrior_id: age for warrior_id, _, age in standings}
            residents = [member._replace(age=ages[member.id]) for member in members if member.id in ages]
    return standings
