"""What a mock is started with."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    fixtures: tuple[Path, ...] = ()
    empty: bool = False
    generate: bool = False
    clock: datetime | None = None
    api_keys: tuple[str, ...] = field(default=(), repr=False)
