"""Makes a target of each Tanka environment: a `main.jsonnet` with a `spec.json`, or each one that it gives inline."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from mergeops.apps.catalog import words
from mergeops.apps.catalog.declarations import text_at
from mergeops.apps.catalog.environment_hints import ENVIRONMENT_LABELS
from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.render.sandbox import MissingProgramError
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.apps.tree import ancestors
from mergeops.core.errors import InputError
from mergeops.integrations.jsonnet import tanka
from mergeops.integrations.jsonnet.charts import chart_inputs
from mergeops.integrations.jsonnet.evaluation import evaluate
from mergeops.integrations.jsonnet.imports import TANKA_LIBRARY, Imports
from mergeops.integrations.jsonnet.sources import TankaSource
from mergeops.integrations.jsonnet.vendor import LOCK, MANIFEST, Vendor

ROOT_MARKERS = ("tkrc.yaml", MANIFEST)
SIGNS_OF_INLINE = (b"tanka.dev/v1alpha1", b"environment.new(")
CONTAINERS = ("environments", "envs", NO_ENVIRONMENT, ".", "")


class Found(NamedTuple):
    source: TankaSource
    environment: dict[str, Any] | None
    """None if it could not be read. Its rendering then says why."""

    @property
    def namespace(self) -> str | None:
        return text_at(self.environment, "spec", "namespace")


class TankaFinder(Finder):
    def declared(self) -> list[TargetNode]:
        found, inline = [], []
        for root, main in self._entry_points():
            imports, inputs = self._imports(root, main)
            source = TankaSource(root, main, None, frozenset(inputs))
            if tanka.spec_path(main) in self.tree.files:
                found.append(self._static(source))
            elif self._seems_inline(imports):
                inline.append((source, imports))
        found += self._inline(inline)
        return [self._node(each, [one for one in found if one.source.root == each.source.root]) for each in found]

    def _entry_points(self) -> Iterator[tuple[str, str]]:
        """Each with its project's folder."""
        for path in sorted(each for each in self.tree.files if posixpath.basename(each) == "main.jsonnet"):
            marked = (
                each
                for name in ROOT_MARKERS
                for each in ancestors(path)
                if posixpath.join(each, name) in self.tree.files
            )
            root = next(marked, None)
            if root is not None and "/vendor/" not in f"/{path}" and not self.layout.is_not_deployed(path):
                yield root, path

    def _imports(self, root: str, main: str) -> tuple[Imports, set[str]]:
        inputs = {main, tanka.spec_path(main), *(posixpath.join(root, each) for each in (*ROOT_MARKERS, LOCK))}
        try:
            vendor, libraries = Vendor(self.tree, root), tanka.libraries_of(root, main)
            imports = vendor.imports([main], libraries)
            reached = imports
            if vendor.packages and imports.missing - {TANKA_LIBRARY}:
                # A library that is yet to be fetched may import one of the project's, as many do `k.libsonnet`.
                own = self.tree.folders.get(posixpath.join(root, "lib"), ())
                reached = vendor.imports([main, *(each for each in own if each.endswith("sonnet"))], libraries)
        except InputError:
            return Imports(code={main}), inputs
        return imports, inputs | reached.inputs | chart_inputs(self.tree, reached.code)

    def _static(self, source: TankaSource) -> Found:
        with suppress(InputError):
            return Found(source, tanka.static_environment(self.tree, source.root, source.main))
        return Found(source, None)

    def _seems_inline(self, imports: Imports) -> bool:
        own = (each for each in imports.code if "/vendor/" not in f"/{each}" and self.layout.is_readable(each))
        return any(sign in self.tree.content(path) for path in own for sign in SIGNS_OF_INLINE)

    def _inline(self, candidates: Sequence[tuple[TankaSource, Imports]]) -> list[Found]:
        programs = [tanka.inline_program(each.main, imports, None, with_data=False) for each, imports in candidates]
        listings: list[Any] = [None] * len(programs)
        with suppress(InputError, MissingProgramError):
            listings = [each.value for each in evaluate(self.tree, programs)] if programs else []
        return [
            each for (source, _), listed in zip(candidates, listings, strict=True) for each in _listed(source, listed)
        ]

    def _node(self, found: Found, project: Sequence[Found]) -> TargetNode:
        source = found.source
        has_siblings = sum(each.source.main == source.main for each in project) > 1
        app, environment = self._names(found, project, has_siblings=has_siblings)
        spec = tanka.spec_path(source.main)
        target = Target(
            app,
            environment,
            (source,),
            namespace=found.namespace,
            key=(source.main, *([f"Environment/{source.name}"] if has_siblings else [])),
            home=source.main,
            defined_by=frozenset({spec if spec in self.tree.files else source.main}),
        )
        return TargetNode(target)

    def _names(self, found: Found, project: Sequence[Found], *, has_siblings: bool) -> tuple[str, str]:
        """Tanka's environments are often apps, such as `environments/loki`, or both, as in `environments/loki/prod`."""
        source, known = found.source, self.layout.structure.environments
        path = posixpath.relpath(f"/{posixpath.dirname(source.main)}", f"/{source.root}").split("/")
        named = (source.name or "").split("/")
        parts = [each for each in dict.fromkeys((*path, *(named if has_siblings else ()))) if each not in CONTAINERS]
        labels = (text_at(found.environment, "metadata", "labels", key) for key in ENVIRONMENT_LABELS)
        in_names = (words.environment_word(each, known) and each for each in (*parts, *named, *source.root.split("/")))
        said = [each for each in (*labels, *in_names) if each]
        environment = next((each for each in said if known.says_production(each)), next(iter(said), None))
        others = [each for each in parts if each not in said]
        is_one_app = len(project) > 1 and len({each.namespace for each in project}) == 1
        if others and not environment and (is_one_app or len(others) > 1):
            environment = others.pop()
        namespace = found.namespace if found.namespace != "default" else None
        fallback = posixpath.basename(source.root) or (
            namespace and words.without_environment(namespace, environment or "", known)
        )
        return "-".join(others) or fallback or "tanka", environment or NO_ENVIRONMENT


def _listed(source: TankaSource, environments: Any) -> list[Found]:
    if environments is not None:
        with suppress(InputError):
            completed = (tanka.completed(each, source.root, source.main) for each in environments)
            return [Found(replace(source, name=text_at(each, "metadata", "name")), each) for each in completed]
    return [Found(source, None)]
