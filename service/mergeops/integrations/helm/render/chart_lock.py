"""Reads a chart's `Chart.lock`, which fixes the versions that `helm dependency build` fetches."""

import hashlib
import json
from typing import Any

from mergeops.apps.chart_reference import RemoteChart
from mergeops.apps.source_lines import as_written
from mergeops.core.resources import dig, items_at

# In the order in which Helm writes them.
DEPENDENCY_FIELDS = ("name", "version", "repository", "condition", "tags", "enabled", "import-values", "alias")
ALWAYS_WRITTEN = ("name", "repository")
GO_ESCAPES = str.maketrans({"<": "\\u003c", ">": "\\u003e", "&": "\\u0026"})


def is_in_step(declared: list[Any], lock: dict[str, Any]) -> bool:
    """Whether the lock was made from these dependencies. Helm refuses to build with one that was not."""
    locked = [each for _, each in items_at(lock, "dependencies")]
    if len(locked) != len(declared):
        return False
    # The digest covers the address that an alias such as `@stable` had where the lock was made.
    resolved = [
        {**each, "repository": dig(its_lock, "repository")} if _names_an_alias(each) else each
        for each, its_lock in zip(declared, locked, strict=True)
    ]
    wanted, fixed = ([_as_helm_writes(each) for each in part] for part in (resolved, locked))
    # The second is how Helm 2 made it.
    return lock.get("digest") in (_digest([wanted, fixed]), _digest({"dependencies": wanted}))


def charts_to_fetch(declared: list[Any], lock: dict[str, Any]) -> list[RemoteChart]:
    """One for each dependency. The lock has the version that a range came to, and the address behind an alias."""
    charts = []
    for position, dependency in enumerate(declared):
        locked = dig(lock, "dependencies", position)
        fields = (dig(locked, key) or dig(dependency, key) for key in ("repository", "name", "version"))
        charts.append(RemoteChart(*(str(each or "") for each in fields)))
    return charts


def _names_an_alias(dependency: Any) -> bool:
    return str(dig(dependency, "repository")).startswith(("@", "alias:"))


def _as_helm_writes(dependency: Any) -> dict[str, Any]:
    written: dict[str, Any] = {}
    for key in DEPENDENCY_FIELDS:
        value = dig(dependency, key)
        if isinstance(value, list) and value:
            written[key] = [dict(sorted(each.items())) if isinstance(each, dict) else each for each in value]
        elif value or key in ALWAYS_WRITTEN:
            written[key] = value if key == "enabled" else as_written(value or "")
    return written


def _digest(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False).translate(GO_ESCAPES)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
