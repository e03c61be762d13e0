"""The releases that a loaded helmfile installs, with their templates inherited and their fields evaluated."""

import posixpath
from dataclasses import dataclass, replace
from typing import Any

from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.helmfile.state.files import Files
from mergeops.integrations.helmfile.state.loader import State
from mergeops.integrations.helmfile.state.merging import is_false, merge_fields
from mergeops.integrations.helmfile.templates.evaluator import each_of
from mergeops.integrations.helmfile.templates.stand_ins import STAND_IN

# Helmfile gives up on fields that refer to one another after this many rounds.
MAX_ROUNDS = 6
TEMPLATED_FIELDS = (
    "name",
    "chart",
    "namespace",
    "version",
    "labels",
    "installedTemplate",
    "valuesTemplate",
    "setTemplate",
)
FILE_LISTS = ("values", "secrets")


@dataclass(frozen=True)
class Release:
    state: State
    fields: dict[str, Any]
    files: Files
    """With a trail of its own, which starts from that of the state."""

    def text(self, key: str) -> str:
        return str(self.fields.get(key) or "").strip()

    @property
    def labels(self) -> dict[str, str]:
        own = {key: str(each or "") for key, each in (self.fields.get("labels") or {}).items()}
        chart = posixpath.basename(self.text("chart"))
        return own | {"name": self.text("name"), "namespace": self.text("namespace"), "chart": chart}

    @property
    def kube_context(self) -> str:
        return self.text("kubeContext") or self.state.environment.kube_context

    @property
    def template_data(self) -> dict[str, Any]:
        names = {"Name": "name", "Namespace": "namespace", "Chart": "chart", "ChartVersion": "version"}
        own = {name: self.text(key) for name, key in (*names.items(), ("KubeContext", "kubeContext"))}
        state = self.state.fields
        return self.state.environment.template_data(
            Release=own | {"Labels": self.labels},
            Namespace=state.get("namespace") or "",
            KubeContext=state.get("kubeContext") or "",
            Chart=state.get("chart") or "",
        )


def releases_of(state: State) -> list[Release]:
    """All of them, installed or not."""
    return each_of(state.fields.get("releases") or (), lambda written: _evaluated(state, written))


def is_installed(release: Release) -> bool:
    """A release whose switch only a variable decides counts as installed."""
    installed = release.fields.get("installedTemplate") or release.fields.get("installed")
    selectors = release.state.inclusion.selectors
    if is_false(installed) or (selectors and not any(_matches(each, release.labels) for each in selectors)):
        return False
    if not (condition := release.text("condition")):
        return True
    *parents, key = condition.split(".")
    holder = dig(release.state.environment.merged_values, *parents)
    if key != "enabled" or not isinstance(holder, dict):
        raise InputError(f"The condition {condition} must name a key `enabled`, in a mapping that the values have.")
    return holder.get(key) is True or bool(STAND_IN.search(str(holder.get(key))))


def _matches(selector: str, labels: dict[str, str]) -> bool:
    terms = (each.strip().partition("=") for each in selector.split(","))
    return all((labels.get(key.removesuffix("!")) == value) != key.endswith("!") for key, _, value in terms)


def _evaluated(state: State, written: dict[str, Any]) -> Release:
    top = state.fields
    defaults = top.get("defaultInherit") or []
    named = [each["template"] for each in _inherits(written)]
    implied = [
        {"template": each} for each in ([defaults] if isinstance(defaults, str) else defaults) if each not in named
    ]
    fields = _inheriting(written | {"inherit": [*implied, *_inherits(written)]}, top.get("templates") or {}, ())
    fields["kubeContext"] = fields.get("kubeContext") or dig(top, "helmDefaults", "kubeContext")
    fields["labels"] = (fields.get("labels") or {}) | (top.get("commonLabels") or {})
    fields |= {key: fields.get(key) or top.get(key) for key in ("apiVersions", "kubeVersion")}

    release = Release(state, fields, replace(state.files, trail=state.files.trail.copy()))
    for _ in range(MAX_ROUNDS):
        earlier, release = release, replace(release, fields=_with_templates_run(fields, release))
        if release.template_data["Release"] == earlier.template_data["Release"]:
            overrides = {key: top[key] for key in ("namespace", "kubeContext", "chart") if top.get(key)}
            return replace(release, fields=release.fields | overrides)
    raise InputError(
        f"In {state.path}, the fields of the release {written.get('name')} refer to one another in a loop."
    )


def _inherits(fields: dict[str, Any]) -> list[dict[str, Any]]:
    written = fields.get("inherit") or []
    return [written] if isinstance(written, dict) else list(written)


def _inheriting(fields: dict[str, Any], templates: dict[str, Any], above: tuple[str, ...]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for entry in _inherits(fields):
        name = entry["template"]
        if name not in templates or name in above:
            problem = "inherits from itself" if name in above else "is not defined"
            raise InputError(f"The release template {name} {problem}.")
        inherited = _inheriting(templates[name] or {}, templates, (*above, name))
        kept = {key: each for key, each in inherited.items() if key not in (entry.get("except") or ())}
        merged = merge_fields(merged, kept, appends=True)
    return {key: each for key, each in merge_fields(merged, fields, appends=True).items() if key != "inherit"}


def _with_templates_run(fields: dict[str, Any], so_far: Release) -> dict[str, Any]:
    files, data = so_far.files, so_far.template_data

    def run(value: Any) -> Any:
        if isinstance(value, dict):
            return dict(each_of(value.items(), lambda item: each_of(item, run)))
        if isinstance(value, list):
            return each_of(value, run)
        if not isinstance(value, str):
            return value
        return files.templates.evaluate(value, data, so_far.state.path, files.folder, files.trail)

    def field(key: str) -> tuple[str, Any]:
        if key in FILE_LISTS:
            # Values that are written in place are left as they are, for the chart's own `tpl`.
            return key, each_of(fields[key] or (), lambda each: run(each) if isinstance(each, str) else each)
        return key, run(fields[key]) if key in TEMPLATED_FIELDS else fields[key]

    return dict(each_of(fields, field))
