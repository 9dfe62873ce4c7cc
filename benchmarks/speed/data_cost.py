"""What --data adds to a write. The folder lies in the working directory, so as to be on a disk."""

import tempfile
from collections.abc import Iterator

from figures import Figure
from servers import MEMOCK, MEMORY, Client, running

_WRITES = 300


def figures() -> Iterator[Figure]:
    kept, unkept = [], []
    with (
        tempfile.TemporaryDirectory(dir=".") as folder,
        running([*MEMOCK, "--data", folder]) as on_disk,
        running(MEMOCK) as in_memory,
    ):
        sides = (Client(on_disk.port), kept), (Client(in_memory.port), unkept)
        for number in range(_WRITES):
            body = {"messages": [{"role_type": "user", "content": f"I like Dish{number}."}]}
            for client, taken in sides:
                taken.append(client.seconds(MEMORY, body) * 1000)
    yield Figure("Write a message with `--data`", "ms", kept, "in memory", unkept)
