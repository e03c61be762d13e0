"""A field that answers a question, and the walk through a resource that finds the candidates."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.answers.deployed import Deployed
from mergeops.apps.edit.images import Image
from mergeops.apps.fields import Selector, Steps, merge_key, path_in, spell, value_at
from mergeops.apps.render.unstable import GENERATED
from mergeops.apps.shown_change import shown_in_place
from mergeops.apps.source_lines import as_written
from mergeops.core.caching import cached_property
from mergeops.core.resources import FieldPath, Resource, Unknown, dig, leaves
from mergeops.kube.pod_specs import CONTAINER_LISTS, containers
from mergeops.secrets.redactor import Redactor

PLACEHOLDER = re.compile(r"\$\{(\w+)")


@dataclass(frozen=True, eq=False)
class Field:
    app: Deployed
    resource: Resource
    steps: Steps
    what: str
    """Such as `memory limit` or `LOG_LEVEL`."""
    where: str
    """The workload, container or resource, by a name that is the same in each environment."""
    read: Callable[[Any], Any] = lambda value: value
    """Gives the answer from what stands there, such as the tag from an image."""
    is_version: bool = False
    note: str | None = None

    @cached_property
    def value(self) -> Any:
        """With any secret in it."""
        return self.read(value_at(self.resource.body, self.steps))

    @cached_property
    def shown(self) -> Any:
        return self.shown_from(self.resource, self.app.redactor)

    def shown_from(self, resource: Resource, redactor: Redactor) -> Any:
        """The value, without secrets, in this resource or in its live object."""
        written = value_at(resource.body, self.steps)
        return self.read(shown_in_place(resource, self.steps, written, redactor))

    @property
    def is_known(self) -> bool:
        return is_known(self.value, self.app)

    @property
    def path(self) -> str:
        return self.app.redactor.text(spell(self.steps))

    @property
    def indexes(self) -> FieldPath:
        return path_in(self.resource.body, self.steps)

    @property
    def text(self) -> str:
        """What to look for in the files. Of a list or a text of several lines, that is the start."""
        source = value_at(self.resource.body, self.steps) if self.steps[-1] == "valueFrom" else self.value
        first = next((each for _, each in leaves(source)), "")
        if isinstance(first, str) and self.what == "image":
            first = Image.parse(first).version or first
        if isinstance(first, str) and self.is_version:
            first = first.partition("@")[0] or first.rpartition(":")[2]  # A tag and a digest may have a line each.
        return as_written(first).strip().partition("\n")[0]

    def value_in(self, other: Deployed) -> Any:
        """What stands at the same position in another rendering, where an item may have another name."""
        same = other.counterpart(self.resource)
        return same and self.read(dig(same.body, *self.indexes))


def is_known(value: Any, app: Deployed) -> bool:
    """False if it is left to Terraform's run, made up at each rendering, or has a variable that git does not hold."""
    parts = [each for _, each in leaves(value)]
    names = {name for each in parts if isinstance(each, str) for name in PLACEHOLDER.findall(each)}
    return not (
        any(isinstance(each, Unknown) or GENERATED in str(each) for each in parts)
        or any(name in gap.reason for name in names for gap in app.rendered.gaps)
    )


def fields_in(value: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    """Each scalar, list of scalars, empty collection and `valueFrom`, with its steps."""
    if isinstance(value, dict) and value and steps[-1:] != ("valueFrom",):
        for key, member in value.items():
            yield from fields_in(member, (*steps, key))
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        key = merge_key(steps[-1] if steps else "", value)
        for index, item in enumerate(value):
            yield from fields_in(item, (*steps, Selector(key, item[key]) if key else index))
    elif value is not None:
        yield steps, value


def keys_of(steps: Steps) -> str:
    """The keys alone, parted by dots: `spec.containers.image`."""
    return ".".join(step for step in steps if isinstance(step, str))


def variable_name(resource: Resource, steps: Steps) -> str | None:
    """The name of the list item, such as an environment variable, whose value stands there."""
    if steps[-1:] in (("value",), ("valueFrom",)) and len(steps) > 1 and not isinstance(steps[-2], str):
        name = value_at(resource.body, (*steps[:-1], "name"))
        return name if type(name) is str else None
    return None


def workload_of(app: Deployed, resource: Resource, steps: Steps) -> str:
    """`web`, or `web/proxy` for one of several containers."""
    name = app.neutral(resource.name) or resource.name
    position = next((at for at, step in enumerate(steps[:-1]) if step in CONTAINER_LISTS), None)
    if position is None or len(list(containers(resource))) == 1:
        return name
    container = steps[position + 1]
    return f"{name}/{app.neutral(str(container.value if isinstance(container, Selector) else container))}"


def variable_field(app: Deployed, resource: Resource, steps: Steps, name: str) -> Field:
    """A variable that takes its value from one of the target's ConfigMaps is that ConfigMap's field."""
    where = workload_of(app, resource, steps)
    if steps[-1] == "value":
        return Field(app, resource, steps, name, where)
    wanted = value_at(resource.body, (*steps, "configMapKeyRef"))
    for each in app.objects:
        is_named = each.kind == "ConfigMap" and dig(each.body, "metadata", "name") == dig(wanted, "name")
        if is_named and dig(each.body, "data", key := str(dig(wanted, "key"))) is not None:
            return Field(app, each, ("data", key), name, where)
    return Field(app, resource, steps, name, where, _source_in_words)


def _source_in_words(source: Any) -> Any:
    for key, kind in (("secretKeyRef", "Secret"), ("configMapKeyRef", "ConfigMap")):
        if reference := dig(source, key):
            return f"from {kind} {dig(reference, 'name')}, key {dig(reference, 'key')}"
    return source
