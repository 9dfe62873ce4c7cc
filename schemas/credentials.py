"""Where a request carries its credential."""

import re
from dataclasses import dataclass
from functools import lru_cache

_SECRET_FIELD = re.compile(
    r"(pass(word|wd|phrase)|secret|credentials?|jwt|authorization|token"
    r"|(api|access|auth|secret|private|subscription)key)(v?[0-9]+)?$"
)
_SECRET_PARAMETER = re.compile(
    r"auth(?!or)|authoriz|cookie|secret|(key|signature|^sig)(v?[0-9]+)?$"
)
_HARMLESS = re.compile(
    r"authenticate|authority|(idempotency|sort|start|partition)key"
    r"|(page|next|continuation|cursor|sync)token"
)


@dataclass(frozen=True)
class AuthScheme:
    location: str
    """`header`, `query` or `cookie`."""
    name: str
    word: str
    """What stands before the credential, such as `Bearer`. It may be empty."""
    variable: str | None
    """The environment variable that holds a user's credential."""

    @property
    def header(self) -> str | None:
        return {"header": self.name, "cookie": "Cookie"}.get(self.location)

    def text(self, credential: str) -> str:
        """The value of `header`, or else of the query parameter."""
        if self.location == "cookie":
            return f"{self.name}={credential}"
        return f"{self.word} {credential}".lstrip()

    def credential_in(self, text: str) -> str:
        """Empty if the text is not in this scheme."""
        if not self.word:
            return text.strip()
        word, _, credential = text.partition(" ")
        return credential.strip() if word.lower() == self.word.lower() else ""


def is_secret_field(name: str) -> bool:
    """Whether a body's field holds a credential, to judge by its name."""
    return _suggests(_SECRET_FIELD, name)


def is_secret_parameter(name: str) -> bool:
    """The same for a header or a query parameter, where more names are suspect."""
    return _suggests(_SECRET_PARAMETER, name) or is_secret_field(name)


@lru_cache(maxsize=4096)
def _suggests(pattern: re.Pattern[str], name: str) -> bool:
    bare = re.sub("[^a-z0-9]", "", name.lower())
    return bool(pattern.search(bare)) and not _HARMLESS.search(bare)
