"""`get`: a field's effective value in each environment, and the line that sets it."""

from collections.abc import Sequence

from mergeops.answers.deployed import Deployed, deployed_all, unread_of
from mergeops.answers.fields import Field
from mergeops.answers.lines import setting_lines
from mergeops.answers.live import LiveValues
from mergeops.answers.named import suggestions
from mergeops.answers.queries import FIELD_WORDS, Get
from mergeops.answers.results import Result, Value, Values
from mergeops.answers.selection import labels_of, select, targets_named
from mergeops.apps.catalog.catalog import Catalog
from mergeops.core.text import REDACTED
from mergeops.core.wording import counted, listed
from mergeops.kube.live import Live

MAX_FIELDS = 150


def get(query: Get, catalog: Catalog, live: Live | None) -> Values:
    apps = deployed_all(catalog, targets_named(catalog, query.name, query.environment))
    selection = select(apps, query.name, query.field)
    found = {app: selection.find(app) for app in apps}
    result = Values(commit=catalog.tree.snapshot.commit, unread=unread_of(apps))
    if not (fields := [each for own in found.values() for each in own[:MAX_FIELDS]]):
        say_not_found(result, apps, query.name, query.field)
        return result

    result.values = values_of(catalog, fields)
    if live and live.clusters:
        LiveValues(catalog, live).add_to(result, fields)
    result.unset_in = [app.place for app, own in found.items() if not own and not app.unread]
    places = list(dict.fromkeys(each.place for each in result.values))
    where = places[0] if len(places) == 1 else counted(len(places), "place")
    subject = f"`{query.field}` of {query.name}" if query.field else query.name
    result.summary = f"{subject}, as git has it{'' if where == 'default' else f' in {where}'}."
    if result.unset_in:
        result.notes.append(f"It is not set in {listed(result.unset_in, 20)}.")
    if not query.environment and (absent := _absent_from(apps)):
        result.notes.append(f"{apps[0].target.app} is not in {listed(absent)}.")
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
            note=each.note,
        )
        for each in fields
    ]


def say_not_found(result: Result, apps: Sequence[Deployed], name: str, field: str | None) -> None:
    what = f"`{field}`" if field else "anything"
    if result.unread:
        result.status = "not_rendered"
        result.summary = f"What could be read of {name} does not set {what}, but some of it was not rendered."
    else:
        result.status = "not_found"
        result.summary = f"{name} does not set {what}{'' if len(apps) > 1 else f' in {apps[0].place}'}."
    result.choices = suggestions(apps, field, list(FIELD_WORDS)) if field else []


def _absent_from(apps: Sequence[Deployed]) -> list[str]:
    ours = {each.target.environment for each in apps}
    return sorted(apps[0].environments - ours) if ours <= apps[0].environments else []
