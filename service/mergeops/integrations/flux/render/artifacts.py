"""What source-controller would hand over for a source: whether that is this repository, and which of its files."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from mergeops.apps.own_repository import repository_name
from mergeops.apps.render.rendered import Gap
from mergeops.apps.tree import from_root
from mergeops.core.caching import cached_property
from mergeops.core.resources import dig, items_at
from mergeops.integrations.flux.render.fields import unknown_field_gaps
from mergeops.integrations.flux.render.referents import Referent
from mergeops.integrations.flux.render.source_ignore import IgnoreRules
from mergeops.repo.snapshot import is_within

BOOTSTRAP_SOURCE = "flux-system"
"""The name that `flux bootstrap` and the Flux Operator give to the source of the repository that they sync."""
FOLDER_COPY = re.compile(r"@(?P<alias>[\w-]+)/(?P<folder>(?:[^*?\[{]*/)?)(?:\*\*)?")

Find = Callable[[str, str, str | None], Referent | None]
"""Gives an object by its kind, name and namespace."""


@dataclass(frozen=True)
class Repository:
    """What is known of the repository under review."""

    names: frozenset[str] = frozenset()
    """Each `owner/name` that it goes by."""
    ignore_files: tuple[tuple[str, str], ...] = ()
    """The folder and the text of each `.sourceignore`, the outermost first."""
    submodules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Artifact:
    label: str
    place: Literal["here", "elsewhere", "unknown"]
    address: str = ""
    """Where it is fetched from, and at which revision. Empty if its source is not in git."""
    is_git: bool = False
    """Other artifacts are packed by a pipeline, which may start at any folder and may follow symlinks."""
    is_pinned: bool = False
    ignore_texts: tuple[tuple[str, str], ...] = ()
    only: tuple[str, ...] = ()
    """If there are any, the only folders that it holds."""
    copies: tuple[tuple[str, str], ...] = ()
    """For a generated artifact: each folder of its source, and where in the artifact that is put."""
    foreign: tuple[tuple[str, str], ...] = ()
    """Each folder that is filled from another repository, and the field that says so."""
    gaps: tuple[Gap, ...] = ()

    def holds(self, path: str) -> bool:
        is_checked_out = not self.only or any(is_within(path, folder) for folder in self.only)
        return is_checked_out and not self._ignore_rules.ignores(path)

    @cached_property
    def _ignore_rules(self) -> IgnoreRules:
        return IgnoreRules(self.ignore_texts)


def artifact_of(reference: Any, namespace: str | None, find: Find, repository: Repository) -> Artifact:
    """`reference` is a `sourceRef` in an object of that namespace."""
    kind, name = str(dig(reference, "kind") or "source"), str(dig(reference, "name") or "")
    namespace = str(dig(reference, "namespace") or "") or namespace
    source = find(kind, name, namespace)
    artifact = Artifact(
        label=f"{kind} {name}".strip(),
        place="here" if name == BOOTSTRAP_SOURCE else "unknown",
        is_git=kind == "GitRepository",
        ignore_texts=repository.ignore_files,
    )
    if source and kind == "ExternalArtifact":
        return _generated(artifact, source.spec, namespace, find, repository)
    if source and kind in ("GitRepository", "OCIRepository", "Bucket"):
        return _fetched(artifact, source, repository)
    return artifact


def _fetched(artifact: Artifact, source: Referent, repository: Repository) -> Artifact:
    spec = source.spec
    name = repository_name(dig(spec, "url") or f"{dig(spec, 'bucketName')}/{dig(spec, 'prefix') or ''}")
    revision = {str(path[-1]): str(value) for path, value in items_at(spec, "ref")}
    follows_branch = revision.get("name", "refs/heads/").startswith("refs/heads/")
    is_at_commit = not follows_branch or bool(revision.keys() & {"tag", "semver", "commit"})
    includes = (dig(each, "toPath") or dig(each, "repository", "name") for _, each in items_at(spec, "include"))
    submodules = repository.submodules if dig(spec, "recurseSubmodules") else ()
    return replace(
        artifact,
        place="here" if artifact.place == "here" else _place(source, name, repository),
        address=" ".join([name, *(f"at {key} {value}" for key, value in revision.items())]),
        is_pinned=is_at_commit if artifact.is_git else "digest" in revision,
        ignore_texts=(*artifact.ignore_texts, ("", str(dig(spec, "ignore") or ""))),
        only=tuple(from_root(each) for _, each in items_at(spec, "sparseCheckout")),
        foreign=(
            *((from_root(each), "include") for each in includes),
            *((each, "recurseSubmodules") for each in submodules),
        ),
        gaps=tuple(unknown_field_gaps(source.kind, source.name, spec)),
    )


def _place(source: Referent, name: str, repository: Repository) -> Literal["here", "elsewhere", "unknown"]:
    if not repository.names or "${" in name:
        return "unknown"
    if source.kind == "GitRepository":
        return "here" if name in repository.names else "elsewhere"
    # A pipeline names what it pushes after the repository, or at least after the repository's owner.
    address = str(dig(source.spec, "url") or "").lower()
    words = {word for each in repository.names for word in each.split("/")}
    return "elsewhere" if address and words.isdisjoint(address.split("/")) else "unknown"


def _generated(artifact: Artifact, spec: Any, namespace: str | None, find: Find, repository: Repository) -> Artifact:
    """An ArtifactGenerator is modelled where it copies whole folders from one source."""
    aliases, copies = set[str](), []
    for _, entry in items_at(spec, "copy"):
        origin, destination = (FOLDER_COPY.fullmatch(str(dig(entry, key))) for key in ("from", "to"))
        if not origin or not destination or entry.keys() - {"from", "to"}:
            aliases.clear()
            break
        aliases.add(origin["alias"])
        copies.append((from_root(origin["folder"]), from_root(destination["folder"])))
    sources = [each for _, each in items_at(spec, "sources") if {dig(each, "alias")} == aliases]
    keeps_layout = all(origin == destination for origin, destination in copies)
    if len(sources) != 1 or dig(sources[0], "kind") == "ExternalArtifact" or not (keeps_layout or len(copies) == 1):
        reason = (
            f"The `copy` rules that make {artifact.label} are not modelled, so its files were taken as they lie "
            "in git. Check them yourself, or copy whole folders from one source."
        )
        return replace(artifact, gaps=(Gap(reason),))
    return replace(artifact_of(sources[0], namespace, find, repository), copies=tuple(copies))
