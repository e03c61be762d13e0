"""`uses`: what refers to an object, an image, a host, a module or a variable, what defines it, and who owns them."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from mergeops.answers.deployed import Deployed, add_limits, deployed_all
from mergeops.answers.fields import Field, fields_in
from mergeops.answers.mentions import mentioning_targets, whole_name
from mergeops.answers.naming_lines import naming_lines
from mergeops.answers.queries import Uses
from mergeops.answers.results import Unread, Usages, Use
from mergeops.answers.things import EVERYDAY_KINDS, Thing
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import targets_in
from mergeops.apps.fields import steps_to
from mergeops.contracts.references import HASH
from mergeops.core.errors import InputError
from mergeops.core.resources import SourceLine
from mergeops.core.text import shortened
from mergeops.core.wording import counted
from mergeops.repo.owners import Owners
from mergeops.review.references.tables import provided_by, references_of

MAX_TARGETS = 300
MAX_VALUE_CHARS = 200


def uses(query: Uses, catalog: Catalog) -> Usages:
    thing = Thing.parse(query.thing)
    if not re.search(r"\w.*\w", thing.name):
        raise InputError("Name something of at least two letters, such as a Secret, an image or a host.")
    result = Usages(commit=catalog.tree.snapshot.commit)
    likely, unsearched = mentioning_targets(catalog, targets_in(catalog, query.environment), thing.name)
    apps, owners = deployed_all(catalog, likely[:MAX_TARGETS]), Owners(catalog.tree.snapshot)
    referring = {app: list(_referring(app, thing)) for app in apps}
    defining = {app: list(_defining(app, thing)) for app in apps}
    fields = [each for own in (*referring.values(), *defining.values()) for each in own]
    lines = naming_lines(catalog, fields, thing.name)
    for app in apps:
        rendered = list(_as_uses(referring[app], lines))
        taken = {each.source for each in rendered}
        result.uses += _distinct([*rendered, *(each for each in _written(app, thing) if each.source not in taken)])
        result.definitions += _distinct(list(_as_uses(defining[app], lines)))
    for use in (each for each in (*result.uses, *result.definitions) if each.path):
        use.owners = owners.of(str(use.path))
    if not (result.uses or result.definitions) and thing.kind and thing.kind not in EVERYDAY_KINDS:
        _refuse_if_used_otherwise(apps, thing)
    over = f"It was not rendered, since more than {MAX_TARGETS} targets may hold the name. Name an environment."
    # No module or chart from elsewhere can read a variable of a Terraform root.
    is_terraform_variable = thing.name.startswith("var.")
    add_limits(result, [each for each in apps if each.rendered.error or not is_terraform_variable])
    result.unread += [Unread(target=each.label, reason=over) for each in likely[MAX_TARGETS:]]
    remote = "Its own files lack the name, but it has a chart, a base or a module from elsewhere that was not searched."
    result.unread += [Unread(target=each.label, reason=remote) for each in unsearched if not is_terraform_variable]
    _sum_up(result, catalog.tree.snapshot.redactor.text(thing.name))
    return result


def _refuse_if_used_otherwise(apps: Sequence[Deployed], thing: Thing) -> None:
    """The kind may be misspelt, and that must not make a name look unused."""
    if any(field for app in apps for field in _referring(app, Thing(thing.name))):
        raise InputError(f"`{thing.name}` is used, but not as a `{thing.kind}`. Leave out the kind to see where.")


def _referring(app: Deployed, thing: Thing) -> Iterator[Field]:
    namespaces = {str(each.namespace) for each in app.catalog.targets} | {str(each.namespace) for each in app.objects}
    for resource in (each for each in app.objects if each.kind != "CustomResourceDefinition"):
        named = [each for each in references_of(resource) if each.name.removesuffix(HASH) == thing.name]
        known = {steps_to(resource.body, each.path): each.kind for each in named}
        yield from (Field(app, resource, steps, "", "") for steps, kind in known.items() if thing.may_be(kind))
        settled = {(), *known, *(steps_to(resource.body, each.path) for each in provided_by(resource))}
        for steps, value in (each for each in fields_in(resource.body) if each[0] not in settled):
            field = Field(app, resource, steps, "", "", partial(_part_with, thing.name))
            # A match in what is hidden would let a secret be guessed.
            if thing.is_variable_at(resource, steps) or (
                thing.is_named_at(resource, steps, value, namespaces) and thing.name in str(field.shown)
            ):
                yield field


def _defining(app: Deployed, thing: Thing) -> Iterator[Field]:
    for resource in app.objects:
        for provided in (each for each in provided_by(resource) if each.name.removesuffix(HASH) == thing.name):
            if provided.kind != "Pod" and thing.may_be(provided.kind):
                yield Field(app, resource, steps_to(resource.body, provided.path), "", "")
    for resource in (each for each in app.settings if each.family == "terraform" and thing.may_be("variable")):
        if thing.name in (resource.name, *resource.body):
            yield Field(app, resource, tuple(resource.body), "", "")


def _written(app: Deployed, thing: Thing) -> Iterator[Use]:
    """Rendering leaves no trace of a variable that it fills in, or of a local module that it expands."""
    name = re.escape(thing.name.removeprefix("var."))
    patterns = {
        "variable": rf"\b(?:var|local|Values)\.{name}(?![\w-])|\$\{{{name}[}}:=]",
        "module": rf"\bmodule(\.| +\"){name}(?![\w-])|^\s*source\s*=.*(?<![\w-]){name}(?![\w-])",
    }
    if not (wanted := "|".join(each for kind, each in patterns.items() if thing.may_be(kind))):
        return
    for row in app.files.rows_mentioning(thing.name.removeprefix("var.")):
        if re.search(wanted, row.text):
            text = app.redactor.text(app.catalog.tree.snapshot.lines(row.path)[row.number - 1].strip())
            if re.search(wanted, text):
                holder = row.keys[0] if app.target.is_terraform and row.keys else row.path.rpartition("/")[2]
                yield _located(app, holder, row.line.key, text, row.path, row.number)


def _part_with(name: str, value: Any) -> Any:
    """Of a list or a text of several lines, the first item or line that has the name."""
    parts = value if isinstance(value, list) else value.split("\n") if isinstance(value, str) else []
    return next((str(each).strip() for each in parts if whole_name(name).search(str(each))), value)


def _as_uses(fields: Sequence[Field], lines: dict[Field, SourceLine]) -> Iterator[Use]:
    for field in fields:
        shown = shortened(field.shown, MAX_VALUE_CHARS) if isinstance(field.shown, str) else field.shown
        path, line = lines.get(field, (None, None))
        use = _located(field.app, field.resource.label, field.path, shown, path, line)
        use.namespace = field.resource.namespace
        yield use


def _located(app: Deployed, resource: str, field: str, value: object, path: str | None, line: int | None) -> Use:
    target = app.target
    return Use(
        app=target.app,
        environment=target.environment,
        cluster=target.cluster,
        resource=app.redactor.text(resource),
        field=field,
        value=value,
        path=path,
        line=line,
    )


def _distinct(found: Sequence[Use]) -> list[Use]:
    return list({(each.resource, each.field, each.line): each for each in reversed(found)}.values())[::-1]


def _sum_up(result: Usages, name: str) -> None:
    users = {each.app for each in result.uses}
    if users:
        targets = {(each.app, each.place) for each in result.uses}
        least = "" if result.complete else "at least "
        result.summary = (
            f"`{name}` is used by {least}{counted(len(users), 'app')}, in {counted(len(targets), 'target')}."
        )
        return
    result.summary = f"Nothing {'' if result.complete else 'that could be read '}refers to `{name}`."
    result.status = "answered" if result.definitions else "not_found" if result.complete else "not_rendered"
