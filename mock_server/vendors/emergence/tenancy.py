"""Who is calling: the organisation, the project and the person."""

import base64
import re
from dataclasses import dataclass
from typing import Any

from memock.mock_server.vendor_api import Call, parse_json
from memock.mock_server.vendors.emergence.records import DEFAULT_PROJECT


@dataclass(frozen=True)
class Caller:
    organization_id: str
    project_id: str
    user_id: str

    @property
    def owner(self) -> dict[str, Any]:
        return {"organization_id": self.organization_id, "project_id": self.project_id}


def caller_of(call: Call) -> Caller:
    claims = _claims(call.credential)
    realm = re.search(r"/realms/([^/]+)", claims.get("iss", ""))
    return Caller(
        claims.get("org_id")
        or call.parameters["X-Org-Id"]
        or (realm[1] if realm else call.seed.uuid("emergence organisation")),
        call.parameters["X-Project-ID"] or DEFAULT_PROJECT,
        claims.get("sub") or call.seed.uuid("emergence user"),
    )


def _claims(token: str) -> dict[str, str]:
    """Any text is a token here, so no signature is checked, and what is no JWT has no claims."""
    try:
        _, payload, _ = token.split(".")
        claims = parse_json(base64.urlsafe_b64decode(payload + "=="))
    except ValueError:
        return {}
    named = claims.items() if isinstance(claims, dict) else ()
    return {name: str(value) for name, value in named if isinstance(value, str | int)}
