"""The lesson, and the playground where any two warriors fight."""

from functools import cache
from importlib.resources import files

from flask import Blueprint, render_template, request
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

import mars
from hill.accounts.ownership import find_warrior, source_for
from hill.koth.hills import find_hill, list_hills
from hill.reports.challenges import Summary
from hill.rules.verdict import SHARE_NOTE
from hill.web.api.matchups import MAX_WARRIORS
from hill.web.context import current_database
from hill.web.login import browser_identity
from mars.rules import NAMED_RULES

blueprint = Blueprint("learn", __name__)

MARKDOWN = MarkdownIt("js-default")  # with tables, and without raw HTML
LESSON_RULES = "94nop"
LESSON_MATCH = {
    "rules": LESSON_RULES,
    "rounds": 100,
    "position": 4000,
}  # as in the lesson's command and table
OPPONENTS = {
    "Duck": [""],
    "Imp": ["Duck"],
    "Stone": ["Duck"],
    "Scanner": ["Stone", "Duck"],
    "Paper": ["Stone"],
}
"""For each example, the fights that its text describes. Without a name it runs alone."""
SIDES = {"first": "Paper", "second": "Stone"}


@blueprint.get("/learn")
def lesson() -> str:
    parts: list[tuple[Markup, str | None]] = []
    pending: list[Token] = []
    for token in _lesson_tokens():
        pending.append(token)
        if token.info == "redcode" or token is _lesson_tokens()[-1]:
            text = Markup(MARKDOWN.renderer.render(pending, MARKDOWN.options, {}))
            parts.append((text, _name_of(token) if token.info == "redcode" else None))
            pending = []
    return render_template("learn/lesson.html", parts=parts, opponents=OPPONENTS, match=LESSON_MATCH)


@blueprint.get("/playground")
def playground() -> str:
    """`first` and `second` are each a warrior's id or the name of one of the lesson's examples.

    `hill` or a classic name in `rules` chooses the rules. `rounds` and `position` fill in their fields.
    """
    database, sources, key = current_database(), {}, request.args.get("hill")
    for side in SIDES:
        if (warrior_id := request.args.get(side, type=int)) is not None:
            with database.read() as session:
                warrior = find_warrior(session, warrior_id, browser_identity())
            sources[side], key = source_for(database, browser_identity(), warrior) or "", warrior.hill.key
    with database.read() as session:
        hills = list_hills(session)
        hill = find_hill(session, key) if key else None
    classic = request.args.get("rules", "")
    if hill is None and classic not in NAMED_RULES:
        hill, classic = next((each for each in hills if _suits_lesson(each.terms.rules)), None), LESSON_RULES
    if _suits_lesson(hill.terms.rules if hill else NAMED_RULES[classic]):
        examples = {side: _examples().get(request.args.get(side, name), "") for side, name in SIDES.items()}
        sources = examples | sources
    return render_template(
        "learn/playground.html",
        hills=hills,
        classics=NAMED_RULES,
        rules_query={"hill": hill.key} if hill else {"rules": classic},
        sources=sources,
        rounds=request.args.get("rounds", type=int),
        position=request.args.get("position", type=int),
        max_warriors=MAX_WARRIORS,
    )


@blueprint.app_template_test("held_to_share")
def is_held_to_share(step: Summary) -> bool:
    """Whether the fair share decided a challenge. What a player should try next depends on that."""
    return SHARE_NOTE in (step.note or "").lower()


def _suits_lesson(rules: mars.Rules) -> bool:
    return rules.core_size == NAMED_RULES[LESSON_RULES].core_size and rules.dialect != "88"


@cache
def _lesson_tokens() -> list[Token]:
    return MARKDOWN.parse(files("hill.web").joinpath("lesson.md").read_text(encoding="utf-8"))


@cache
def _examples() -> dict[str, str]:
    return {_name_of(token): token.content for token in _lesson_tokens() if token.info == "redcode"}


def _name_of(example: Token) -> str:
    return mars.assemble(example.content, NAMED_RULES[LESSON_RULES]).name
