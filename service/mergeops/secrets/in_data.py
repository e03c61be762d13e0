"""Walks parsed data, such as a manifest or a chart's values, and gives each value its place."""

from base64 import b64decode
from collections.abc import Iterator, Mapping
from typing import Any

from mergeops.core.recent import Recent
from mergeops.secrets.fields import described
from mergeops.secrets.in_text import secrets_in_text
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.places import TOP, Place, Storage
from mergeops.secrets.signs import Secret

Path = tuple[str | int, ...]

# Most values stand in the same place on both sides of a change, and in every target that it reaches.
_judged = Recent[tuple[Secret, ...]](max_entries=32_768, max_size=16_000_000)


def as_text(value: object) -> str:
    """Empty for what cannot be a secret: a switch, a null or a collection."""
    return str(value).strip() if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def decoded(value: str) -> str:
    """Empty unless it is text in base64. Kubernetes allows line breaks in it."""
    try:
        return b64decode("".join(value.split()), validate=True).decode()
    except ValueError:
        return ""


def place_within(place: Place, holder: Any, step: Any) -> Place:
    """The place of a member of the mapping or list `holder`, which stands at `place`."""
    if isinstance(holder, Mapping):
        return place.member(str(step), lambda key: _plain(holder.get(key)))
    if not isinstance(step, int):
        return place.member(str(step))
    is_inside = isinstance(holder, list) and 0 < step < len(holder)
    is_flag = is_inside and str(holder[step]).startswith("--")
    return place.item(holder[step - 1] if is_inside and not is_flag else None)


def placed_values(data: Any, place: Place = TOP, path: Path = ()) -> Iterator[tuple[Path, Place, Any]]:
    """Every scalar, with its path and its place."""
    pending = [(path, place, data)]
    while pending:
        path, place, value = pending.pop()
        if isinstance(value, Mapping | list):
            steps = list(value) if isinstance(value, Mapping) else range(len(value))
            pending += (((*path, step), place_within(place, value, step), value[step]) for step in reversed(steps))
        else:
            yield path, place, value


def secrets_in_value(place: Place, value: object) -> tuple[Secret, ...]:
    """The secrets inside a scalar, then the scalar itself if it is one. What a Secret holds in base64 is decoded."""
    text = as_text(value)
    return _judged.get((place, text), lambda: _secrets_in(place, text), lambda _: sum(map(len, (text, *place.keys))))


def _secrets_in(place: Place, text: str) -> tuple[Secret, ...]:
    if place.storage is Storage.STORED and "data" in place.keys[-2:-1] and place.kind == "Secret":
        text = decoded(text).strip() or text
    found = secrets_in_text(text, place._replace(storage=Storage.NONE))
    if sign := secret_sign(place, text):
        found.append(Secret(0, len(text), text, sign, described(place.key)))
    return tuple(found)


def _plain(value: object) -> str:
    return str(value) if isinstance(value, str | bool) else ""
