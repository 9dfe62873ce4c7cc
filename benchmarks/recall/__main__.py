"""`python benchmarks/recall [LOCOMO.json]` measures how well memock recalls what it was told."""

import argparse
import sys
from pathlib import Path

# So that the parts are imported as `recall.…`, as they are in tests.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from recall import chat, locomo, tables

from memock import Memock

parser = argparse.ArgumentParser(prog="python benchmarks/recall", description=__doc__)
parser.add_argument(
    "file", nargs="?", type=Path, metavar="LOCOMO.json", help="a file like LoCoMo's locomo10.json"
)
parser.add_argument(
    "--chats", type=Path, default=chat.FOLDER, metavar="DIR", help="score these chats instead"
)
parser.add_argument("--embedding-model", metavar="NAME", help="measure again with this model")
args = parser.parse_args()

try:
    conversations = locomo.read(args.file) if args.file else []
    chats = chat.read_all(args.chats)
    mocks = {"memock": Memock()}
    if name := args.embedding_model:
        mocks[f"memock with {name}"] = Memock(embedding_model=name)
except ValueError as error:
    sys.exit(str(error))

if conversations:
    print(*tables.of_locomo(conversations, mocks), "", sep="\n", flush=True)
print(*tables.of_chats(chats, mocks), sep="\n")
