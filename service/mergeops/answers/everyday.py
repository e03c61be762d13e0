"""Finds the fields that an everyday word stands for, in objects and in the values of charts that were not rendered."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from mergeops.answers.deployed import Deployed
from mergeops.answers.fields import Field, fields_in, keys_of, workload_of
from mergeops.answers.replicas import replica_fields
from mergeops.answers.variables import variable_fields
from mergeops.answers.versions import chart_fields, image_fields, version_fields
from mergeops.apps.fields import Steps, spell
from mergeops.core.resources import Resource, dig
from mergeops.kube.pod_specs import pod_spec_path

AMOUNT = re.compile(r"(?:^|\.)\w*[rR]esources\.(request|limit)s\.(?!storage$)(.+)")
HOST = re.compile(
    r"(^|\.)spec\.(rules\.host|host|hosts|hostnames|listeners\.hostname|servers\.hosts|virtualhost\.fqdn|routes\.match)$"
)
HOST_IN_VALUES = re.compile(
    r"(ingress|route|gateway|^server)\w*\.(.*\.)?(host|hostname|domain)s?(\.name)?$|^(global\.)?(host|hostname|domain)$",
    re.I,
)
ROUTING_KIND = re.compile(r"\w*Ingress\w*|\w*Route|Gateway|VirtualService|HTTPProxy")
HOST_RULE = re.compile(r"Host(?:SNI)?\(`([^`]+)`")
PORT = re.compile(r"\.containerPort$|^spec\.ports\.port$|^service\.(.*\.)?port$")
STORAGE = re.compile(r"\.requests\.storage$|(persistence|storage|volume|pvc)\w*\.(.*\.)?size$", re.IGNORECASE)
STORAGE_CLASS = re.compile(r"(^|\.)storageClass(Name)?$")
SCHEDULE = re.compile(r"(^|\.)schedule$")
SERVICE_ACCOUNT = re.compile(r"(^|\.)serviceAccount(Name|\.name)$")
OVERVIEW = ("image", "chart version", "replicas", "resources", "hosts")


def everyday_fields(app: Deployed, word: str) -> list[Field]:
    """`word` is a key of `FIELD_WORDS`."""
    return list(FINDERS[word](app))


def _matching(app: Deployed, pattern: re.Pattern[str]) -> Iterator[tuple[Resource, Steps, re.Match[str]]]:
    for resource in app.objects:
        if resource.family in ("kubernetes", "values") and resource.kind != "CustomResourceDefinition":
            for steps, value in fields_in(resource.body):
                if value not in ("", [], {}) and (found := pattern.search(keys_of(steps))):
                    yield resource, steps, found


def _part_of(app: Deployed, resource: Resource, steps: Steps) -> str:
    """In values and custom resources, the keys on the way tell which component a field belongs to."""
    if pod_spec_path(resource) or resource.kind in ("Service", "PersistentVolumeClaim"):
        return workload_of(app, resource, steps)
    outer = steps[: steps.index("resources")] if "resources" in steps else steps[:-1]
    return "/".join(filter(None, (app.neutral(resource.name), spell(outer).removeprefix("spec").lstrip("."))))


def _amounts(app: Deployed, of: str = "", bound: str = "") -> Iterator[Field]:
    for resource, steps, found in _matching(app, AMOUNT):
        if bound in ("", found[1]) and of in ("", found[2]):
            yield Field(app, resource, steps, f"{found[2]} {found[1]}", _part_of(app, resource, steps))


def _by_key(what: str, pattern: re.Pattern[str], app: Deployed) -> Iterator[Field]:
    for resource, steps, _ in _matching(app, pattern):
        yield Field(app, resource, steps, what, _part_of(app, resource, steps))


def _hosts(app: Deployed) -> Iterator[Field]:
    routed = (each for each in _matching(app, HOST) if ROUTING_KIND.fullmatch(each[0].kind))
    in_values = (each for each in _matching(app, HOST_IN_VALUES) if _is_enabled_in_values(*each[:2]))
    seen = set()
    for resource, steps, _ in (*routed, *in_values):
        whole = Field(app, resource, steps, "host", "", _hosts_in_rule if steps[-1] == "match" else lambda each: each)
        is_list = isinstance(whole.value, list)
        for field in (
            [Field(app, resource, (*steps, at), "host", "") for at in range(len(whole.value))] if is_list else [whole]
        ):
            if field.value and str(field.value) not in seen:
                seen.add(str(field.value))
                yield field


def _hosts_in_rule(rule: Any) -> str:
    return ", ".join(HOST_RULE.findall(str(rule)))


def _is_enabled_in_values(resource: Resource, steps: Steps) -> bool:
    keys = [step for step in steps if isinstance(step, str)]
    switches = (dig(resource.body, *keys[:depth], "enabled") for depth in range(len(keys)))
    return resource.family == "values" and not any(each is False for each in switches)


def _namespaces(app: Deployed) -> Iterator[Field]:
    for namespace, resource in {each.namespace: each for each in reversed(app.objects) if each.namespace}.items():
        body = {"metadata": {"namespace": namespace}}
        stated = Resource(resource.family, resource.kind, resource.name, body, namespace, resource.group)
        yield Field(app, stated, ("metadata", "namespace"), "namespace", "")


FINDERS: dict[str, Callable[[Deployed], Iterator[Field]]] = {
    "image": image_fields,
    "version": version_fields,
    "chart version": chart_fields,
    "replicas": replica_fields,
    "resources": _amounts,
    "requests": partial(_amounts, bound="request"),
    "limits": partial(_amounts, bound="limit"),
    **{
        f"{of} {bound}".strip(): partial(_amounts, of=of, bound=bound)
        for of in ("cpu", "memory")
        for bound in ("", "request", "limit")
    },
    "hosts": _hosts,
    "ports": partial(_by_key, "port", PORT),
    "variables": variable_fields,
    "storage": partial(_by_key, "storage", STORAGE),
    "storage class": partial(_by_key, "storage class", STORAGE_CLASS),
    "schedule": partial(_by_key, "schedule", SCHEDULE),
    "namespace": _namespaces,
    "service account": partial(_by_key, "service account", SERVICE_ACCOUNT),
}
