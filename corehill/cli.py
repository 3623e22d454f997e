"""The `corehill` command. Each module in corehill.commands is one subcommand."""

import importlib
import pkgutil

import click

from corehill import commands


class LazyGroup(click.Group):
    """Imports a subcommand only when it is named, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="corehill")
def main() -> None:
    """A Core War King-of-the-Hill server."""
