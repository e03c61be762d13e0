"""How far an Application that was generated for a stand-in can be trusted, and which real clusters its paths imply."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.folders import SHARED_FOLDERS
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.targets import STAND_IN, OpaqueSource
from mergeops.apps.tree import Tree, from_root
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves
from mergeops.integrations.argocd.render.addresses import sources_in
from mergeops.integrations.argocd.render.clusters import Cluster
from mergeops.integrations.argocd.render.stand_ins import Guess
from mergeops.integrations.argocd.render.templates import PLACEHOLDER

MAX_GUESSES = 1000
LIST_THEM = "List your clusters under `argocd_clusters` in the config."
# A cluster's parameters, the `values` that are made from them, or all parameters at once.
READS_CLUSTER = re.compile(r"\b(name|nameNormalized|server|project|metadata|clusters|values)\b|(?<![\w)])[.$](?![\w.])")
ONLY_INSERTS = re.compile(r"""-?\s*(index \.metadata\.\w+ "[^"]*"|(\.\w+)+)\s*-?""")


def named_paths(tree: Tree, application: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    """Its folders and values files that seem to be in this repository, each with whether it must exist."""
    for source in sources_in(application):
        folder = from_root(source.get("path"))
        paths = [(folder, True)] if folder else []
        for _, written in items_at(source, "helm", "valueFiles"):
            rooted = re.sub(r"^\$[^/]+/|^/", "", str(written))
            if (rooted != written or not source.get("chart")) and set(rooted).isdisjoint("$*?[:"):
                path = posixpath.normpath(posixpath.join(folder if rooted == written else "", rooted))
                paths.append((path, not dig(source, "helm", "ignoreMissingValueFiles")))
        tops = ((path.partition("/")[0], path, is_needed) for path, is_needed in paths)
        yield from ((path, is_needed) for top, path, is_needed in tops if top in tree.folders or STAND_IN in top)


def missing_path(tree: Tree, application: dict[str, Any]) -> str | None:
    needed = (path for path, is_needed in named_paths(tree, application) if is_needed)
    return next((path for path in needed if not _exists(tree, path)), None)


def _exists(tree: Tree, path: str) -> bool:
    is_linked = any(path.startswith(f"{each}/") for each in (*tree.links, *tree.submodules))
    return path in tree.folders or path in tree.files or path in tree.submodules or is_linked


def guesses_from_paths(tree: Tree, application: dict[str, Any], cluster: Cluster) -> list[Guess]:
    """With the path `overlays/{{name}}`, each folder in `overlays` gives a name."""
    facts = {cluster.name, cluster.project, *cluster.labels.values(), *cluster.annotations.values()}
    unknown = sorted((each for each in facts if STAND_IN in each), key=len, reverse=True)
    guesses: list[Guess] = []
    for path, is_needed in named_paths(tree, application):
        if STAND_IN in path and (found := list(_matches(tree, path, unknown))):
            both: list[Guess] = [{**old, **new} for old in guesses for new in found if _agree(old, new)]
            guesses = both if both and is_needed else [*guesses, *(both or found)]
        if len(guesses) > MAX_GUESSES:
            raise InputError(
                f"its paths could mean over {MAX_GUESSES:,} clusters. List `argocd_clusters` in the config"
            )
    return guesses


def _agree(one: Guess, other: Guess) -> bool:
    return all(one[key] == other[key] for key in one.keys() & other.keys())


def _matches(tree: Tree, path: str, unknown: Sequence[str]) -> Iterator[Guess]:
    parts = re.split(f"({'|'.join(map(re.escape, unknown))})", path)
    pattern = re.compile("([^/.][^/]*)".join(map(re.escape, parts[::2])))
    is_file = path.endswith((".yaml", ".yml", ".json"))
    for match in filter(None, map(pattern.fullmatch, sorted(tree.files if is_file else tree.folders))):
        pairs = set(zip(parts[1::2], match.groups(), strict=True))
        if len(pairs) == len(dict(pairs)) and not any(value in SHARED_FOLDERS for _, value in pairs):
            yield dict(sorted(pairs))


def stand_in_gap(
    application_set: Declaration, application: dict[str, Any], clusters: Sequence[Cluster]
) -> OpaqueSource | None:
    """If its objects would be the same in any cluster, the gap matters only when the choice of clusters changes."""
    if all(each.is_exact for each in clusters):
        return None
    shaping = [sources_in(application), dig(application, "spec", "destination", "namespace")]
    if STAND_IN in str(shaping) or _computes_from_cluster(application_set):
        reason = (
            f"The ApplicationSet {application_set.name} uses a cluster's name, address or labels, and was rendered "
            f"with stand-ins for those. A real cluster may get other objects. {LIST_THEM}"
        )
        return OpaqueSource(reason, is_assumption=True)
    return None if all(each.origin in ("registered", "named") for each in clusters) else unknown_choice(application_set)


@lru_cache(maxsize=1)
def unknown_choice(application_set: Declaration) -> OpaqueSource:
    reason = (
        f"Git does not show which clusters the ApplicationSet {application_set.name} selects, so stand-ins were used."
    )
    selectors = [
        (path, value) for path, value in leaves(application_set.body["spec"]["generators"]) if "selector" in path
    ]
    return OpaqueSource(f"{reason} {LIST_THEM}", fingerprint=fingerprint_of(selectors), is_assumption=True)


@lru_cache(maxsize=1)
def _computes_from_cluster(application_set: Declaration) -> bool:
    """A condition or a function may depend on a value without leaving it in the result."""
    spec = application_set.body["spec"]
    if not spec.get("goTemplate"):
        return False
    template = dig(spec, "template", "spec")
    shaping = [*(dig(template, key) for key in ("source", "sources", "sourceHydrator")), spec.get("templatePatch")]
    shaping += [dig(template, "destination", "namespace"), spec["generators"]]
    texts = (str(each) for path, value in leaves(shaping) for each in (*path, value))
    actions = (action for text in texts for action in PLACEHOLDER.findall(text))
    return any(READS_CLUSTER.search(each) for each in actions if not ONLY_INSERTS.fullmatch(each))
