"""What `corehill evolver` shares with the server that runs it as a child."""

from typing import TYPE_CHECKING

import click

import mars

if TYPE_CHECKING:
    from hill.settings import Settings

FAREWELL_SECONDS = 3  # to save, once the server is gone


def check_world(settings: "Settings") -> None:
    if settings.evolver_world:
        from evolver.world.hosted import HostedWorld
        from evolver.world.plan import make_plan
        from evolver.world.settings import WorldError

        try:
            make_plan(settings.evolver_world, HostedWorld.key)
        except WorldError as error:
            raise click.ClickException(mars.printable(f"The evolver's world: {error}")) from None
