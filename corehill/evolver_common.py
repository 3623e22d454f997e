"""What `corehill evolver` shares with the server that runs it as a child."""

from typing import TYPE_CHECKING

import click

import mars

if TYPE_CHECKING:
    from hill.settings import Settings

SHUTDOWN_SECONDS = 3  # how long the child may take to save once the server is gone


def check_world(settings: "Settings") -> None:
    """Refuse an unknown preset. The imports load numba, so they wait until a world is asked for."""
    if settings.evolver_world:
        from evolver.world.hosted import HostedWorld
        from evolver.world.plan import make_plan
        from evolver.world.settings import WorldError

        try:
            make_plan(settings.evolver_world, HostedWorld.key)
        except WorldError as error:
            raise click.ClickException(mars.printable(f"The evolver's world: {error}")) from None
