"""Checks the Authorization header. No hint repeats any part of it."""

import hmac
from collections.abc import Sequence

from memock.mock_server.refusals import NoCredential, Unauthorized
from memock.schemas.contract import Operation


def authenticate(operation: Operation, header: str, valid_keys: Sequence[str]) -> str:
    """Returns the credential."""
    credential = header.partition(" ")[2].strip()
    if not operation.auth or (operation.auth_is_optional and not valid_keys):
        return credential
    if not credential or not operation.takes_scheme_of(header):
        problem = "malformed credential" if header else "no credential"
        which = "one given to --api-key" if valid_keys else "any text"
        form = f"Authorization: {operation.auth[0].word} KEY"
        raise NoCredential(f"{problem}; send the header '{form}', where KEY is {which}")
    if valid_keys and not any(
        hmac.compare_digest(credential.encode(), key.encode()) for key in valid_keys
    ):
        raise Unauthorized("the credential is not one of those given to --api-key")
    return credential
