"""The `memock` command. A command's module is imported when it runs, so none pays for another's."""

import gc
from importlib import import_module
from typing import Any

import click

from memock.commands.errors import plain_errors

_COMMANDS = ["check", "proxy", "run", "serve", "validate"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return vars(import_module(f"memock.commands.{cmd_name}")).get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        # At Python's own threshold, a tenth of the launch is spent on garbage among imports.
        gc.set_threshold(10_000)
        with plain_errors():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="memock")
def main() -> None:
    """A local mock and contract checks for hosted agent-memory APIs."""
