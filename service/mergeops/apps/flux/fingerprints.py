"""Digests of what goes into the unseen part of a rendering."""

import hashlib
import json


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()
