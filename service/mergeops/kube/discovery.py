"""Asks a cluster which kinds it serves, and where."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote

from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.kube.api import ApiError, ClusterUnreachableError, Connection
from mergeops.kube.kinds import BUILT_IN, Kind, built_in_kind

API_VERSION = re.compile(r"([a-z0-9][a-z0-9.-]*/)?[a-z0-9]+")
# RBAC objects have the loosest names, such as `system:aggregate-to-view`.
OBJECT_NAME = re.compile(r"[A-Za-z0-9][\w.:@-]{0,252}", re.ASCII)
NAMESPACE_NAME = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")


class UnknownKindError(InputError):
    pass


class Discovery:
    """Only what was found is remembered, because a plan may add a kind."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._known = {(kind.api_version, kind.name): kind for kind in BUILT_IN}

    def exactly(self, api_version: str, name: str) -> Kind:
        if (api_version, name) not in self._known:
            self._known |= {(api_version, kind.name): kind for kind in self._served(api_version)}
        if kind := self._known.get((api_version, name)):
            return kind
        raise UnknownKindError(f"The cluster has no kind {name} in {api_version}.")

    def called(self, text: str) -> Kind:
        if kind := built_in_kind(text):
            return kind
        found = {kind.group: kind for kind in reversed(list(self._every_kind())) if kind.is_called(text)}
        if len(found) > 1:
            choices = sorted(f"{kind.plural}.{group}" for group, kind in found.items())
            raise ChoiceNeededError(f"Several kinds are called {text}. Which do you mean?", choices)
        if not found:
            raise UnknownKindError(f"The cluster has no kind called {text}.")
        return found.popitem()[1]

    def _every_kind(self) -> Iterator[Kind]:
        """Each group's preferred version comes first."""
        for group in self._connection.request("GET", "/apis").body["groups"]:
            for version in group["versions"]:
                # One extension server that is down must not hide the others.
                with suppress(ClusterUnreachableError):
                    yield from self._served(version["groupVersion"])

    def _served(self, api_version: str) -> list[Kind]:
        try:
            resources = self._connection.request("GET", _root(api_version)).body["resources"]
        except ApiError as error:
            if error.status != 404:
                raise
            return []
        return [
            Kind(each["kind"], api_version, each["name"], each["namespaced"], tuple(each.get("shortNames") or ()))
            for each in resources
            if "/" not in each["name"]
        ]


def cluster_wide_path(kind: Kind) -> str:
    return f"{_root(kind.api_version)}/{kind.plural}"


def collection_path(kind: Kind, namespace: str | None) -> str:
    if not kind.namespaced:
        return cluster_wide_path(kind)
    if namespace is not None and not NAMESPACE_NAME.fullmatch(namespace):
        raise InputError(f"{namespace!r} is not the name of a namespace.")
    return f"{_root(kind.api_version)}/namespaces/{namespace or 'default'}/{kind.plural}"


def object_path(kind: Kind, namespace: str | None, name: str) -> str:
    """An empty name would address every object of the kind, and one with a slash something else again."""
    if not OBJECT_NAME.fullmatch(name):
        raise InputError(f"{name!r} is not the name of one {kind.name}.")
    return f"{collection_path(kind, namespace)}/{quote(name, safe='')}"


def _root(api_version: str) -> str:
    if not API_VERSION.fullmatch(api_version):
        raise InputError(f"{api_version!r} is not an apiVersion.")
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
