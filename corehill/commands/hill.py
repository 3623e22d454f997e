"""`corehill hill`: Create, fill, change and moderate hills.

These commands work on the database, with or without a running server.
"""

from pathlib import Path
from typing import Any

import click

from corehill.confirming import confirmed, yes_option
from corehill.finishing_challenges import finish_challenges
from corehill.hill_options import apply_options, hill_options
from corehill.importing import import_files, tell_who_left
from corehill.moving_commands import COMMANDS
from corehill.options import data_option, open_database
from corehill.rules_option import RULES_HELP, read_rules
from hill.errors import Agreement
from hill.koth.admin import TermsOutcome, change_details, change_terms, erase_texts, remove_warrior
from hill.koth.hills import create_hill, find_hill, list_hills, lock_hill
from hill.rules.chosen_rules import ChosenRules
from hill.storage.models import Challenge
from mars import printable


@click.group("hill", commands=COMMANDS)
def command() -> None:
    """Create, fill and moderate hills."""


@command.command()
@click.argument("key")
@click.option("--rules", required=True, metavar="VALUE", help=RULES_HELP)
@hill_options
@data_option
def create(key: str, rules: str, data: Path | None, **options: Any) -> None:
    """Make an empty hill."""
    chosen = read_rules(rules)
    with open_database(data=data) as database, database.write() as session:
        terms, details = apply_options(chosen.new_terms(), options)
        hill = create_hill(session, key, terms, **details)
    click.echo(f"Created {hill.key}: {terms.size or 'unlimited'} places, {terms.rounds} rounds a match.")
    click.echo(ChosenRules.of_terms(terms, hill.key).summary())


@command.command("import")
@click.argument("key")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--manifest",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV or .xlsx with file and any of age, sent, author and owner, or a hill's text table.",
)
@click.option("--publish", is_flag=True, help="Show their source to everyone, the evolver included.")
@yes_option
@data_option
def import_(
    key: str, files: tuple[Path, ...], manifest: Path | None, publish: bool, yes: bool, data: Path | None
) -> None:
    """Rank files, folders or zips of warriors on a hill, in one step."""
    with open_database(data=data) as database:
        if not import_files(database, key, files, manifest, publish, yes):
            raise SystemExit(1)


@command.command("list")
@data_option
def list_(data: Path | None) -> None:
    """List the hills."""
    with open_database(data=data, create=False) as database, database.read() as session:
        for hill in list_hills(session, archived_too=True):
            places = f"{hill.population} of {hill.terms.size or 'unlimited'}"
            state = " (archived)" if hill.is_archived else " (paused)" * hill.is_paused
            click.echo(printable(f"{hill.key:12} {places:18} {hill.title}{state}"))


@command.command()
@click.argument("key")
@click.option("--rules", metavar="VALUE", help=RULES_HELP)
@hill_options
@yes_option
@data_option
def change(key: str, rules: str | None, yes: bool, data: Path | None, **options: Any) -> None:
    """Change a hill. If its matches change, its warriors challenge it afresh, and ages start again."""
    chosen = read_rules(rules) if rules else None
    with open_database(data=data, create=False) as database:

        def save(agreed: Agreement) -> TermsOutcome:
            with database.write() as session:
                hill = lock_hill(session, find_hill(session, key).id)
                terms, details = apply_options(
                    chosen.applied_to(hill.terms) if chosen else hill.terms, options
                )
                change_details(session, hill.id, **details)
                return change_terms(session, hill.id, terms, agreed)

        outcome = confirmed(save, yes)
        for warrior in outcome.dropped:
            click.echo(f"Dropped {warrior.name!r}: under the new rules it does not assemble, or is a twin.")
        tell_who_left(database, finish_challenges(database, outcome.challenges))
        with database.read() as session:
            changed = find_hill(session, key)
    click.echo(f"Changed {changed.key}.")
    click.echo(ChosenRules.of_terms(changed.terms, changed.key).summary())


@command.command()
@click.argument("key")
@data_option
def pause(key: str, data: Path | None) -> None:
    """Take no new warriors. Those already accepted are still ranked."""
    _set_paused(key, data, True)


@command.command()
@click.argument("key")
@data_option
def resume(key: str, data: Path | None) -> None:
    """Take warriors again."""
    _set_paused(key, data, False)


@command.command()
@click.argument("warrior_id", type=int)
@yes_option
@data_option
def remove(warrior_id: int, yes: bool, data: Path | None) -> None:
    """Take a warrior off its hill."""
    with open_database(data=data, create=False) as database:

        def queue_removal(agreed: Agreement) -> Challenge:
            with database.write() as session:
                return remove_warrior(session, warrior_id, agreed)

        (removal,) = finish_challenges(database, [confirmed(queue_removal, yes)])
        if removal.error:
            raise click.ClickException(removal.error)
        tell_who_left(database, [removal])
    click.echo(f"Removed warrior {warrior_id}.")


@command.command()
@click.argument("warrior_id", type=int)
@yes_option
@data_option
def erase(warrior_id: int, yes: bool, data: Path | None) -> None:
    """Take a warrior's name, author, strategy and source off every page. Its results stay."""
    with open_database(data=data, create=False) as database:

        def save(agreed: Agreement) -> None:
            with database.write() as session:
                erase_texts(session, warrior_id, agreed)

        confirmed(save, yes)
    click.echo(f"Erased the texts of warrior {warrior_id}.")


def _set_paused(key: str, data: Path | None, is_paused: bool) -> None:
    with open_database(data=data, create=False) as database, database.write() as session:
        hill = change_details(session, find_hill(session, key).id, is_paused=is_paused)
    click.echo(f"{'Paused' if is_paused else 'Resumed'} {hill.key}.")
