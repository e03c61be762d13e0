"""Accounts for every changed file: rendered, not reviewed and why, or no infrastructure at all."""

import re
from collections.abc import Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import MANIFEST_SUFFIXES
from mergeops.apps.catalog.layout import ancestors
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.fields import value_at
from mergeops.apps.render.rendered import Gap
from mergeops.apps.resources import dig
from mergeops.apps.trace import Tracer
from mergeops.core.errors import InputError
from mergeops.repo.config import CONFIG_PATHS

PROSE = re.compile(r"\.(md|rst|txt|adoc|png|jpe?g|gif|svg)$|(^|/)(LICENSE|OWNERS|NOTICE)[\w-]*$", re.IGNORECASE)
UNSUPPORTED = [
    (re.compile(pattern), f"{what} not rendered or judged.")
    for pattern, what in (
        (r"\.(jsonnet|libsonnet)$", "Jsonnet is"),
        (r"\.cue$", "CUE is"),
        (r"(^|/)helmfile[^/]*$|\.gotmpl$", "Helmfile is"),
        (r"\.(hcl|tf\.json|tfbackend)$", "This kind of HCL is"),
        (r"\.(bicep|nomad)$|(^|/)Pulumi\.[^/]*$", "This format is"),
        (
            r"(^|/)(Dockerfile|Containerfile)[^/]*$|(^|/)(docker-)?compose[^/]*\.ya?ml$",
            "Container builds and Compose files are",
        ),
        (r"(^|/)action\.ya?ml$|(^|/)\.gitlab-ci\.yml$|(^|/)Jenkinsfile$", "This kind of pipeline is"),
    )
]
PROJECT_FILE = re.compile(
    r"(^|/)\.[^/]*$|^\.|(^|/)(package(-lock)?|tsconfig|renovate|composer|mkdocs|pnpm-[\w-]+|openapi|swagger)\."
)


def gaps_in(target: TargetChange) -> Iterator[tuple[str, str]]:
    """What could not be rendered of a target, as a changed file and a reason."""
    label, paths = target.target.label, target.paths or sorted(target.target.defined_by)[:1]
    if error := target.now.error:
        yield from ((path, f"{label} could not be rendered. {error}") for path in paths)
    elif target.was.error:
        yield from ((path, f"{label} did not render before, so what was missing counts as new.") for path in paths[:1])
    for gap in filter(lambda each: _matters(each, target), (target.now if target.after else target.was).gaps):
        is_only_part = gap.path in paths and any(each.resource.family == "kubernetes" for each in target.changes)
        yield from ((path, gap.reason) for path in paths if path == gap.path or not is_only_part)
    if not target.changes and not error and not target.now.gaps:
        unseen = (
            "It changes nothing that renders with this repository's values, so what it does with others is unknown."
        )
        yield from ((path, unseen) for path in paths if "/templates/" in f"/{path}" and not PROSE.search(path))


def repointed(target: TargetChange, tracer: Tracer) -> Iterator[tuple[str, str]]:
    """An Argo CD source in git is rendered from the PR's own files, whichever repository and revision it names."""
    for change in (each for each in target.changes if each.resource.group == "argoproj.io"):
        for field in (each for each in change.fields if each.steps[-1:] in (("repoURL",), ("targetRevision",))):
            source = value_at(change.resource.body, field.steps[:-1])
            is_from_git = not dig(source, "chart") and not str(dig(source, "repoURL")).startswith("oci://")
            if is_from_git and field.after not in (None, "", "HEAD"):
                reason = f"{change.resource.label} has a new `{field.steps[-1]}`, whose content was not fetched."
                yield tracer.cause(change, field.steps).path, reason


def why_unused(comparison: Comparison, path: str) -> str | None:
    """For a changed file that no target reads. None if it is not infrastructure."""
    catalog = comparison.head if path in comparison.head.tree.files else comparison.base
    if path in CONFIG_PATHS or path.endswith("CODEOWNERS"):
        return "It decides who may do what, and counts only once it is merged. Read it yourself."
    if PROSE.search(path):
        return None
    if reason := next((reason for pattern, reason in UNSUPPORTED if pattern.search(path)), None):
        return reason
    try:
        return _why_undeployed(catalog, path)
    except InputError as error:
        return str(error)


def _why_undeployed(catalog: Catalog, path: str) -> str | None:
    tree, layout = catalog.tree, catalog.layout
    is_data = path.endswith(MANIFEST_SUFFIXES)
    if (is_data or path.endswith((".tfvars", ".env"))) and b"ENC[AES256_GCM" in tree.content(path):
        return "It is encrypted."
    units = layout.charts | {each.rpartition("/")[0] for each in (*layout.kustomizations, *layout.terraform)}
    is_in_unit = not (units - {""}).isdisjoint(ancestors(path))
    if path.endswith((".tf", ".tofu", ".tfvars")) or is_in_unit or (is_data and layout.looks_like_manifest(path)):
        return (
            "It is a test, a tool or an example, and is not deployed."
            if layout.is_not_deployed(path)
            else "No app that was found reads it."
        )
    if is_data and not layout.is_not_deployed(path) and not PROJECT_FILE.search(path):
        is_config = path.endswith(".json") or "/" not in path
        return None if is_config else "It is no manifest, and no app that was found reads it."
    return None


def _matters(gap: Gap, target: TargetChange) -> bool:
    """A missing chart or module is no gap in this review unless what goes into it changed."""
    if gap.fingerprint and target.before and target.after:
        return gap.fingerprint not in {each.fingerprint for each in target.was.gaps}
    if not gap.release:
        return not target.target.is_terraform or gap.path in target.paths
    stand_ins = (each.resource for each in target.changes if each.resource.family != "kubernetes")
    return any(each.name == gap.release or each.name.startswith(f"{gap.release}[") for each in stand_ins) or (
        gap.path is None and not target.changes and target.before != target.after
    )
