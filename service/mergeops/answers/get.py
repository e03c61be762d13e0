"""`get`: a field's effective value in each environment, and the line that sets it."""

from collections.abc import Sequence

from mergeops.answers.deployed import Deployed, add_limits, is_override
from mergeops.answers.fields import Field
from mergeops.answers.lines import setting_lines
from mergeops.answers.live import LiveValues
from mergeops.answers.named import suggestions
from mergeops.answers.queries import FIELD_WORDS, Get
from mergeops.answers.results import Result, Unread, Value, Values
from mergeops.answers.selection import VARIABLE, apps_named, labels_of, select
from mergeops.answers.variables import is_unseen, variable_fields
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import NO_ENVIRONMENT
from mergeops.core.text import REDACTED
from mergeops.core.wording import counted, listed
from mergeops.kube.live import Live

MAX_FIELDS = 150


def get(query: Get, catalog: Catalog, live: Live | None) -> Values:
    apps = apps_named(catalog, query.name, query.environment)
    selection = select(apps, query.field)
    found = {app: selection.find(app) for app in apps}
    result = Values(commit=catalog.tree.snapshot.commit)
    add_limits(result, apps)
    unseen = {app: _unseen_variables(app, query.field) for app, own in found.items() if not own}
    result.unread += [each for own in unseen.values() for each in own]
    if not (fields := [each for own in found.values() for each in own[:MAX_FIELDS]]):
        say_not_found(result, apps, query.name, query.field)
        return result

    result.values = values_of(catalog, fields)
    if live and live.clusters:
        LiveValues(catalog, live).add_to(result, fields)
    result.unset_in = [app.place for app, own in found.items() if not (own or app.unread or unseen[app])]
    places = list(dict.fromkeys(each.place for each in result.values))
    where = places[0] if len(places) == 1 else counted(len(places), "place")
    subject = f"`{query.field}` of {query.name}" if query.field else query.name
    result.summary = f"{subject}, as git has it{'' if where == NO_ENVIRONMENT else f' in {where}'}."
    if result.unset_in:
        result.notes.append(f"It is not set in {listed(result.unset_in, 20)}.")
    if selection.is_loose:
        result.notes.append(f"No field is called `{query.field}`. These have its words.")
    if any(len(own) > MAX_FIELDS for own in found.values()):
        result.notes.append(f"Only the first {MAX_FIELDS} fields of each are shown. Name a field, or more of its path.")
    return result


def values_of(catalog: Catalog, fields: Sequence[Field]) -> list[Value]:
    """One for each field, in the same order. A secret's line is not looked for, which would tell where it is used."""
    lines = setting_lines(catalog, [each for each in fields if REDACTED not in str(each.shown)])
    labels = labels_of(fields)
    return [
        Value(
            app=each.app.target.app,
            environment=each.app.target.environment,
            cluster=each.app.target.cluster,
            resource=each.app.redactor.text(each.resource.label),
            field=each.path,
            label=labels[each],
            value=each.shown,
            path=lines[each].path if each in lines else None,
            line=lines[each].line if each in lines else None,
            is_known=each.is_known,
            note=_note(each),
        )
        for each in fields
    ]


def say_not_found(result: Result, apps: Sequence[Deployed], name: str, field: str | None) -> None:
    subject = f"No `{field}`" if field else "Nothing"
    where = f" in {apps[0].place}" if len(apps) == 1 and apps[0].place != NO_ENVIRONMENT else ""
    result.status = "not_found" if result.complete else "not_rendered"
    result.summary = f"{subject} was found in {'' if result.complete else 'what could be read of '}{name}{where}."
    result.choices = suggestions(apps, field, list(FIELD_WORDS)) if field else []
    if related := [each.app for each in apps[0].catalog.targets if each.app.startswith(f"{name}-")]:
        result.notes.append(f"These are apps of their own, and were not searched: {listed(related)}.")


def _note(field: Field) -> str | None:
    if not field.is_known:
        return "Git does not hold all of it."
    if is_override(field.resource):
        return "Written over a base that was not fetched."
    return (field.is_version and field.app.hidden_versions) or field.note


def _unseen_variables(app: Deployed, field: str | None) -> list[Unread]:
    """A variable that no file names may still be a key of a Secret or a ConfigMap."""
    if not (field and VARIABLE.fullmatch(field)):
        return []
    sources = [f"{each.what} {each.shown}" for each in variable_fields(app) if is_unseen(each)]
    return [Unread(target=app.target.label, reason=f"It takes {listed(sources)} as variables.")] if sources else []
