"""Modules and charts that can change without a commit."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qs

from mergeops.apps.hcl.file_names import is_local
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.terraform.render.evaluate import MODULE_SOURCE

GIT_PREFIXES = ("git::", "git@", "github.com/", "bitbucket.org/")
REGISTRY_ADDRESS = re.compile(r"(?:[\w.-]+/)?[\w-]+/[\w-]+/\w+(?://.*)?")
EXACT_VERSION = re.compile(r"=? ?v?\d[\d.]*(?:[-+][\w.+-]+)?")
TAG_OR_COMMIT = re.compile(r"[0-9a-f]{7,64}$|v?\d+$|.*\d\.\d")
UNPINNED = "The {} is not pinned, so a run takes whatever is newest."


def unpinned_modules(resource: Resource) -> Iterator[Violation]:
    source = resource.body.get("source")
    if resource.kind not in ("module", MODULE_SOURCE) or not isinstance(source, str) or is_local(source):
        return
    if source.startswith(GIT_PREFIXES):
        ref = parse_qs(source.partition("?")[2]).get("ref", [""])[0]
        if not TAG_OR_COMMIT.match(ref):
            message = "The module follows a branch, so whoever pushes there changes what is applied."
            yield Violation("pinning/module", "medium", ("source",), message)
    elif source.startswith("tfr://") and "version=" not in source:
        yield Violation("pinning/module", "medium", ("source",), UNPINNED.format("module"))
    elif REGISTRY_ADDRESS.fullmatch(source):
        yield from _unpinned("pinning/module", "module", resource)


def unpinned_charts(resource: Resource) -> Iterator[Violation]:
    chart = resource.body.get("chart")
    if resource.kind == "helm_release" and isinstance(chart, str):
        is_remote = "repository" in resource.body or chart.startswith("oci://")
        if is_remote and "@sha256:" not in chart:
            yield from _unpinned("pinning/chart", "chart", resource)


def _unpinned(rule: str, noun: str, resource: Resource) -> Iterator[Violation]:
    version = resource.body.get("version", "")
    if not isinstance(version, str) or EXACT_VERSION.fullmatch(version.strip()):
        return
    if version not in ("", "*", "latest") and (">" not in version.replace("~>", "") or "<" in version):
        yield Violation(
            rule, "low", ("version",), f"The {noun}'s version is a range, so it can change without a commit."
        )
    else:
        yield Violation(rule, "medium", ("version",), UNPINNED.format(noun))


RULES = RuleSet(
    "terraform",
    {
        "pinning/module": "A module is not pinned to one version.",
        "pinning/chart": "A chart is not pinned to one version.",
    },
    state=[unpinned_modules, unpinned_charts],
)
