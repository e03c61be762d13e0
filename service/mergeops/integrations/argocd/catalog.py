"""Makes a target of each Application, and expands each ApplicationSet into Applications as its controller does."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple

from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.documents import load
from mergeops.apps.merge_patch import merge_patched
from mergeops.apps.render.rendered import SHAPE_ERRORS, fingerprint_of, shape_problem
from mergeops.apps.targets import NO_ENVIRONMENT, Controller, OpaqueSource, Pruning, Target
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves
from mergeops.integrations.argocd.render.generators import Generators, Parameters, kinds_of
from mergeops.integrations.argocd.render.sources import application_sources, own_repository_urls, sources_in, url_of
from mergeops.integrations.argocd.render.templates import Templates

CASCADING_FINALIZER = "resources-finalizer.argocd.argoproj.io"
TEMPLATE_METADATA = ("name", "labels", "annotations", "finalizers")
VALID_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?")
UNFILLED = re.compile(r"\{\{.*?\}\}|<no value>")

IN_CLUSTER = ("in-cluster", "https://kubernetes.default.svc")


class Generated(NamedTuple):
    body: dict[str, Any]
    files: tuple[str, ...]
    """The files that its parameters were read from."""


def expand(tree: Tree, application_set: dict[str, Any]) -> list[Generated]:
    """Raises InputError with a reason that can follow "It was not expanded: "."""
    try:
        generated = _generated(tree, application_set)
    except SHAPE_ERRORS as error:
        raise InputError(shape_problem(error)) from None
    for each in generated:
        _check(each.body)
    for name, count in Counter(each.body["metadata"]["name"] for each in generated).items():
        if count > 1:
            raise InputError(f"it gives {count} Applications called {name}. Put what tells them apart in the name")
    return generated


def _generated(tree: Tree, application_set: dict[str, Any]) -> list[Generated]:
    spec = application_set.get("spec")
    if not isinstance(dig(spec, "template"), dict):
        raise InputError("it has no template")
    templates = Templates(spec)
    generators = Generators(tree, templates)
    jobs: list[tuple[dict[str, Any], Parameters]] = []
    for _, generator in items_at(spec, "generators"):
        for kind in kinds_of(generator):
            template = _merged(dig(generator, kind, "template"), dig(spec, "template"))
            jobs += [(template, each) for each in generators.generate(generator, kind, {})]
    patch = dig(spec, "templatePatch")
    filled = templates.fill([([template, patch], parameters.values) for template, parameters in jobs])
    return [
        Generated(_application(application_set, template, own_patch), tuple(dict.fromkeys(parameters.files)))
        for (template, own_patch), (_, parameters) in zip(filled, jobs, strict=True)
    ]


def _merged(own: Any, shared: Any) -> Any:
    """A generator's own template wins wherever it is not empty."""
    if not isinstance(own, dict) or not isinstance(shared, dict):
        return own or shared if shared is not None else own
    both = {key: _merged(own[key], shared[key]) for key in own.keys() & shared.keys() if key != "valuesObject"}
    return shared | own | both


def _application(application_set: dict[str, Any], template: dict[str, Any], patch: str | None) -> dict[str, Any]:
    metadata = {key: value for key in TEMPLATE_METADATA if (value := dig(template, "metadata", key))}
    if not dig(application_set, "spec", "syncPolicy", "preserveResourcesOnDeletion"):
        metadata.setdefault("finalizers", [CASCADING_FINALIZER])
    application = {"metadata": metadata, "spec": template.get("spec") or {}}
    if patch:
        application = _patched(application, patch)
    namespace = dig(application_set, "metadata", "namespace")
    return {
        **application,
        "apiVersion": application_set["apiVersion"],
        "kind": "Application",
        "metadata": {**application["metadata"], "namespace": namespace},
    }


def _patched(application: dict[str, Any], text: str) -> dict[str, Any]:
    """A strategic merge patch. In an Application, the finalizers are the only list that it merges."""
    try:
        patch: Any = next(iter(load(text)), {})
    except InputError as error:
        raise InputError(f"its templatePatch is not YAML once it is filled in ({error})") from error
    if not isinstance(patch, dict):
        raise InputError("its templatePatch must give keys and values")
    if any(str(step).startswith("$") for path, _ in leaves(patch) for step in path):
        raise InputError("its templatePatch has a directive such as `$patch`, which is not modelled. Use `null`")
    patched: dict[str, Any] = merge_patched(application, patch)
    if added := dig(patch, "metadata", "finalizers"):
        finalizers = dict.fromkeys((*added, *application["metadata"].get("finalizers", ())))
        patched["metadata"] = {**patched["metadata"], "finalizers": list(finalizers)}
    # No patch may change the project.
    return patched | {"spec": {**patched["spec"], "project": dig(application, "spec", "project")}}


def _check(application: dict[str, Any]) -> None:
    name = str(dig(application, "metadata", "name") or "")
    places = [str(source.get(key)) for source in sources_in(application) for key in ("repoURL", "path", "chart")]
    if unfilled := next(filter(None, map(UNFILLED.search, (name, *places))), None):
        raise InputError(
            f"its template leaves {unfilled[0]} in a name or a path. Check the parameter's name, and `goTemplate`"
        )
    if not VALID_NAME.fullmatch(name):
        raise InputError(f"its template gives the name {name!r}, which is not valid")


class ApplicationFinder(Finder):
    """Remembers the sources that it has seen, since together they tell which addresses are this repository's."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._seen: dict[str, dict[str, Any]] = {}

    def deployed_by(self, declarations: Sequence[Declaration]) -> Iterator[TargetNode]:
        applications: list[tuple[Declaration, Declaration | None]] = []
        for each in declarations:
            if each.kind == "Application":
                applications.append((each, None))
            elif each.kind == "ApplicationSet":
                try:
                    applications += [(generated, each) for generated in self._generated(each)]
                except InputError as error:
                    yield _unexpanded(each, error)
        for application, _ in applications:
            for source in sources_in(application.body):
                self._seen[repr(source)] = source
        own_urls = own_repository_urls(self.tree, list(self._seen.values())) if applications else set()
        for application, application_set in applications:
            yield self._node(application, application_set, own_urls)

    def _generated(self, application_set: Declaration) -> Iterator[Declaration]:
        for body, read in expand(self.tree, application_set.body):
            home, files = read[0] if read else application_set.home, application_set.files.union(read)
            yield replace(application_set, body=body, home=home, files=files, generated_by=application_set)

    def _node(self, application: Declaration, application_set: Declaration | None, own_urls: Set[str]) -> TargetNode:
        body = application.body
        found = application_sources(self.tree, application, own_urls)
        destination = dig(body, "spec", "destination")
        cluster = text_at(destination, "name") or text_at(destination, "server")
        ours = (each for each in sources_in(body) if url_of(each) in own_urls)
        controller = Controller(
            application.name,
            text_at(body, "metadata", "namespace"),
            revision=next((text_at(each, "targetRevision") for each in ours), None),
            auto_sync=_syncs_by_itself(body),
            destination=None if cluster in IN_CLUSTER else cluster,
            pruning=_pruning(body),
            cascades=_cascades(body, application_set),
            generated_by=application_set.name if application_set else None,
        )
        target = Target(
            application.name,
            NO_ENVIRONMENT,
            found.sources,
            namespace=text_at(destination, "namespace"),
            delivery="argocd",
            controller=controller,
            key=(*([application_set.reference] if application_set else []), application.reference),
            home=application.home,
            defined_by=application.files | found.files,
        )
        return TargetNode(target, found.folder, application)


def _unexpanded(application_set: Declaration, error: InputError) -> TargetNode:
    digest = fingerprint_of(application_set.body.get("spec"))
    unknown = OpaqueSource(f"The ApplicationSet {application_set.name} was not expanded: {error}.", digest=digest)
    namespace = text_at(application_set.body, "metadata", "namespace")
    cascades = not dig(application_set.body, "spec", "syncPolicy", "preserveResourcesOnDeletion")
    target = Target(
        application_set.name,
        NO_ENVIRONMENT,
        (unknown,),
        delivery="argocd",
        controller=Controller(application_set.name, namespace, cascades=cascades, generated_by=application_set.name),
        key=(application_set.reference,),
        home=application_set.home,
        defined_by=application_set.files,
    )
    return TargetNode(target, None, application_set)


def _syncs_by_itself(application: dict[str, Any]) -> bool:
    automated = dig(application, "spec", "syncPolicy", "automated")
    return automated is not None and dig(automated, "enabled") is not False


def _pruning(application: dict[str, Any]) -> Pruning:
    if "Prune=false" in _sync_options(application):
        return "never"
    prunes = _syncs_by_itself(application) and dig(application, "spec", "syncPolicy", "automated", "prune")
    return "automatic" if prunes and "Prune=confirm" not in _sync_options(application) else "manual"


def _cascades(application: dict[str, Any], application_set: Declaration | None) -> bool:
    """An ApplicationSet gives the finalizer to each Application that has none, unless it is told to preserve them."""
    if "Delete=false" in _sync_options(application):
        return False
    finalizers = [str(each) for _, each in items_at(application, "metadata", "finalizers")]
    if application_set and not finalizers:
        return not dig(application_set.body, "spec", "syncPolicy", "preserveResourcesOnDeletion")
    return any(each.partition("/")[0] == CASCADING_FINALIZER for each in finalizers)


def _sync_options(application: dict[str, Any]) -> list[str]:
    return [str(each) for _, each in items_at(application, "spec", "syncPolicy", "syncOptions")]
