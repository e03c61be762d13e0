"""The fields of a rendered target that hold a replica count or an image, and which of them a request means."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_on_every_cluster
from mergeops.apps.edit.images import REPOSITORY_KEY, TAG_KEY, Image, key_in
from mergeops.apps.fields import Steps, spell, steps_to, value_at
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Target
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import FieldPath, Resource, dig, items_at, leaves
from mergeops.kube.pod_specs import containers, pod_spec_path
from mergeops.kube.rollouts import is_rollout, refers_to

MAIN_CONTAINERS = ("app", "main")
BY_HAND = "To name the key yourself, use `set KEY=VALUE in FILE`."

SCALABLE = frozenset(
    {"Deployment", "DeploymentConfig", "ReplicaSet", "ReplicationController", "Rollout", "StatefulSet"}
)
SHORT_LIVED = frozenset({"job", "cronjob", "scaledjob", "pod"})
REPLICAS_KEY = re.compile(r"replicas|replica_?count", re.IGNORECASE)
# Keys in a chart's values that group settings without naming a component.
GROUPING_KEYS = frozenset({"controllers", "deployment", "statefulset", "pod", "spec", "image", "main", "app"})
HELPER_LISTS = re.compile(r"(init|extra|additional|sidecar)\w*containers?|sidecars?", re.IGNORECASE)
# A component of such a name is the app itself, if the values have no other.
MAIN_ROLES = frozenset({"controller", "server"})
# An app's chart often wraps one that is named after its language. The only such component is the app itself.
RUNTIMES = frozenset({"dotnet", "golang", "java", "nodejs", "php", "python", "ruby"})


@dataclass(frozen=True)
class Slot:
    """One field of a rendered resource that holds a workload's replica count or a container's image."""

    resource: Resource
    steps: Steps
    workload: str
    container: str = ""
    is_helper: bool = False
    """An init container or a declared sidecar."""
    is_short_lived: bool = False
    obstacle: str | None = None
    """Why it cannot be set. It is still listed, so that a bystander is never chosen in its place."""

    @property
    def value(self) -> Any:
        return value_at(self.resource.body, self.steps)

    @property
    def image(self) -> Image:
        return Image.from_values(self.value)

    @property
    def is_rendered(self) -> bool:
        return self.resource.family != "values"

    @property
    def label(self) -> str:
        return f"{self.workload}/{self.container}" if self.container else self.workload

    def within(self, rendered: Rendered) -> "Slot | None":
        """The same field in another rendering."""
        same = rendered.counterpart(self.resource)
        return replace(self, resource=same) if same else None


@dataclass(frozen=True)
class EditSubject:
    """What a request names: `APP`, `WORKLOAD`, or a choice that was offered, such as `APP/WORKLOAD/CONTAINER`."""

    target: Target
    name: str
    parts: tuple[str, ...]

    @classmethod
    def find(
        cls, catalog: Catalog, spelled: str, place: str | None, container: str | None = None
    ) -> "list[EditSubject]":
        """Return one subject for each cluster that the place covers."""
        name, *parts = [*spelled.split("/"), *(container.split("/") if container else [])]
        return [cls(each, name.lower(), tuple(parts)) for each in find_on_every_cluster(catalog, name, place)]

    def likeliest(self, slots: Sequence[Slot], image: Image | None = None) -> list[Slot]:
        """More than one if nothing tells them apart."""
        if not slots:
            raise InputError(f"{self.target.label} has no workload that mergeops can see. {BY_HAND}")
        if not (found := self.named(slots)):
            raise self.question(slots, f"{self.target.label} has no {'/'.join(self.parts)}.")
        names = (self.name, self.target.app.lower())
        if image and image.repository:
            found = _preferring(found, lambda each: each.image.name == image.name)
            found = _preferring(found, lambda each: each.image.has_repository_of(image))
        found = _preferring(found, lambda each: each.workload.lower() == self.name)
        found = _preferring(found, lambda each: each.workload.lower() in names)
        found = _preferring(found, lambda each: not each.is_short_lived)
        found = _preferring(found, lambda each: not each.is_helper)
        found = _preferring(found, lambda each: each.container in names)
        if len({each.workload for each in found}) == 1:
            found = _preferring(found, lambda each: each.container == each.workload)
            found = _preferring(found, lambda each: bool(each.container) and each.image.name in names)
            found = _preferring(found, lambda each: each.container in MAIN_CONTAINERS)
        if len(found) == 1 and found[0].obstacle:
            others = self._choices(slots)
            raise InputError(
                f"{found[0].obstacle} {BY_HAND}" + (f" Or name one of: {'; '.join(others)}" if others else "")
            )
        return found

    def named(self, slots: Sequence[Slot]) -> list[Slot]:
        spelled = "/".join(self.parts)
        whole = [each for each in slots if spelled in ("", each.label, each.workload, _with_kind(each))]
        return whole or [each for each in slots if spelled == each.container]

    def question(self, slots: Sequence[Slot], reason: str = "") -> InputError:
        if not (choices := self._choices(slots)):
            return InputError(f"{slots[0].obstacle} {BY_HAND}")
        return ChoiceNeededError(f"{reason or f'{self.target.label} has several parts.'} Which do you mean?", choices)

    def _choices(self, slots: Sequence[Slot]) -> list[str]:
        settable = [each for each in slots if not each.obstacle]
        labels = [each.label for each in settable]
        told_apart = (_with_kind(each) if labels.count(each.label) > 1 else each.label for each in settable)
        return [f"{self.target.app}/{label}" for label in dict.fromkeys(told_apart)]


def _with_kind(slot: Slot) -> str:
    return f"{slot.resource.kind}/{slot.label}"


def _preferring(slots: Sequence[Slot], is_better: Callable[[Slot], bool]) -> list[Slot]:
    return list(filter(is_better, slots)) or list(slots)


def replica_slots(rendered: Rendered, app: str) -> list[Slot]:
    slots, rollouts = [], list(filter(is_rollout, rendered.resources))
    for each in rendered.resources:
        slot = Slot(each, ("spec", "replicas"), each.name, is_short_lived=each.kind.lower() in SHORT_LIVED)
        if each.family == "values":
            slots += _in_values(each, [*_replica_keys(each.body)], "replica count", _is_essential(rendered, each, app))
        elif any(refers_to(other, each) for other in rollouts):
            continue  # The Rollout has the count.
        elif each.kind in SCALABLE or (each.family == "kubernetes" and isinstance(slot.value, int)):
            slots.append(slot)
        elif pod_spec_path(each):
            slots.append(replace(slot, obstacle=f"{each.name} is a {each.kind}, which has no replica count."))
    return slots


def image_slots(rendered: Rendered, app: str) -> list[Slot]:
    slots = []
    for each in rendered.resources:
        if each.family == "values":
            slots += _in_values(each, [*_image_keys(each.body)], "image", _is_essential(rendered, each, app))
        elif each.family == "kubernetes" and isinstance(dig(each.body, "spec", "image"), str):
            # A custom resource that an operator runs. Flux's own name an image only to watch it.
            slots += [] if each.group.endswith("fluxcd.io") else [Slot(each, ("spec", "image"), each.name)]
        for path, container in containers(each):
            steps, name = steps_to(each.body, (*path, "image")), str(container.get("name"))
            slots.append(Slot(each, steps, each.name, name, path[-2] != "containers", each.kind.lower() in SHORT_LIVED))
    return slots


def _is_essential(rendered: Rendered, values: Resource, app: str) -> bool:
    """Whether a chart that was not rendered may hold the app itself, rather than something that it depends on."""
    is_dependency = any(gap.release == values.name and str(gap.path).endswith("Chart.yaml") for gap in rendered.gaps)
    return not is_dependency or values.name == app


def _replica_keys(values: dict[str, Any]) -> Iterator[FieldPath]:
    written = [path for path, _ in leaves(values) if path and REPLICAS_KEY.fullmatch(str(path[-1]))]
    yield from written
    # The library chart that declares workloads as `controllers.NAME.containers` always reads this key.
    for path, controller in items_at(values, "controllers"):
        if dig(controller, "containers") and (*path, "replicas") not in written:
            yield (*path, "replicas")


def _image_keys(data: Any, path: FieldPath = ()) -> Iterator[FieldPath]:
    is_named_image = str(path[-1:] and path[-1]).lower().endswith("image")
    if isinstance(data, dict):
        tag, repository = key_in(data, TAG_KEY), key_in(data, REPOSITORY_KEY)
        if (tag or repository) if is_named_image else tag and (repository or tag != "tag"):
            yield path
            return
    elif is_named_image and isinstance(data, str) and Image.parse(data).version:
        yield path
    for (step,), member in items_at(data):
        yield from _image_keys(member, (*path, step))


def _in_values(values: Resource, paths: Sequence[FieldPath], what: str, is_essential: bool) -> list[Slot]:
    """With no chart to render, the names of the keys are all that tells whose a value is."""
    components = {_component(path) for path in paths}
    runtimes = components & RUNTIMES if components.isdisjoint(("", values.name)) else set()
    slots = []
    for path in paths:
        component, is_controller = _component(path), path[:1] == ("controllers",)
        has_main_role = len(components) == 1 and (is_controller or component in MAIN_ROLES)
        is_main = component in ("", values.name) or has_main_role or runtimes == {component}
        kind = str(dig(values.body, *path[:2], "type") or "deployment") if is_controller else "deployment"
        has_no_replicas = what != "image" and kind not in ("deployment", "statefulset")
        slots.append(
            Slot(
                values,
                path,
                values.name if is_main else f"{values.name}-{component}",
                _container(values.body, path),
                is_helper=any(HELPER_LISTS.fullmatch(str(step)) for step in path),
                is_short_lived=kind in SHORT_LIVED,
                obstacle=f"{spell(path[:2])} is a {kind}, which has no replica count." if has_no_replicas else None,
            )
        )
    if is_essential and not any(each.workload == values.name and not each.is_helper for each in slots):
        obstacle = f"The chart of {values.name} was not rendered, and its values do not show which key is its {what}."
        slots.append(Slot(values, ("?",), values.name, obstacle=obstacle))
    return slots


def _component(path: FieldPath) -> str:
    names = []
    for step in map(str, path):
        if step == "containers" or HELPER_LISTS.fullmatch(step):
            break
        if step not in GROUPING_KEYS and not REPLICAS_KEY.fullmatch(step):
            names.append(step)
    return "-".join(names)


def _container(values: dict[str, Any], path: FieldPath) -> str:
    for at, step in enumerate(path[:-1], 1):
        if step == "containers" or HELPER_LISTS.fullmatch(str(step)):
            return str(dig(values, *path[: at + 1], "name") or path[at])
    return ""
