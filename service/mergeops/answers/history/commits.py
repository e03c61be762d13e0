"""Puts the walks of an app's targets together into one list of commits."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from mergeops.answers.deployed import Deployed, add_limits
from mergeops.answers.fields import Field, fields_in
from mergeops.answers.get import say_not_found
from mergeops.answers.history.past import Past
from mergeops.answers.history.states import differences
from mergeops.answers.history.suspects import Watch
from mergeops.answers.history.walk import Step, Walk
from mergeops.answers.named import Candidate, as_field
from mergeops.answers.queries import History, everyday_field
from mergeops.answers.renaming import compared_resources, is_bookkeeping
from mergeops.answers.results import ChangingCommit, Commits, ValueChange, place_name
from mergeops.answers.selection import Finder, apps_named, labels_of, select
from mergeops.answers.versions import image_fields
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.images import Image
from mergeops.apps.fields import value_at
from mergeops.apps.shown_change import shortened
from mergeops.core.wording import counted, listed
from mergeops.repo import history
from mergeops.repo.history import Commit
from mergeops.secrets.redactor import Redactor

MAX_CHANGES = 10
MAX_COMMITS = 20
MAX_FIELDS = 30
MAX_AGE_IN_COMMITS = 50_000
# The targets share the first number, but each gets at least the second.
MAX_RENDERINGS = 40
MIN_RENDERINGS = 6
MAX_SECONDS = 45
PULL = re.compile(r"\(#(\d+)\)$|^Merge(?:d)? (?:pull request|PR) #?(\d+)|^See merge request \S*!(\d+)", re.MULTILINE)


def value_history(query: History, catalog: Catalog) -> Commits:
    apps = apps_named(catalog, query.name, query.environment)
    result = Commits(commit=catalog.tree.snapshot.commit)
    add_limits(result, apps)
    find = select(apps, query.field).find if query.field else _every_field
    if others := _other_images(apps, find, query):
        find = partial(_without, find, others)
        result.notes.append(f"Only its own image is followed, and not {listed(sorted(where for _, where in others))}.")
    words = re.findall(r"[\w-]+", query.field)[-1:] if query.field else None
    lineage, past = history.lineage(catalog.tree.snapshot, limit=MAX_AGE_IN_COMMITS + 1), Past(catalog)
    floor, ages = next(iter(lineage[MAX_AGE_IN_COMMITS:]), None), {sha: age for age, sha in enumerate(lineage)}
    renderings = max(MIN_RENDERINGS, MAX_RENDERINGS // len(apps))
    walks = {app: Walk(past, app, find, Watch(app, floor, words), renderings) for app in apps if app.objects}
    steps = [(app, step) for app, walk in walks.items() for step in walk.steps(MAX_CHANGES, MAX_SECONDS / len(walks))]
    redactor = catalog.tree.snapshot.redactor.also(secret for walk in walks.values() for secret in walk.secrets)

    by_commit: dict[str, list[tuple[Deployed, Step]]] = {}
    for app, step in sorted(steps, key=lambda each: ages[each[1].commit.sha]):
        by_commit.setdefault(step.commit.sha, []).append((app, step))
    for together in list(by_commit.values())[:MAX_COMMITS]:
        changes = [each for app, step in together for each in _changes(app, step, redactor, is_whole=not query.field)]
        if changes:
            result.commits.append(_described(catalog, together[0][1].commit, changes, redactor))
    result.stopped = _where_it_stopped(walks, floor, is_cut=len(by_commit) > MAX_COMMITS)

    subject = f"`{query.field}` of {query.name}" if query.field else query.name
    if result.commits:
        last = result.commits[0]
        places = listed(place_name(each.environment, each.cluster) for each in last.changes)
        where = f" in {places}" if len(apps) > 1 else ""
        result.summary = f"{subject} was last changed{where} by {last.author} on {last.date:%Y-%m-%d}."
    elif any(map(find, apps)):
        result.status = "not_found" if result.complete and not result.stopped else "not_rendered"
        result.summary = f"No change to {subject} was found."
    else:
        say_not_found(result, apps, query.name, query.field)
    return result


def _other_images(apps: Sequence[Deployed], find: Finder, query: History) -> set[tuple[str, str]]:
    """If an image has the app's name, the versions of its sidecars and charts would only crowd that one's out."""
    if everyday_field(query.field or "") not in ("version", "image"):
        return set()
    own, others = set[tuple[str, str]](), set[tuple[str, str]]()
    for field in (field for app in apps for field in find(app)):
        image = Image.from_values(value_at(field.resource.body, field.steps))
        (own if image.name == query.name.lower() else others).add((field.what, field.where))
    return others - own if own else set()


def _without(find: Finder, names: set[tuple[str, str]], app: Deployed) -> list[Field]:
    return [each for each in find(app) if (each.what, each.where) not in names]


def _every_field(app: Deployed) -> list[Field]:
    images = list(image_fields(app))
    fields = (
        as_field(app, Candidate(resource, steps))
        for resource in compared_resources(app)
        if resource.kind != "CustomResourceDefinition"
        for steps, _ in fields_in(resource.body)
        if steps and not is_bookkeeping(steps)
    )
    taken = {(each.resource.identity, each.steps) for each in images}
    return [
        *images,
        *(
            each
            for each in fields
            if taken.isdisjoint((each.resource.identity, part) for part in (each.steps, each.steps[:-1]))
        ),
    ]


def _changes(app: Deployed, step: Step, redactor: Redactor, *, is_whole: bool) -> Iterator[ValueChange]:
    place = {"environment": app.target.environment, "cluster": app.target.cluster}
    if step.is_creation and is_whole:
        yield ValueChange(**place, resource=app.target.app, field="", label="the app", before="absent", after="present")
        return
    pairs = list(differences(step.before, step.after))
    if is_whole:
        old, new = ({each.field.resource.label for each in side} for side in (step.before, step.after))
        for label in sorted(old ^ new):
            before, after = ("present", "absent") if label in old else ("absent", "present")
            shown = redactor.text(label)
            yield ValueChange(**place, resource=shown, field="", label=shown, before=before, after=after)
        pairs = [
            pair for pair in pairs if all(pair) or any(each and each.field.resource.label in old & new for each in pair)
        ]
    pairs = pairs[:MAX_FIELDS]
    changed = {each.field.what for pair in pairs for each in pair if each}
    labels = labels_of([each.field for each in (*step.before, *step.after) if each.field.what in changed])
    for pair in pairs:
        field = next(each.field for each in reversed(pair) if each)
        sides = (each and each.shown for each in pair)
        before, after = shortened(*(_without_secrets(each, redactor) for each in sides))
        resource = redactor.text(field.resource.label)
        yield ValueChange(**place, resource=resource, field=field.path, label=labels[field], before=before, after=after)


def _without_secrets(value: Any, redactor: Redactor) -> Any:
    """Another commit may be the only one to show that a text is secret."""
    if isinstance(value, list):
        return [_without_secrets(each, redactor) for each in value]
    return redactor.without_known(value) if isinstance(value, str) else value


def _described(catalog: Catalog, landed: Commit, changes: list[ValueChange], redactor: Redactor) -> ChangingCommit:
    """Whoever merged a branch did not write the change. If only one of its commits can have, that one is named."""
    brought = history.merged_by(catalog.tree.snapshot, landed, landed.paths)
    written = brought[0] if len(brought) == 1 else landed
    pull = PULL.search(f"{landed.subject}\n{landed.body}") or PULL.search(written.subject)
    return ChangingCommit(
        commit=written.sha,
        author=listed((each.author for each in brought), 3) or landed.author,
        date=landed.date,
        subject=redactor.text(written.subject),
        pull=int(pull[pull.lastindex or 0]) if pull else None,
        merge=landed.sha if written is not landed else None,
        changes=changes,
    )


def _where_it_stopped(walks: dict[Deployed, Walk], floor: str | None, *, is_cut: bool) -> str | None:
    if is_cut:
        return f"Only the newest {MAX_COMMITS} commits are listed. Name an environment or a field to see further back."
    ends: dict[str, list[str]] = {}
    for app, walk in walks.items():
        reason = walk.stopped or (
            floor and not walk.is_at_creation and f"it goes back {counted(MAX_AGE_IN_COMMITS, 'commit')} at most"
        )
        if reason:
            where = f"at {walk.reached.date:%Y-%m-%d}" if walk.reached else "at the start"
            ends.setdefault(f"{where}, as {reason}", []).append(app.place)
    sentences: Sequence[str] = [
        f"The search{f' in {listed(places)}' if len(walks) > 1 else ''} stopped {end}." for end, places in ends.items()
    ]
    return " ".join(sentences) or None
