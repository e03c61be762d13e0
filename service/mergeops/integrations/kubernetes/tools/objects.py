"""What the tools share in reading objects: finding one, picking a field, naming its place, and telling its age."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

from mergeops.apps.edit.text.file_value import parse_key
from mergeops.apps.fields import Selector, Steps
from mergeops.contracts.output import Output
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import OutOfScopeError, Reader
from mergeops.kube.discovery import OBJECT_NAME, UnknownKindError
from mergeops.kube.kinds import BUILT_IN, Kind
from mergeops.kube.objects import Object, moment, name_of, namespace_of

MAX_SUGGESTED = 10
RECENT = timedelta(hours=1)
BUILT_IN_KINDS = frozenset((kind.api_version, kind.name) for kind in BUILT_IN)


def built_in_name(body: Object) -> str:
    """Its kind, or nothing for a custom one: Knative's `Service` is not Kubernetes'."""
    return str(body["kind"]) if (body["apiVersion"], body["kind"]) in BUILT_IN_KINDS else ""


def label_of(body: Object) -> str:
    return f"{body['kind']}/{name_of(body)}" + (f" in {namespace}" if (namespace := namespace_of(body)) else "")


def place(reader: Reader, namespace: str | None) -> str:
    return namespace or ("all namespaces" if reader.sees_all_namespaces else "the namespaces in scope")


def elapsed(timestamp: str | datetime) -> timedelta:
    return datetime.now(UTC) - (moment(timestamp) if isinstance(timestamp, str) else timestamp)


def age(timestamp: str | datetime | None) -> str:
    if not timestamp:
        return ""
    seconds = max(0, int(elapsed(timestamp).total_seconds()))
    unit, size = next((each for each in (("d", 86400), ("h", 3600), ("m", 60)) if seconds >= 2 * each[1]), ("s", 1))
    return f"{seconds // size}{unit}"


def find(reader: Reader, kind: Kind, name: str, namespace: str | None, output: Output) -> Object | None:
    """That an object is absent is evidence too."""
    if not (found := look_up(reader, kind, name, namespace)):
        note_absence(reader, kind, name, namespace, output)
    return found


def look_up(reader: Reader, kind: Kind, name: str, namespace: str | None) -> Object | None:
    """With no namespace, it looks in all that are in scope."""
    if namespace or not kind.namespaced:
        return reader.get_named(kind, name, namespace)
    # The name is about to stand in a selector.
    if not OBJECT_NAME.fullmatch(name):
        raise InputError(f"{name!r} is not the name of an object.")
    matching = list(islice(reader.list(kind, fields=f"metadata.name={name}"), MAX_SUGGESTED))
    if len(matching) > 1:
        choices = [str(namespace_of(each)) for each in matching]
        raise ChoiceNeededError(f"Several namespaces have a {kind.name}/{name}. Which do you mean?", choices)
    return next(iter(matching), None)


def note_absence(reader: Reader, kind: Kind, name: str, namespace: str | None, output: Output) -> None:
    where = f" in {place(reader, namespace)}" if kind.namespaced else ""
    names = ", ".join(islice(_names_like(reader, kind, name, namespace), MAX_SUGGESTED))
    text = "It does not exist." + (f" Similar names: {names}" if names else "")
    output.evidence("object", f"{reader.name}: {kind.name}/{name}{where}", text)


def _names_like(reader: Reader, kind: Kind, name: str, namespace: str | None) -> Iterator[str]:
    # An identity may have the right to get, and not to list.
    with suppress(ApiError):
        yield from (each for each in map(name_of, reader.list(kind, namespace, whole=False)) if name.lower() in each)


@contextmanager
def noting_refusal(notes: list[str], what: str) -> Iterator[None]:
    """One part of a report that may not be read does not cost the rest."""
    try:
        yield
    except (OutOfScopeError, UnknownKindError, ApiError) as error:
        notes.append(f"Not read: {what}. {error}")


def parse_path(text: str) -> Steps:
    """Also as kubectl's JSONPath has it: `{.spec.containers[*].image}`."""
    return parse_key(text.strip("{} ").removeprefix(".").replace("[*]", "").replace("[]", ""))


def pick(value: Any, steps: Steps) -> Any:
    """The field at these steps. A key applied to a list is applied to each of its items."""
    if not steps or value is None:
        return value
    step, rest = steps[0], steps[1:]
    if isinstance(step, Selector):
        items = value if isinstance(value, list) else []
        return pick(next((each for each in items if str(dig(each, step.key)) == step.value), None), rest)
    if isinstance(value, list) and isinstance(step, str):
        return [found for each in value if (found := pick(each, steps)) is not None] or None
    # A label's key may hold dots.
    if isinstance(value, dict) and (dotted := ".".join(map(str, steps))) in value:
        return value[dotted]
    return pick(dig(value, step), rest)
