"""Kubernetes' label selectors: what one selects, and how it is written."""

from collections.abc import Mapping
from typing import Any

from mergeops.core.resources import dig

OPERATORS = {
    "In": "{key} in ({values})",
    "NotIn": "{key} notin ({values})",
    "Exists": "{key}",
    "DoesNotExist": "!{key}",
}


def _requirements(selector: dict[str, Any]) -> list[dict[str, Any]]:
    exact = [
        {"key": key, "operator": "In", "values": [value]} for key, value in (dig(selector, "matchLabels") or {}).items()
    ]
    return exact + (dig(selector, "matchExpressions") or [])


def _meets(requirement: dict[str, Any], labels: Mapping[str, str]) -> bool:
    value, values = labels.get(requirement["key"]), requirement.get("values") or []
    match requirement["operator"]:
        case "In" | "NotIn" as operator:
            return (value in values) == bool(operator == "In")
        case "Gt" | "Lt" as operator:
            return bool(
                value and value.isdigit() and (int(value) - int(values[0])) * (1 if operator == "Gt" else -1) > 0
            )
        case operator:
            return (value is not None) == bool(operator == "Exists")


def selects(selector: dict[str, Any], labels: Mapping[str, str]) -> bool:
    return all(_meets(each, labels) for each in _requirements(selector))


def selector_text(selector: dict[str, Any]) -> str:
    """As the API and kubectl take it."""

    def text(key: str, operator: str, values: list[str] | None = None) -> str:
        if operator == "In" and values and len(values) == 1:
            return f"{key}={values[0]}"
        return OPERATORS.get(operator, f"{{key}} {operator} {{values}}").format(key=key, values=",".join(values or ()))

    return ",".join(text(**each) for each in _requirements(selector))
