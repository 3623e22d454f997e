"""A tournament as one HTML file that needs no server and no network. Start at render()."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from hill.rules.seeds import commitment
from hill.tournaments.judging import Outcome, head_to_head
from hill.tournaments.model import Tournament
from hill.tournaments.plagiarism.copies import Suspect
from hill.tournaments.stages import Results
from mars.analysis.margins import margin_text
from mars.score import DEFAULT_FORMULA

MAX_PAIRS_SHOWN = 200  # further pairs are listed without their code
LEVELS_DRAWN = 4  # the last sixteen; earlier levels are listed

TEMPLATES = Environment(
    loader=PackageLoader("hill.tournaments.files"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["margin"] = margin_text


@dataclass(frozen=True)
class Private:
    """The parts of a report that are for the teacher alone."""

    files: Mapping[str, str]
    broken: Sequence[tuple[str, str]]
    """Each file with its error."""
    suspects: Sequence[Suspect]
    warned: Sequence[tuple[str, str]] = ()
    """Each file that has code which did not fight, with the warning."""


def render(
    title: str, tournament: Tournament, results: Results, outcome: Outcome, private: Private | None
) -> bytes:
    """Without `private` the report holds no code, errors or suspicions, and can go to the class."""
    setup = tournament.setup
    heat_size = max((tallies.shape[1] for tallies in results.values()), default=2)
    page = TEMPLATES.get_template("report.html").render(
        title=title,
        tournament=tournament,
        setup=setup,
        outcome=outcome,
        private=private,
        commitment=commitment(tournament.seed),
        matches=sum(tallies.shape[0] for tallies in results.values()),
        heat_size=heat_size,
        has_own_formula=any(each.formula != DEFAULT_FORMULA for each in setup.rule_sets),
        top_score=max(row.score + row.margin for table in outcome.tables.values() for row in table) or 1,
        duels=None if setup.format == "melee" else _duels(tournament, results, outcome),
        max_pairs_shown=MAX_PAIRS_SHOWN,
        levels_drawn=LEVELS_DRAWN,
    )
    return page.encode(errors="replace")


def _duels(tournament: Tournament, results: Results, outcome: Outcome) -> dict[str, object]:
    """The head-to-head table in order of rank, for the page's script."""
    index_of = {entry.entrant: index for index, entry in enumerate(tournament.entries)}
    order = np.array([index_of[row.entrant] for row in outcome.overall])
    scores = np.array([row[order].round().astype("<u2") for row in head_to_head(tournament, results)])[order]
    return {
        "entrants": [row.entrant for row in outcome.overall],
        "top": tournament.setup.top_duel_score,
        "scores": base64.b64encode(scores.tobytes()).decode(),
    }
