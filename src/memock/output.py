"""Prints to a reader who may have gone."""

import sys
from contextlib import suppress

import click


def say(line: str, *, err: bool = False) -> bool:
    """False if the reader has gone, which must not stop a request, a clean-up or a report."""
    stream = sys.stderr if err else sys.stdout
    try:
        if not stream.closed:
            click.echo(line, err=err)
    except OSError:
        # Closed, it is not flushed again at exit, which would change the exit code.
        with suppress(OSError):
            stream.close()
    return not stream.closed
