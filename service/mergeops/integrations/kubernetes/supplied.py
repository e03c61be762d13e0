"""Reads two folders of manifests that the team rendered, and makes a target of each environment in them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mergeops.apps.comparison import Comparison
from mergeops.apps.diff import ResourceChange, diff_resources
from mergeops.apps.documents import MANIFEST_SUFFIXES, parse
from mergeops.apps.render.rendered import Rendered, as_resources, is_object, missing_header
from mergeops.apps.supplied import (
    MAX_BYTES,
    Problem,
    SuppliedChange,
    SuppliedInput,
    SuppliedTarget,
    unrendered_paths,
)
from mergeops.apps.targets import NO_ENVIRONMENT, SuppliedSource, Target
from mergeops.core.environments import Environments
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, SourceLine, items_at
from mergeops.integrations.kubernetes.render import as_yaml
from mergeops.repo.snapshot import decode

APP = "rendered"
API_VERSION = re.compile(r"""\bapiVersion["']?\s*:""")
# It lists the files beside it, and is not applied.
KUSTOMIZE_GROUP = "kustomize.config.k8s.io"


class Manifest(NamedTuple):
    resource: Resource
    is_head: bool
    name: str
    """Its file, from the top of its folder."""
    place: SourceLine


def read_rendered(comparison: Comparison, given: SuppliedInput) -> list[SuppliedTarget]:
    if (given.folder / given.path).samefile(given.folder / given.base_path):
        raise InputError(f"{given.base_path} and {given.path} are the same. Render the base and the head apart.")
    problems: list[Problem] = []
    manifests = [*_manifests(given, given.base_path, problems), *_manifests(given, given.path, problems)]
    by_environment = defaultdict(list)
    for each in manifests:
        by_environment[_environment_of(each.name, comparison.head.environments)].append(each)
    if not problems and not any(each.is_head for each in manifests):
        problems.append(Problem("It holds no manifests, so the rendering seems to have failed.", is_failure=True))
    return [
        _target(comparison, given, Target(APP, environment, (SuppliedSource(given.path),), cluster), own, problems)
        for environment, found in sorted(by_environment.items()) or [(NO_ENVIRONMENT, [])]
        for cluster, own in _by_cluster(found)
    ]


def _manifests(given: SuppliedInput, top: str, problems: list[Problem]) -> Iterator[Manifest]:
    root, size = (given.folder / top).resolve(), 0
    for file in sorted(root.rglob("*")) if root.is_dir() else [root]:
        name = file.relative_to(root).as_posix() if root.is_dir() else ""
        path = posixpath.join(top, name).rstrip("/")
        try:
            if file.is_symlink():
                raise InputError("it is a symlink, which is not followed.")
            if not file.is_file() or ".git" in name.split("/"):
                continue
            if (size := size + file.stat().st_size) > MAX_BYTES:
                problems.append(Problem(f"{top} is larger than {MAX_BYTES // 1024**2} MB.", is_failure=True))
                return
            for resource, line in _objects_in(path, decode(given.read(path))):
                yield Manifest(resource, top == given.path, name, SourceLine(path, line))
        except InputError as error:
            problems.append(Problem(f"{path} was not read: {error}", is_failure=top == given.path))


def _objects_in(path: str, text: str) -> Iterator[tuple[Resource, int]]:
    if not path.lower().endswith(MANIFEST_SUFFIXES) and not API_VERSION.search(text):
        return
    for root in parse(as_yaml(path, text)):
        documents = list(_documents_in(root.value))
        if problem := missing_header(documents):
            raise InputError(problem)
        yield from ((each, root.line) for each in as_resources(documents, None) if each.group != KUSTOMIZE_GROUP)


def _documents_in(value: Any) -> Iterator[Any]:
    """`cue export` and Jsonnet give lists and maps of objects."""
    if is_object(value) or missing_header([value]):
        yield value
    else:
        yield from (each for _, member in items_at(value) for each in _documents_in(member))


def _environment_of(name: str, environments: Environments) -> str:
    """The first folder that names one. A file's name counts only if it is nothing else, as in `staging.yaml`."""
    *folders, file = name.split("/")
    named = (each for each in folders if environments.classify(each) and each.lower() not in ("test", "testing"))
    stem = file.partition(".")[0]
    return next(named, None) or (stem if environments.named(stem) else NO_ENVIRONMENT)


def _by_cluster(manifests: list[Manifest], depth: int = 1) -> list[tuple[str | None, list[Manifest]]]:
    """Where several files hold one object, their folders are taken for clusters. Those are judged apart."""
    holders, parts = defaultdict(set), defaultdict(list)
    for each in manifests:
        part = "/".join(each.name.split("/")[:depth])
        holders[each.is_head, each.resource.identity].add(each.name)
        parts[part].append(each)
    shared = [names for (_, (_, kind, _, _)), names in holders.items() if len(names) > 1 and kind != "Namespace"]
    if not shared or not any(each.name.count("/") >= depth for each in manifests):
        return [(None, manifests)]
    return [
        (inner or part.rpartition("/")[2], own)
        for part, found in sorted(parts.items())
        for inner, own in _by_cluster(found, depth + 1)
    ]


def _target(
    comparison: Comparison, given: SuppliedInput, target: Target, manifests: list[Manifest], problems: list[Problem]
) -> SuppliedTarget:
    target = replace(target, key=(given.path, target.label), home=given.path)
    was, now = (Rendered([each.resource for each in manifests if each.is_head == side]) for side in (False, True))
    # What a failed rendering lacks has not been removed.
    is_blind = any(each.is_failure for each in problems)
    changes = [
        each
        for each in diff_resources(was.resources, now.resources)
        if (each.after or not is_blind) and not _is_known_already(comparison, target, each)
    ]
    change = SuppliedChange(target, target, was, now, unrendered_paths(comparison), stated=changes)
    places = {each.resource.identity: each.place for each in manifests}
    return SuppliedTarget(given, change, places=places, problems=list(problems))


def _is_known_already(comparison: Comparison, target: Target, change: ResourceChange) -> bool:
    """Whether mergeops renders the very same change in that environment."""

    def bodies(one: ResourceChange) -> list[Any]:
        return [each and each.body for each in (one.before, one.after)]

    same = comparison.head.environments.same
    near = (each for each in comparison.targets if same(each.target.environment, target.environment))
    own = (each.changes_by_identity.get(change.resource.identity) for each in near)
    return any(each and bodies(each) == bodies(change) for each in own)
