"""Answers a retried write with the reply that its first try got.

The contract says which operations take an Idempotency-Key.
"""

import json
from typing import Any

from memock.mock_server.vendor_api import Call, Handler
from memock.mock_server.vendors.zep.errors import KeyReused
from memock.mock_server.vendors.zep.records import Receipt


def idempotent(handler: Handler) -> Handler:
    """A refused write leaves no receipt, so its key can be used again."""

    def once(call: Call) -> Any:
        key = call.parameters.get("Idempotency-Key")
        # Searches and lists are POSTs and take the header too, but their replies are not kept.
        if not key or call.operation.effect == "read":
            return handler(call)
        body = json.dumps(call.body, sort_keys=True)
        digest = call.seed.uuid(call.operation.id, dict(call.parameters), body)
        receipt = call.db.find(Receipt, key=key)
        if not receipt:
            receipt = call.db.insert(Receipt(key=key, request_digest=digest, reply=handler(call)))
        if receipt.request_digest != digest:
            raise KeyReused("this Idempotency-Key was used for another request; send a new one")
        return receipt.reply

    return once
