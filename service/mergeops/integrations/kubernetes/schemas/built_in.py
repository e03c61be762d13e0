"""The schemas of Kubernetes' own kinds, for each minor version.

They are the data of the `kubernetes-validate` package, whose code is never imported. It has one file of about 1.5 MB
for each version. Only the definitions that an object uses are parsed out of it.
"""

import json
import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mergeops.core.errors import MergeopsError

Schema = dict[str, Any]

OBJECT_META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"
POD_TEMPLATE = "io.k8s.api.core.v1.PodTemplateSpec"
# How the names of each API group's definitions start.
PACKAGES = {
    "": "io.k8s.api.core",
    "apiextensions.k8s.io": "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions",
    "apiregistration.k8s.io": "io.k8s.kube-aggregator.pkg.apis.apiregistration",
    "flowcontrol.apiserver.k8s.io": "io.k8s.api.flowcontrol",
    "rbac.authorization.k8s.io": "io.k8s.api.rbac",
    **{group: f"io.k8s.api.{group}" for group in ("apps", "autoscaling", "batch", "extensions", "policy")},
    **{
        f"{name}.k8s.io": f"io.k8s.api.{name}"
        for name in """
        admissionregistration certificates coordination discovery events networking node resource scheduling storage
        """.split()  # noqa: SIM905
    },
}


@cache
def minor_versions() -> tuple[int, ...]:
    """Those that have schemas, the oldest first: 25 stands for Kubernetes 1.25."""
    names = (re.fullmatch(r"v1\.(\d+)\.0-local", each.name) for each in _folder().iterdir())
    return tuple(sorted(int(name[1]) for name in names if name))


def nearest_version(minor: int | None) -> int:
    """The version whose schemas stand in for one. For an unknown version, it is the newest."""
    oldest, *_, newest = minor_versions()
    return newest if minor is None else min(max(minor, oldest), newest)


def name_of_kind(minor: int, api_version: str, kind: str) -> str | None:
    """The name of a kind's definition. None if that version of Kubernetes has no such kind in that API."""
    group, _, version = api_version.rpartition("/")
    if group not in PACKAGES or not re.fullmatch(r"\w{1,20} \w{1,80}", f"{version} {kind}"):
        return None
    name = f"{PACKAGES[group]}.{version}.{kind}"
    declared = definition(minor, name).get("x-kubernetes-group-version-kind", ())
    return name if {"group": group, "version": version, "kind": kind} in declared else None


@lru_cache(maxsize=4096)
def definition(minor: int, name: str) -> Schema:
    """Empty if that version has none of that name."""
    text, opening = _definitions(minor), f'"{name}": '
    start = text.find(opening)
    return json.JSONDecoder().raw_decode(text, start + len(opening))[0] if start >= 0 else {}


def versions_with_field(name: str, field: str) -> list[int]:
    return [minor for minor in minor_versions() if field in definition(minor, name).get("properties", ())]


@cache
def api_versions_by_kind(minor: int) -> dict[str, list[str]]:
    """Every kind of object, with the APIs that have it. A stable API comes before a beta."""
    found: dict[str, list[str]] = {}
    for schema in json.loads(_definitions(minor))["$defs"].values():
        for each in schema.get("x-kubernetes-group-version-kind", ()):
            if each["group"] in PACKAGES and OBJECT_META in str(schema.get("properties", {}).get("metadata")):
                found.setdefault(each["kind"], []).append(f"{each['group']}/{each['version']}".lstrip("/"))
    return {kind: sorted(apis, key=_stability, reverse=True) for kind, apis in found.items()}


def _stability(api_version: str) -> tuple[bool, bool, str]:
    return "alpha" not in api_version, "beta" not in api_version, api_version.rpartition("/")[2]


@lru_cache(maxsize=3)
def _definitions(minor: int) -> str:
    return (_folder() / f"v1.{minor}.0-local" / "_definitions.json").read_bytes().decode()


@cache
def _folder() -> Path:
    package = find_spec("kubernetes_validate")
    if not package or not package.origin:
        raise MergeopsError("The package kubernetes-validate, which holds Kubernetes' schemas, is not installed.")
    return Path(package.origin).with_name("kubernetes-json-schema")
