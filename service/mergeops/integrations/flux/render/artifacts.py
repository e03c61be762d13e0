"""What source-controller would hand over for a source: whether that is this repository, and which of its files.

Files are left out by `.sourceignore` and `spec.ignore`. The syntax is that of `.gitignore`, but each file is judged by
itself. So unlike in git, a rule can bring back a file whose folder an earlier rule left out.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from mergeops.apps.own_repository import repository_name
from mergeops.apps.render.rendered import Gap
from mergeops.apps.tree import from_root
from mergeops.core.caching import cached_property
from mergeops.core.resources import dig, items_at
from mergeops.integrations.flux.render.fields import unknown_field_gaps
from mergeops.integrations.flux.render.globs import matches
from mergeops.integrations.flux.render.origins import Origin, origin_of
from mergeops.integrations.flux.render.referents import Referent
from mergeops.repo.snapshot import is_within

SPECIAL = re.compile(r"[*?\[\]\\]")
ALWAYS = ".git/ .gitignore .gitmodules .gitattributes"
# These apply only while the repository has no rule of its own.
DEFAULTS = """
    *.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml
    .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml
"""

BOOTSTRAP_SOURCE = "flux-system"
"""The name that `flux bootstrap` and the Flux Operator give to the source of the repository that they sync."""
MAX_INCLUDE_DEPTH = 3
FOLDER_COPY = re.compile(r"@(?P<alias>[\w-]+)/(?P<folder>(?:[^*?\[{]*/)?)(?:\*\*)?")

Find = Callable[[str, str, str | None], Referent | None]
"""Gives an object by its kind, name and namespace."""


@dataclass(frozen=True)
class _Rule:
    folder: str
    segments: list[str]
    brings_back: bool
    is_for_folders: bool
    plain_end: str
    """Text that every path it covers must hold, which rules most paths out quickly."""

    def covers(self, path: str) -> bool:
        prefix = f"{self.folder}/" if self.folder else ""
        if self.plain_end not in path or not path.startswith(prefix):
            return False
        names = path.removeprefix(prefix).split("/")
        if len(self.segments) == 1:
            candidates = names[:-1] if self.is_for_folders else names
            return any(_name_matches(self.segments[0], name) for name in candidates)
        return self._covers_from_top(names)

    def _covers_from_top(self, names: list[str]) -> bool:
        position, may_skip = 0, False
        for segment in self.segments:
            if segment in ("", "**"):
                may_skip = segment == "**"
                continue
            candidates = range(position, len(names) if may_skip else min(position + 1, len(names)))
            found = next((at for at in candidates if _name_matches(segment, names[at])), None)
            if found is None or "**" in segment:
                return False
            position, may_skip = found + 1, False
        return position > 0 and not (self.is_for_folders and position == len(names))


class IgnoreRules:
    def __init__(self, texts: Sequence[tuple[str, str]]) -> None:
        """Each text comes with the folder that it applies to. A later rule wins."""
        lines = [(folder, line) for folder, text in texts for line in text.splitlines()]
        own = [_rule(folder, line) for folder, line in lines if line.strip() and not line.startswith("#")]
        built_in = ALWAYS.split() if own else [*ALWAYS.split(), *DEFAULTS.split()]
        self._rules = [*(_rule("", line) for line in built_in), *own]

    def ignores(self, path: str) -> bool:
        return next((not rule.brings_back for rule in reversed(self._rules) if rule.covers(path)), False)


def _rule(folder: str, line: str) -> _Rule:
    pattern = line.removeprefix("!")
    if not pattern.endswith("\\ "):
        pattern = pattern.rstrip(" ")
    segments = pattern.removesuffix("/").split("/")
    plain_end = SPECIAL.split(segments[-1])[-1]
    return _Rule(folder, segments, line.startswith("!"), pattern.endswith("/"), plain_end)


def _name_matches(pattern: str, name: str) -> bool:
    return matches(pattern, name) if SPECIAL.search(pattern) else name == pattern


@dataclass(frozen=True)
class Repository:
    """What is known of the repository under review."""

    names: frozenset[str] = frozenset()
    """Each `owner/name` that it goes by."""
    ignore_files: tuple[tuple[str, str], ...] = ()
    """The folder and the text of each `.sourceignore`, the outermost first."""
    submodules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Include:
    artifact: "Artifact"
    from_path: str
    to_path: str


@dataclass(frozen=True)
class Artifact:
    label: str
    place: Literal["here", "other revision", "elsewhere", "unknown"]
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
    origin: Origin | None = None
    includes: tuple[Include, ...] = ()

    @property
    def has_pin(self) -> bool:
        """Whether this repository's files, if they are its own, may be those of another revision."""
        return bool(self.origin and not self.origin.is_usual)

    @property
    def at_pin(self) -> "Artifact":
        """For one that is taken for this repository."""
        return replace(self, place="other revision" if self.has_pin else "here")

    def holds(self, path: str) -> bool:
        is_checked_out = not self.only or any(is_within(path, folder) for folder in self.only)
        return is_checked_out and not self._ignore_rules.ignores(path)

    @cached_property
    def _ignore_rules(self) -> IgnoreRules:
        return IgnoreRules(self.ignore_texts)


def artifact_of(reference: Any, namespace: str | None, find: Find, repository: Repository, depth: int = 0) -> Artifact:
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
        includes = _includes(
            source.spec, namespace, find if depth < MAX_INCLUDE_DEPTH else lambda *_: None, repository, depth
        )
        return replace(_fetched(artifact, source, repository), includes=tuple(includes))
    return artifact


def _includes(spec: Any, namespace: str | None, find: Find, repository: Repository, depth: int) -> Iterator[Include]:
    for _, entry in items_at(spec, "include"):
        reference = {"kind": "GitRepository", "name": dig(entry, "repository", "name")}
        included = artifact_of(reference, namespace, find, repository, depth + 1)
        paths = from_root(dig(entry, "fromPath")), from_root(dig(entry, "toPath") or reference["name"])
        yield Include(included.at_pin if included.place == "here" else included, *paths)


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
        origin=origin_of(source.kind, spec),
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
