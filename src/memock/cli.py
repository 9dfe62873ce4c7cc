"""The `memock` command. A command's module is imported when it runs, so none pays for another's."""

import gc
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from memock.commands.errors import plain_errors

_COMMANDS = {
    "check": "Hold the deployment at URL, or a private mock, against the contracts.",
    "proxy": "Forward calls to UPSTREAM, and print where they break the contracts.",
    "run": (
        "Run COMMAND with its Python and Node clients redirected to a mock, and exit as it does."
    ),
    "serve": "Run the mock until it is interrupted.",
    "validate": "Hold HAR files, vcrpy cassettes or JSON bodies against the contracts.",
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            # Only recent releases of click suggest a command themselves.
            if (close := get_close_matches(cmd_name, _COMMANDS)) and not ctx.resilient_parsing:
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {close[0]!r}?")
            return None
        return vars(import_module(f"memock.commands.{cmd_name}")).get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        # At Python's own threshold, a tenth of the launch is spent on garbage among imports.
        gc.set_threshold(30_000)
        with plain_errors():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=[click.Command(name) for name in _COMMANDS],  # for click to list
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="memock")
def main() -> None:
    """A local mock and contract checks for hosted agent-memory APIs."""
