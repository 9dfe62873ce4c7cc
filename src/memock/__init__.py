"""A local mock and contract checks for hosted agent-memory APIs.

The public surface is the `memock` command, the HTTP routes, the formats of its files and the
pytest options. Every module below this one is internal.
"""

__all__: list[str] = []
