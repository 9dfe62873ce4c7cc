"""Where a request carries its credential."""

import re
from dataclasses import dataclass

_SECRET_FIELD = re.compile(
    r"(pass(word|wd|phrase)|secret|credentials?|jwt|authorization"
    r"|(api|access|secret|private|subscription)key"
    r"|(^|api|access|auth|bearer|id|refresh|session|security|csrf|xsrf)token)$"
)
_SECRET_PARAMETER = re.compile(r"auth(?!or)|authoriz|cookie|secret|(key|token|signature|^sig)$")
_HARMLESS_PARAMETER = re.compile(
    r"authenticate|authority|(idempotency|sort|start|partition)key|(page|next|continuation)token"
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
    return bool(_SECRET_FIELD.search(_letters(name)))


def is_secret_parameter(name: str) -> bool:
    """The same for a header or a query parameter, where more names are suspect."""
    letters = _letters(name)
    is_suspect = _SECRET_PARAMETER.search(letters) and not _HARMLESS_PARAMETER.search(letters)
    return bool(is_suspect) or is_secret_field(name)


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())
