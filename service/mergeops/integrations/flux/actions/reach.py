"""Works out where a Flux object deploys to, and what it would prune.

There are two witnesses. The object's inventory says what it applied last, and a render of this commit says what it
will apply next. Both are followed through the Kustomizations and HelmReleases that it deploys in turn.
"""

import re
from contextlib import suppress

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.fields import PlanData
from mergeops.contracts.run import COMMIT
from mergeops.core.errors import InputError
from mergeops.integrations.flux.actions.declared import Declared, declared_child
from mergeops.integrations.flux.client import Address, FluxObject, deploying_address, has_keeping_mark, owner_of, read
from mergeops.integrations.kubernetes.objects import annotation, placed, ref_of
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.objects import Object

CONTENT_FIELDS = (("values",), ("postRenderers",), ("patches",), ("components",), ("postBuild", "substitute"))


class Reach(PlanData):
    namespaces: list[str]
    cluster_kinds: list[str]
    prunes: list[tuple[str, str, str]]
    """The kind, namespace and name of each object that the next reconciliation would delete."""
    unrendered: list[str]
    """The Flux objects for which git does not tell what they will apply, or prune."""
    unbounded: str | None = None
    """Why it may reach anything at all."""


def wiring_of(found: FluxObject) -> dict[str, str]:
    """The settings that decide what it deploys, where, and as whom. A source's URL is left out: it may hold a token."""
    settings = {
        "source": found.source,
        "path": found.spec("path"),
        "chart": found.spec("chart", "spec", "chart"),
        "chart's repository": found.spec("chart", "spec", "sourceRef", "name"),
        "targetNamespace": found.spec("targetNamespace"),
        "storageNamespace": found.spec("storageNamespace"),
        "serviceAccountName": found.spec("serviceAccountName"),
        "kubeConfig": found.spec("kubeConfig", "secretRef", "name") or found.spec("kubeConfig", "configMapRef", "name"),
        "prune": found.spec("prune") and "true",
    }
    return {key: str(value) for key, value in settings.items() if value}


class ReachSurvey:
    """Gathers one object's reach. A bound reader raises OutOfScopeError if that leads outside the binding."""

    def __init__(self, catalog: Catalog, reader: Reader | None, *, trusts_inventory: bool, finds_prunes: bool) -> None:
        """Unless it `trusts_inventory`, only a render can show that an object stays within bounds."""
        self._catalog, self._reader = catalog, reader
        self._trusts_inventory, self._finds_prunes = trusts_inventory, finds_prunes
        self._visited: set[Address] = set()
        self._namespaces: set[str] = set()
        self._cluster_kinds: set[str] = set()
        self._prunes: set[Ref] = set()
        self._unrendered: list[str] = []
        self._unbounded: list[str] = []

    def reach_of(self, address: Address, declared: Declared | None) -> Reach:
        live = self._read(address)
        if live and declared and not _deploy_alike(live, declared.object):
            declared = None  # Flux follows the live spec, so what git renders is not what it will apply.
        self._visit(address, live, declared)
        return Reach(
            namespaces=sorted(self._namespaces),
            cluster_kinds=sorted(self._cluster_kinds),
            prunes=sorted((each.kind, each.namespace or "", each.name) for each in self._prunes),
            unrendered=self._unrendered,
            unbounded=next(iter(self._unbounded), None),
        )

    def _visit(self, address: Address, live: FluxObject | None, declared: Declared | None) -> None:
        self._visited.add(address)
        versions = [each for each in (live, declared.object if declared else None) if each]
        if reason := _why_unbounded(address, versions):
            self._unrendered.append(str(address))
            self._unbounded.append(reason)
            return
        for version in versions:
            self._namespaces.update(filter(None, (version.spec("targetNamespace"), version.spec("storageNamespace"))))

        inventory = live.inventory if live else None
        coming = [ref_of(each) for each in placed(declared.resources, self._reader)] if declared else []
        if not declared or not declared.is_complete or (live and not self._follows_this_repository(live)):
            self._unrendered.append(str(address))
            if inventory is None:
                self._unbounded.append(f"{address} cannot be rendered from this repository, and no inventory was read")
            elif not self._trusts_inventory:
                self._unbounded.append(f"what has piled up for {address} cannot be rendered from this repository")
        elif live and self._finds_prunes and any(each.prunes for each in versions):
            self._note_prunes(live, coming)

        for ref in (*coming, *(inventory or ())):
            if ref.namespace:
                self._namespaces.add(ref.namespace)
            else:
                self._cluster_kinds.add(ref.kind)
            child = deploying_address(ref)
            if child and child not in self._visited and ref not in self._prunes:
                self._visit_child(child, declared)

    def _visit_child(self, address: Address, parent: Declared | None) -> None:
        declared = declared_child(self._catalog, parent, address) if parent else None
        self._visit(address, self._read(address), declared)

    def _note_prunes(self, owner: FluxObject, coming: list[Ref]) -> None:
        staying = set(map(_identity, coming))
        for ref in owner.inventory or ():
            if _identity(ref) in staying or ref in self._prunes or self._is_kept(ref, owner):
                continue
            self._prunes.add(ref)
            child_address = deploying_address(ref)
            child = self._read(child_address) if child_address else None
            if child and _deletes_with_itself(child):
                self._note_removal(child)

    def _note_removal(self, child: FluxObject) -> None:
        if child.is_remote or child.inventory is None:
            self._unrendered.append(str(child))
            self._unbounded.append(f"it prunes {child}, and what that takes along is not known")
        else:
            self._note_prunes(child, coming=[])

    def _is_kept(self, ref: Ref, owner: FluxObject) -> bool:
        """Whether Flux would leave an object of the inventory alone, or it is gone already."""
        try:
            body = self._reader.get(ref) if self._reader else None
        except ApiError as error:
            if not error.is_lack_of_rights:
                raise
            return False  # Such as a Secret: nothing shows that it stays.
        if not body:
            return True
        if owner.kind == "HelmRelease":
            return _is_kept_by_helm(body)
        has_moved = owner_of(body) not in (None, owner.address)
        return has_moved or has_keeping_mark(body)

    def _read(self, address: Address) -> FluxObject | None:
        return read(self._reader, address) if self._reader else None

    def _follows_this_repository(self, live: FluxObject) -> bool:
        """Any repository can declare a Kustomization of any name. The commits that Flux reports show whose it is."""
        if live.kind != "Kustomization":
            return True
        revisions = [live.status(key) for key in ("lastAppliedRevision", "lastAttemptedRevision")]
        if not any(revisions) and live.source and (source := self._read(live.source)):
            revisions = [source.revision]
        # An OCI artifact names the commit that it was built from as its origin.
        for revision in (*revisions, live.status("lastAppliedOriginRevision")):
            commit = re.split(r"[:/]", str(revision))[-1]
            with suppress(InputError):
                if COMMIT.fullmatch(commit) and self._catalog.tree.snapshot.at(commit):
                    return True
        return False


def _deploy_alike(live: FluxObject, declared: FluxObject) -> bool:
    same_content = all(live.spec(*path) == declared.spec(*path) for path in CONTENT_FIELDS)
    return same_content and wiring_of(live) == wiring_of(declared)


def _why_unbounded(address: Address, versions: list[FluxObject]) -> str | None:
    if address.kind not in ("Kustomization", "HelmRelease"):
        return f"{address} is a source, which an object in any namespace may deploy from"
    if any(each.is_remote for each in versions):
        return f"{address} deploys to another cluster"
    return None


def _identity(ref: Ref) -> tuple[str, str, str, str | None]:
    """An object stays the same one at another version of its API."""
    return ref.api_version.rpartition("/")[0], ref.kind, ref.name, ref.namespace


def _is_kept_by_helm(body: Object) -> bool:
    """Helm never deletes a CRD from a chart's `crds/` folder. Unlike those from templates, it bears no release name."""
    is_from_crds = body["kind"] == "CustomResourceDefinition" and not annotation(body, "meta.helm.sh/release-name")
    return is_from_crds or annotation(body, "helm.sh/resource-policy") == "keep"


def _deletes_with_itself(found: FluxObject) -> bool:
    if found.is_suspended:
        return False
    policy = found.spec("deletionPolicy") or "MirrorPrune"
    return found.prunes if policy == "MirrorPrune" else policy != "Orphan"
