"""Expands an ApplicationSet into Applications, as its controller does."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from mergeops.apps.documents import load
from mergeops.apps.merge_patch import merge_patched
from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.apps.targets import STAND_IN
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.recent import Recent
from mergeops.core.resources import dig, items_at, leaves
from mergeops.core.results import generation
from mergeops.integrations.argocd.render.addresses import sources_in
from mergeops.integrations.argocd.render.clusters import Cluster
from mergeops.integrations.argocd.render.generators import Generators, has_generator, kinds_of
from mergeops.integrations.argocd.render.git_generator import FilesOf
from mergeops.integrations.argocd.render.parameters import Parameters
from mergeops.integrations.argocd.render.stand_in_fit import guesses_from_paths, missing_path
from mergeops.integrations.argocd.render.stand_ins import ClusterChoice, Guess
from mergeops.integrations.argocd.render.templates import Templates

CASCADING_FINALIZER = "resources-finalizer.argocd.argoproj.io"
TEMPLATE_METADATA = ("name", "labels", "annotations", "finalizers")
VALID_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?")
UNFILLED = re.compile(r"\{\{.*?\}\}|<no value>")

_expanded: "Recent[list[Generated]]" = Recent(max_entries=2000, max_size=20_000)


class Generated(NamedTuple):
    body: dict[str, Any]
    files: tuple[str, ...]
    """The files that its parameters were read from."""
    clusters: tuple[Cluster, ...]
    """Those that its parameters describe."""

    @property
    def is_assumed(self) -> bool:
        """Whether it is for a cluster that the set may not select at all."""
        return any(each.origin != "registered" for each in self.clusters)


class Expansion(NamedTuple):
    applications: list[Generated]
    left_out: list[tuple[Generated, str]]
    """Those for an assumed cluster that need a path which is not there, each with that path.

    One list often serves several Argo CDs, and each has folders only for its own clusters.
    """


def expand(
    tree: Tree, application_set: dict[str, Any], known: Sequence[Cluster] = (), files_of: FilesOf | None = None
) -> Expansion:
    """Raises InputError with a reason that can follow "It was not expanded: ".

    Without `files_of`, every git generator reads the tree.
    """
    files_of = files_of or (lambda _: tree)
    try:
        generated = _generated_once(files_of, application_set, known)
        if guesses := _guesses(tree, generated):
            generated = _generated(files_of, application_set, known, guesses)
        expansion = _without_missing_paths(tree, generated)
    except SHAPE_ERRORS as error:
        raise InputError(shape_problem(error)) from None
    for each in expansion.applications:
        _check(each.body)
    for name, count in Counter(each.body["metadata"]["name"] for each in expansion.applications).items():
        if count > 1:
            raise InputError(f"it gives {count} Applications called {name}. Put what tells them apart in the name")
    return expansion


def _generated_once(files_of: FilesOf, application_set: dict[str, Any], known: Sequence[Cluster]) -> list[Generated]:
    """A set with no git generator gives the same in every commit."""
    generate = partial(_generated, files_of, application_set, known, {})
    if any(has_generator(each, "git") for _, each in items_at(application_set, "spec", "generators")):
        return generate()
    digest = hashlib.sha256(repr((application_set, known)).encode()).digest()
    return _expanded.get((generation(), digest), generate, len)


def _generated(
    files_of: FilesOf, application_set: dict[str, Any], known: Sequence[Cluster], guesses: Mapping[str, Sequence[Guess]]
) -> list[Generated]:
    spec = application_set.get("spec")
    if not isinstance(dig(spec, "template"), dict):
        raise InputError("it has no template")
    templates = Templates(spec)
    generators = Generators(files_of, templates, ClusterChoice(spec, known, guesses))
    jobs: list[tuple[list[Any], Parameters]] = []
    for _, generator in items_at(spec, "generators"):
        for kind in kinds_of(generator):
            template = _merged(dig(generator, kind, "template"), dig(spec, "template"))
            with_patch = [template, dig(spec, "templatePatch")]
            jobs += [(with_patch, each) for each in generators.generate(generator, kind, {})]
    filled = templates.fill([(value, parameters.values) for value, parameters in jobs])
    return [
        Generated(_application(application_set, template, own_patch), tuple(dict.fromkeys(each.files)), each.clusters)
        for (template, own_patch), (_, each) in zip(filled, jobs, strict=True)
    ]


def _guesses(tree: Tree, generated: Sequence[Generated]) -> dict[str, list[Guess]]:
    guesses = defaultdict(list)
    for application in generated:
        for cluster in (each for each in application.clusters if each.origin == "stand-in"):
            for guess in guesses_from_paths(tree, application.body, cluster):
                guesses[cluster.name].append(guess)
    return guesses


def _without_missing_paths(tree: Tree, generated: list[Generated]) -> Expansion:
    paths = [
        (each, None if all(one.is_exact for one in each.clusters) else missing_path(tree, each.body))
        for each in generated
    ]
    unknown = [(each, path) for each, path in paths if path and STAND_IN in path]
    kept = [each for each, path in paths if not path or not (each.is_assumed or STAND_IN in path)]
    # Guesses take a stand-in's place. Nothing takes that of a cluster which is known to be there.
    if unplaced := [path for each, path in unknown if not kept or not each.is_assumed]:
        raise InputError(
            f"its path {unplaced[0]} depends on a cluster that git does not describe. "
            "List your clusters under `argocd_clusters` in the config"
        )
    if not kept:
        return Expansion(generated, [])  # No cluster could use it, and its targets will say why.
    return Expansion(kept, [(each, path) for each, path in paths if path and each.is_assumed and STAND_IN not in path])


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
