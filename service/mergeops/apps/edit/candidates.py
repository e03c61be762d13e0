"""The edits that might meet a goal, in the order in which to try them."""

from collections.abc import Iterator

from mergeops.apps.edit.goal import NEW_OVERRIDE, Candidate, Goal, Guess
from mergeops.apps.edit.places import Assignment, FileLocation, Sources, drops_variable
from mergeops.apps.edit.releases import EditableRelease, NewPatch, app_entries, releases_of, ways_to_set
from mergeops.apps.edit.text.data import Settings, read
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import RemoteChart
from mergeops.core.resources import dig
from mergeops.kube.pod_specs import POD_SPEC_PATHS
from mergeops.repo.search.words import stems


def candidates(sources: Sources, rendered: Rendered, goal: Goal) -> list[Candidate]:
    """Those in the target's own files come first, and then the likeliest."""
    releases = releases_of(sources, rendered)
    found = [each for release in releases for each in _in_values(release, goal)]
    found += (each for release in releases for each in _in_templates(release, goal))
    if goal.slot.resource.family == "kubernetes":
        found += goal.in_manifests(sources)
    layers = {each.place for release in releases for each in release.layers if not isinstance(each, NewPatch)}
    entries = (each for release in releases for each in app_entries(sources, release.source))
    of_other_apps = {sibling for each in entries for sibling in each.siblings}
    found += _in_documents(sources, goal, layers | of_other_apps)
    usable = [
        each
        for each in found
        if each.assignments and not any(drops_variable(place.data, value) for place, value in each.assignments)
    ]
    return sorted(usable, key=lambda each: (not is_own(sources, each), -each.likelihood))


def is_own(sources: Sources, candidate: Candidate) -> bool:
    return all(sources.is_own(each.place.file) for each in candidate.assignments)


def _in_documents(sources: Sources, goal: Goal, skipped: set[FileLocation]) -> Iterator[Candidate]:
    """Any value that looks right, edited where it stands."""
    definitions = list(sources.definitions_of(goal.slot.resource))
    for place in (*sources.documents, *(patch for patch, _ in sources.inline_patches)):
        if place in skipped or (dig(place.data, "kind") in POD_SPEC_PATHS and place not in definitions):
            continue
        for likelihood, settings in goal.guesses(place.data):
            assignments = [Assignment(place.at(*path), value) for path, value in settings.items()]
            if not any(_lies_in(each.place, part) for each in assignments for part in skipped):
                lead = _affinity(goal, place.data, settings) + _file_affinity(sources, place.file)
                yield Candidate(likelihood + lead, assignments)


def _in_values(release: EditableRelease, goal: Goal) -> Iterator[Candidate]:
    for likelihood, settings in _guesses_for(release, goal):
        if any(drops_variable(read(release.values, path), value) for path, value in settings.items()):
            continue
        likelihood += _affinity(goal, release.values, settings)
        for rank, (assignments, is_new_patch) in enumerate(ways_to_set(release, settings)):
            # Another layer is for when the first turns out to be shared, so other keys are tried before it.
            ceiling = NEW_OVERRIDE + likelihood / 100 if rank or is_new_patch else likelihood
            yield Candidate(min(likelihood, ceiling), assignments)


def _in_templates(release: EditableRelease, goal: Goal) -> Iterator[Candidate]:
    chart = release.source.chart
    pinned = {"version": chart.version} if isinstance(chart, RemoteChart) else {}
    for values, guesses in ((release.values, _guesses_for(release, goal)), (pinned, goal.guesses(pinned))):
        for likelihood, settings in (each for each in guesses if each.settings):
            if not any(drops_variable(read(values, path), value) for path, value in settings.items()):
                rewrites = (each for editor in release.sources.editors for each in editor.rewrites(values, settings))
                lead = _affinity(goal, values, settings)
                yield from (Candidate(likelihood + lead - doubt, assignments) for doubt, assignments in rewrites)


def _guesses_for(release: EditableRelease, goal: Goal) -> list[Guess]:
    guesses = [each for each in (*goal.guesses(release.values), *goal.conventions(release)) if each.settings]
    if goal.slot.is_rendered:
        return guesses
    # The values of a chart that was not rendered are the goal themselves, so no other key can meet it.
    prefix = release.prefix_for(goal.slot.resource)
    if not prefix and release.source.release != goal.slot.resource.name:
        return []
    key = (*prefix, *goal.slot.steps)
    return [each for each in guesses if all(path[: len(key)] == key for path in each.settings)]


def _affinity(goal: Goal, data: object, settings: Settings) -> float:
    """A small lead for keys that are named like the workload, and then for those nearer the top."""
    path = next(iter(settings), ())
    neighbours = [dig(data, *path[:depth], "name") for depth in range(len(path)) if isinstance(path[depth - 1], int)]
    words = set(stems(" ".join(map(str, (*path, *neighbours)))))
    return 0.4 * min(3, len(words.intersection(stems(goal.slot.label)))) - 0.01 * len(path)


def _file_affinity(sources: Sources, file: str) -> float:
    """An owner's chart may keep a file for each app and environment, and many of those hold the same value."""
    target = sources.target
    if not sources.sharing.owner_values or file not in target.defined_by or file in sources.sharing.owner_values:
        return 0
    words = set(stems(file))
    return 0.5 * sum(not words.isdisjoint(stems(name)) for name in (target.environment, target.app))


def _lies_in(place: FileLocation, layer: FileLocation) -> bool:
    is_same_document = (place.file, place.document) == (layer.file, layer.document)
    return is_same_document and place.path[: len(layer.path)] == layer.path
