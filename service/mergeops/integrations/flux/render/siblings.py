"""The objects that the other Kustomizations of a cluster deploy. One is built only if its files do not tell."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.inputs import wrapping_kustomization
from mergeops.apps.kustomizations import closure_of
from mergeops.core.resources import dig
from mergeops.integrations.flux.render.artifacts import Repository, artifact_of
from mergeops.integrations.flux.render.build import render_flux
from mergeops.integrations.flux.render.folders import folder_source
from mergeops.integrations.flux.render.referents import Referent, referents_in
from mergeops.integrations.flux.render.source import FluxSource
from mergeops.integrations.flux.render.variables import variables_of
from mergeops.integrations.flux.render.written import Holder


@dataclass(frozen=True)
class _Sibling:
    source: FluxSource
    inputs: frozenset[str]
    changes_objects: bool


class Siblings:
    def __init__(self, layout: Layout, repository: Repository) -> None:
        self._layout, self._tree, self._repository = layout, layout.tree, repository
        self._by_spec: dict[tuple[str, str], _Sibling | None] = {}
        self._built: dict[FluxSource, list[Referent]] = {}
        self._beside: dict[int, tuple[Sequence[dict[str, Any]], list[Referent]]] = {}

    def referents_beside(self, declaration: Declaration) -> list[Referent]:
        """Worked out once for all the declarations that share a list. Keeping the list keeps its id from reuse."""
        beside = declaration.beside
        if id(beside) not in self._beside:
            self._beside[id(beside)] = beside, [each for body in beside for each in referents_in(body)]
        return self._beside[id(beside)][1]

    def reads(self, kustomization: Declaration, path: str) -> bool:
        sibling = self._sibling(kustomization)
        return bool(sibling and path in sibling.inputs)

    def deployed_by(
        self, kustomization: Declaration, holders: Sequence[Holder], kind: str, name: str
    ) -> tuple[list[Referent], frozenset[str]]:
        """The objects of a kind and name that a Kustomization deploys, and the files that go into them."""
        sibling = self._sibling(kustomization)
        own = [each for each in holders if sibling and each.path in sibling.inputs]
        if not sibling or not own:
            return [], frozenset()
        files = frozenset(each.path for each in own)
        if not sibling.changes_objects:
            return [each.referent for each in own if each.referent], files
        if sibling.source not in self._built:
            resources = render_flux(self._tree, sibling.source, None, ()).resources
            objects = (each.body for each in resources if each.family == "kubernetes")
            self._built[sibling.source] = [each for body in objects for each in referents_in(body)]
        referents = [each for each in self._built[sibling.source] if (each.kind, each.name) == (kind, name)]
        return referents, files | kustomization.files | sibling.inputs.difference(self._layout.manifests)

    def _sibling(self, kustomization: Declaration) -> _Sibling | None:
        key = kustomization.home, json.dumps(kustomization.body.get("spec"))
        if key not in self._by_spec:
            self._by_spec[key] = self._read(kustomization)
        return self._by_spec[key]

    def _read(self, kustomization: Declaration) -> _Sibling | None:
        """What it refers to is not looked up in turn, so there can be no loop. Such variables stay as written."""
        spec = kustomization.body.get("spec")
        artifact = artifact_of(dig(spec, "sourceRef"), None, lambda *_: None, self._repository)
        source = folder_source(self._tree, kustomization, artifact)
        if not source:
            return None
        source = replace(source, variables=variables_of(dig(spec, "postBuild"), lambda *_: None))
        closure = closure_of(self._tree, wrapping_kustomization(source))
        sets_namespace = any(text_at(each, "namespace") for each in closure.kustomizations.values())
        changes_objects = closure.transforms or sets_namespace or source.overrides != "{}" or bool(source.variables)
        return _Sibling(source, frozenset(closure.inputs), changes_objects)
