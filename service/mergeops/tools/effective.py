"""Tools that render an app, to tell what is in force rather than what is written."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.catalog.words import without_environment
from mergeops.apps.diff import diff_resources
from mergeops.apps.display import secrets_in, shown
from mergeops.apps.fields import Steps, spell, steps_to, value_at
from mergeops.apps.origin import find_origin
from mergeops.apps.targets import Target
from mergeops.contracts.output import Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, leaves
from mergeops.core.text import REDACTED
from mergeops.repo.search.query import SearchQuery, parse_query
from mergeops.repo.search.words import stems
from mergeops.review.changes import changed_field

MAX_FIELDS = 12
MAX_TRACED = 3


class Apps(Tool):
    """The apps of this repository, with each one's environment, namespace, delivery and defining file."""

    name = "apps"
    narrow_hint = "Give `containing`."
    containing: str = ""
    """Only those whose line holds this text."""

    def run(self, workspace: Workspace, output: Output) -> None:
        for target in sorted(workspace.catalog.targets, key=lambda each: each.label):
            defined = target.home or "the config"
            line = f"{target.label}: namespace {target.namespace or '?'}, delivery {target.delivery}, from {defined}"
            if self.containing.lower() in line.lower():
                output.say(line)


class EffectiveValue(Tool):
    """Renders an app for an environment, and gives a field's value and the line that really sets it, through
    values files, overlays, patches and tfvars."""

    name = "effective_value"
    app: str
    environment: str = ""
    """ENV or CLUSTER/ENV. May be left out if the app has only one."""
    field: str
    """In words or as a path: "memory limit", "spec.replicas", "LOG_LEVEL"."""

    def run(self, workspace: Workspace, output: Output) -> None:
        catalog = workspace.catalog
        target = find_target(catalog, self.app, self.environment, with_terraform=True)
        resources = _rendered(workspace, target, output)
        redactor = workspace.main.redactor.also([*secrets_in(resources), *catalog.secrets_in_values([target])])
        fields = _best_fields(resources, parse_query(self.field, workspace.environments))
        if not fields:
            output.say(f"No rendered field of {target.label} matches. It is unset, or is called something else.")
        values = {each: shown(*each, value_at(each[0].body, each[1]), redactor) for each in fields}
        traced = [each for each in fields[:MAX_TRACED] if REDACTED not in str(values[each])]
        with ThreadPoolExecutor(MAX_TRACED) as pool:
            origins = dict(zip(traced, pool.map(lambda each: find_origin(catalog, target, *each), traced), strict=True))
        for resource, steps in fields:
            value = json.dumps(values[resource, steps], ensure_ascii=False)
            output.say(f"{resource.label} {spell(steps)} = {value[:300]}", f"the rendered {resource.label}")
            if origin := origins.get((resource, steps)):
                output.say(f"== {origin.row.path} ({'sets it' if origin.is_proven else 'probably sets it'})")
                output.file_lines(workspace.main, origin.row.path, [origin.row.number])


class CompareEnvironments(Tool):
    """Renders an app for two environments and lists every field that differs. For a line to cite, follow up
    with `effective_value`."""

    name = "compare_environments"
    narrow_hint = "Ask `effective_value` for the fields that matter."
    app: str
    one: str
    other: str

    def run(self, workspace: Workspace, output: Output) -> None:
        targets = [
            find_target(workspace.catalog, self.app, each, with_terraform=True) for each in (self.one, self.other)
        ]
        workspace.catalog.render_all(targets)
        one, other = ([_neutral(r, each, workspace) for r in _rendered(workspace, each, output)] for each in targets)
        redactor = workspace.main.redactor.also(
            [*secrets_in([*one, *other]), *workspace.catalog.secrets_in_values(targets)]
        )
        output.say(f"{targets[0].label} -> {targets[1].label}")
        for change in diff_resources(one, other):
            where = {"added": f" only in {self.other}", "removed": f" only in {self.one}"}.get(change.kind, ":")
            output.say(change.resource.label + where)
            for each in change.fields:
                field = changed_field(change, each, redactor)
                output.say(f"  {field.path}: {field.in_words()}", f"the rendered {change.resource.label}")


def _rendered(workspace: Workspace, target: Target, output: Output) -> list[Resource]:
    rendered = workspace.catalog.rendered(target)
    if rendered.error and not rendered.resources:
        raise InputError(f"{target.label} does not render. {rendered.error}")
    for problem in filter(None, [rendered.error, *(gap.reason for gap in rendered.gaps[:5])]):
        output.say(f"Incomplete: {problem}")
    return rendered.resources


def _neutral(resource: Resource, target: Target, workspace: Workspace) -> Resource:
    """`api-staging` in one namespace is the counterpart of `api-prod` in another."""
    return replace(
        resource, namespace=None, name=without_environment(resource.name, target.environment, workspace.environments)
    )


def _best_fields(resources: list[Resource], query: SearchQuery) -> list[tuple[Resource, Steps]]:
    scored = sorted(_scored_fields(resources, query), key=lambda each: -each[0])
    return [(resource, steps) for score, resource, steps in scored[:MAX_FIELDS] if score >= 0.8 * scored[0][0]]


def _scored_fields(resources: list[Resource], query: SearchQuery) -> Iterator[tuple[float, Resource, Steps]]:
    def held(text: str) -> float:
        words = set(stems(text))
        return sum(max((term.forms.get(word, 0) for word in words), default=0) for term in query.terms)

    for resource in (each for each in resources if each.kind != "CustomResourceDefinition"):
        for path, _ in leaves(resource.body):
            steps = steps_to(resource.body, path)
            # An env entry's `name` only repeats the question.
            if held(spelled := spell(steps)) and not spelled.endswith("].name"):
                yield (
                    held(f"{resource.label} {spelled}") + 0.2 * held(spell(steps[-2:])) - 0.005 * len(steps),
                    resource,
                    steps,
                )
