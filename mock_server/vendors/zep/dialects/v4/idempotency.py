"""Answers a retried write with the reply that its first try got."""

import json
from collections.abc import Callable
from functools import wraps

from memock.mock_server.vendor_api import Call, JsonObject
from memock.mock_server.vendors.zep.errors import KeyReused
from memock.mock_server.vendors.zep.records import Receipt


def idempotent(write: Callable[[Call], JsonObject]) -> Callable[[Call], JsonObject]:
    """A refused write leaves no receipt, so its key can be used again."""

    @wraps(write)
    def once(call: Call) -> JsonObject:
        if not (key := call.parameters["Idempotency-Key"]):
            return write(call)
        body = json.dumps(call.body, sort_keys=True)
        digest = call.seed.uuid(call.operation.id, dict(call.parameters), body)
        receipt = call.db.find(Receipt, key=key)
        if not receipt:
            receipt = call.db.insert(Receipt(key=key, request_digest=digest, reply=write(call)))
        if receipt.request_digest != digest:
            raise KeyReused("this Idempotency-Key was used for another request; send a new one")
        return receipt.reply

    return once
