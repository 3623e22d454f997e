"""Ask at the terminal before a command destroys something. Start at confirmed()."""

from collections.abc import Callable
from typing import TypeVar

import click

from hill.errors import Agreement, UnconfirmedError
from mars import printable

Result = TypeVar("Result")

yes_option = click.option("--yes", is_flag=True, help="Go on without asking, whatever is lost.")


def confirmed(action: Callable[[Agreement], Result], yes: bool) -> Result:
    """Run an action that calls require_agreement(). It holds no lock while the question waits."""
    agreed: Agreement = yes
    while True:
        try:
            return action(agreed)
        except UnconfirmedError as error:
            click.echo(printable("\n".join(error.losses)), err=True)
            try:
                click.confirm("Go on?", abort=True, err=True)
            except click.Abort:
                raise click.ClickException("Nothing was changed. To go on unasked, add --yes.") from None
            agreed = error.agreement
