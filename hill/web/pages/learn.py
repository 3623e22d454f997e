"""The lesson, and the playground where any two warriors fight."""

from functools import cache
from importlib.resources import files

from flask import Blueprint, render_template, request
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

import mars
from hill.accounts.ownership import find_warrior, source_for
from hill.errors import NotFoundError
from hill.koth.hills import find_hill, list_hills
from hill.web.context import current_database
from hill.web.login import browser_identity

blueprint = Blueprint("learn", __name__)

MARKDOWN = MarkdownIt("js-default")  # with tables, and without raw HTML
LESSON_RULES = mars.Rules()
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
    return render_template("learn/lesson.html", parts=parts)


@blueprint.get("/playground")
def playground() -> str:
    """`first` and `second` are each a warrior's id or the name of one of the lesson's examples."""
    database, sources, key = current_database(), {}, request.args.get("hill")
    for side in SIDES:
        if (warrior_id := request.args.get(side, type=int)) is not None:
            with database.read() as session:
                warrior = find_warrior(session, warrior_id, browser_identity())
            sources[side], key = source_for(database, browser_identity(), warrior) or "", warrior.hill.key
    with database.read() as session:
        hills = list_hills(session)
        if not hills:
            raise NotFoundError("The playground borrows a hill's rules, and this server has no hill yet.")
        default = next((each for each in hills if _suits_lesson(each.terms.rules)), hills[0])
        hill = find_hill(session, key) if key else default
    if _suits_lesson(hill.terms.rules):
        sources = {
            side: _examples().get(request.args.get(side, name), "") for side, name in SIDES.items()
        } | sources
    return render_template("learn/playground.html", hill=hill, hills=hills, sources=sources)


def _suits_lesson(rules: mars.Rules) -> bool:
    return rules.core_size == LESSON_RULES.core_size and rules.dialect != "88"


@cache
def _lesson_tokens() -> list[Token]:
    return MARKDOWN.parse(files("hill.web").joinpath("lesson.md").read_text(encoding="utf-8"))


@cache
def _examples() -> dict[str, str]:
    return {_name_of(token): token.content for token in _lesson_tokens() if token.info == "redcode"}


def _name_of(example: Token) -> str:
    return mars.assemble(example.content, LESSON_RULES).name
