"""The questions that have an exact answer, and the everyday words for fields.

A `name` is an app, its release or a workload in it. An `environment` is `ENV` or `CLUSTER/ENV`, and None means all.
A `field` is one of the words below, a variable's name, a path in Helm values, a Terraform variable or attribute, or
the end of any field's path. With no field, `get` gives an overview, and `history` every change.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Get:
    name: str
    field: str | None = None
    environment: str | None = None


@dataclass(frozen=True)
class Compare:
    name: str | None
    """None compares the versions of all apps."""
    first: str
    second: str


@dataclass(frozen=True)
class History:
    name: str
    field: str | None = None
    environment: str | None = None


@dataclass(frozen=True)
class Uses:
    thing: str
    """A name, an image, a host, a module or a variable. `Secret/db` and `secret db` also say what kind it is."""
    environment: str | None = None


Query = Get | Compare | History | Uses

# Each everyday field, and the other ways to say it. Plurals are understood too.
FIELD_WORDS: dict[str, tuple[str, ...]] = {
    "image": ("container image", "docker image"),
    "version": ("tag", "image tag", "image version", "app version"),
    "chart version": ("chart", "helm chart", "helm chart version"),
    "replicas": ("replica count", "number of replicas", "pods", "pod count", "number of pods"),
    "resources": ("requests and limits", "resource requests and limits"),
    "requests": ("resource requests",),
    "limits": ("resource limits",),
    "cpu": (),
    "cpu request": ("requested cpu",),
    "cpu limit": (),
    "memory": ("ram", "mem"),
    "memory request": ("requested memory",),
    "memory limit": (),
    "hosts": ("hostname", "host name", "domain", "url", "ingress host"),
    "ports": (),
    "variables": ("env", "env vars", "environment variables"),
    "storage": ("storage size", "volume size", "disk", "disk size", "pvc size"),
    "storage class": (),
    "schedule": ("cron schedule",),
    "namespace": (),
    "service account": (),
}


def everyday_field(words: str) -> str | None:
    """Return the key of `FIELD_WORDS` that some words stand for. Words in capitals are a variable's name instead."""
    return None if words.isupper() and words not in ("CPU", "RAM") else _BY_SPELLING.get(_spelling(words))


def _spelling(words: str) -> str:
    return " ".join(word.removesuffix("s") for word in re.split(r"[\s-]+", words.strip().lower()))


_BY_SPELLING = {_spelling(each): field for field, others in FIELD_WORDS.items() for each in (field, *others)}
