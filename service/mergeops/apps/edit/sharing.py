"""Works out who else reads the files of a target, and which of those targets an edit changes."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog, render_together
from mergeops.apps.catalog.declarations import DEPLOYING
from mergeops.apps.diff import diff_resources
from mergeops.apps.kustomizations import FILE_NAMES
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Chain, HelmSource, Target


@dataclass(frozen=True)
class Sharing:
    """A target's peers are the same app and environment on other clusters, where a request is for all of them."""

    with_others: frozenset[str]
    """The files that a target outside the request reads."""
    with_peers: frozenset[str]
    """The files that a peer reads, and no target outside the request does."""
    owner_values: tuple[str, ...]
    """The values files of the chart that generates the target's Application, in the order in which Helm reads them."""
    foreign_values: frozenset[str]
    """The values files that only other targets are given."""

    @classmethod
    def of(cls, catalog: Catalog, target: Target, peers: Collection[Chain]) -> "Sharing":
        peer_targets = [catalog.by_key[key] for key in peers]
        # A chart that reads files by computed names has every values file beside it as an input of each release.
        own_values = value_files([target, *peer_targets])
        with_others = frozenset(
            path
            for other in others_than(catalog, target, peers)
            for path in catalog.inputs(other) - (own_values - value_files([other]))
        )
        read_by_peers = frozenset(path for peer in peer_targets for path in catalog.inputs(peer))
        owners = catalog.owners_of(catalog.by_key.get(target.key, target))
        foreign_values = frozenset(value_files(catalog.targets) - own_values - value_files(owners))
        return cls(with_others, read_by_peers - with_others, _layered_values(owners[:1]), foreign_values)


def others_than(catalog: Catalog, target: Target, peers: Collection[Chain]) -> list[Target]:
    """Return the targets that an edit must leave alone. One that only repeats another changes with it."""
    asked_for = {target.key, *peers}
    return [
        each for each in catalog.targets if asked_for.isdisjoint((each.key, each.repeats)) and not each.is_terraform
    ]


def _layered_values(targets: Iterable[Target]) -> tuple[str, ...]:
    paths: list[str] = []
    for source in (source for target in targets for source in target.sources):
        if isinstance(source, HelmSource) and isinstance(source.chart, str):
            paths += [posixpath.join(source.chart, "values.yaml"), *source.value_files]
    return tuple(dict.fromkeys(paths))


def value_files(targets: Iterable[Target]) -> set[str]:
    sources = (source for target in targets for source in target.sources)
    return {path for source in sources if isinstance(source, HelmSource) for path in source.value_files}


def changed_among(targets: Sequence[Target], base: Catalog, edited: Catalog, files: Collection[str]) -> list[Target]:
    # The edited catalog takes over the targets with their lists of files, which is quicker than making each list anew.
    pairs = [(each, edited.by_key.get(each.key)) for each in targets]
    gone = [old for old, new in pairs if not new]
    touched = [(old, new) for old, new in pairs if new and (new != old or edited.inputs(new).intersection(files))]
    render_together([job for old, new in touched for job in ((base, old), (edited, new))])
    return gone + [
        old
        for old, new in touched
        if _may_change_remote_base(edited, new, files) or _differ(base.rendered(old), edited.rendered(new))
    ]


def counterpart(base: Catalog, edited: Catalog, target: Target, files: Collection[str]) -> Target | None:
    """Return the target after the edits. A new file may belong to any target that is a folder of manifests."""
    if target.defined_by.isdisjoint(files) and all(path in base.tree.files for path in files):
        return target
    return edited.by_key.get(target.key)


def _may_change_remote_base(catalog: Catalog, target: Target, files: Collection[str]) -> bool:
    """What an edit does to a base that was not fetched cannot be seen, so it counts as a change."""
    rendered = catalog.rendered(target)
    if not any(gap.cause != "limit" and not gap.release for gap in rendered.omissions):
        return False
    read = catalog.deployed_inputs(target).intersection(files)
    return any(not rendered.resources or posixpath.basename(path) in FILE_NAMES for path in read)


def _differ(before: Rendered, after: Rendered) -> bool:
    """An app of apps changes with each Application that it holds, which is judged as a target of its own."""
    changed = (each.resource for each in diff_resources(before.resources, after.resources))
    return before.error != after.error or any((each.group, each.kind) not in DEPLOYING for each in changed)
