"""The `corehill` command. Each module in corehill.commands is one subcommand."""

import ast
import importlib
import pkgutil
from importlib.resources import files

import click

from corehill import commands


class LazyGroup(click.Group):
    """Import a subcommand only when it is run, so that each loads only its own libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List each command with its module's opening line, which is read without importing the module."""
        rows = []
        for name in self.list_commands(ctx):
            source = ast.parse(files(commands).joinpath(f"{name}.py").read_bytes())
            rows.append((name, (ast.get_docstring(source) or "").partition("\n")[0].partition(": ")[2]))
        with formatter.section("Commands"):
            formatter.write_dl(rows)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="corehill")
def main() -> None:
    """A Core War King-of-the-Hill server."""
