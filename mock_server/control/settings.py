"""Reads what a control request says a workspace is to have."""

from pathlib import Path

from memock.mock_server.storage.clock import parse_clock
from memock.mock_server.storage.ingestion import Ingestion
from memock.mock_server.workspace.settings import FixtureSource, SentFile, Settings
from memock.mock_server.workspace.webhooks.receiver import Receiver, read_receiver
from memock.schemas.bundle import JsonObject


def read_settings(given: JsonObject, server: Settings) -> Settings:
    """`given` is valid by workspace.json."""
    try:
        clock = None if given.get("clock") is None else parse_clock(given["clock"])
    except ValueError as error:
        raise ValueError(f"clock: {error}") from None
    return Settings(
        seed=given["seed"],
        fixtures=tuple(map(read_fixture, given["fixtures"])),
        empty=True,
        generate=given["generate"],
        clock=clock,
        is_clock_fixed="clock" not in given,
        ingest=Ingestion.from_json(given["ingest"]) if "ingest" in given else None,
        extractor=server.extractor,
        ranker=server.ranker,
        rate_limit=given.get("rate_limit"),
        episode_quota=given.get("episode_quota"),
        webhook=read_allowed_receiver(given["webhook"], server) if "webhook" in given else None,
    )


def read_fixture(given: JsonObject) -> FixtureSource:
    """A caller with no YAML parser sends a file's name and text. The mock opens no file for it."""
    match given:
        case {"file": str(name), "text": str(text), **others} if not others:
            return SentFile(Path(name), text.encode())
    return given


def read_allowed_receiver(given: JsonObject, server: Settings) -> Receiver:
    """Whoever can reach the mock must not be able to aim it at another machine."""
    receiver = read_receiver(given["url"], given["secret"])
    named = [*server.allowed_hosts, server.webhook and server.webhook.host]
    if not (receiver.is_loopback or receiver.host in named):
        advice = "name its host with --webhook or --allow-host when you start memock"
        raise ValueError(f"the webhook's URL is not on loopback; {advice}")
    return receiver
