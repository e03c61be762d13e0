"""Renders the Jsonnet of an Argo CD Application, and a Tanka environment."""

import json
from dataclasses import replace
from typing import Any

from mergeops.apps.charts import release_inputs
from mergeops.apps.render.rendered import Gap, Rendered, as_resources, is_object
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.render.sandbox import MissingProgramError
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.integrations.jsonnet import charts, tanka
from mergeops.integrations.jsonnet.evaluation import Program, evaluate
from mergeops.integrations.jsonnet.imports import imports_of
from mergeops.integrations.jsonnet.sources import JsonnetSource, TankaSource
from mergeops.integrations.jsonnet.vendor import Vendor
from mergeops.remote.fetcher import Fetcher

# A round renders the charts that the one before asked for.
MAX_ROUNDS = 20
MAX_CHARTS = 200


def render_directory(tree: Tree, source: JsonnetSource, namespace: str | None, fetcher: Fetcher) -> Rendered:
    snippets = [each.value for each in (*source.external, *source.arguments) if each.is_code]
    imports = imports_of(tree, source.paths, source.libraries, snippets)
    try:
        results = evaluate(tree, [Program(path, imports, source.external, source.arguments) for path in source.paths])
    except MissingProgramError as error:
        return _not_evaluated(error)
    rendered = Rendered()
    for path, (value, problem, _) in zip(source.paths, results, strict=True):
        documents = value if isinstance(value, list) else [] if value is None else [value]
        if not problem and not all(map(is_object, documents)):
            problem = f"{path} must give an object with an `apiVersion` and a `kind`, or a list of them."
        rendered.add(Rendered(as_resources(documents, namespace), error=problem))
    return rendered


def render_environment(tree: Tree, source: TankaSource, namespace: str | None, fetcher: Fetcher) -> Rendered:
    run = _TankaRun(tree, source, fetcher)
    try:
        resources = [
            resource
            for environment, data in run.environments()
            for resource in as_resources(tanka.applied_objects(data, environment), environment["spec"]["namespace"])
        ]
    except MissingProgramError as error:
        return _not_evaluated(error)
    except InputError as error:
        # Without a library or a chart, a failure says nothing about the repository's own code.
        run.so_far.gaps += run.unfetched[:1]
        return run.so_far if run.so_far.omissions else Rendered(error=str(error))
    return replace(run.so_far, resources=[*resources, *run.so_far.resources])


def _not_evaluated(error: MissingProgramError) -> Rendered:
    return Rendered(gaps=[Gap(f"Its Jsonnet was not evaluated. {error}")])


class _TankaRun:
    def __init__(self, tree: Tree, source: TankaSource, fetcher: Fetcher) -> None:
        vendor = Vendor(tree, source.root)
        self._imports = vendor.imports([source.main], tanka.libraries_of(source.root, source.main), fetcher)
        self._tree, self._source, self._fetcher = vendor.tree, source, fetcher
        self.unfetched = vendor.gaps
        """These matter only if the program fails, since it may never need those libraries."""
        self.so_far = Rendered()
        """The other gaps, and the values of the charts that could not be had."""
        self._note_if_not_inputs(self._imports.files)

    def environments(self) -> list[tuple[dict[str, Any], Any]]:
        """Each with its data. There is one, unless a file's environments could not be listed beforehand."""
        root, main, name = self._source.root, self._source.main, self._source.name
        if tanka.spec_path(main) in self._tree.files:
            environment = tanka.static_environment(self._tree, root, main)
            return [(environment, self._value_of(tanka.static_program(main, self._imports, environment)))]
        listed = self._value_of(tanka.inline_program(main, self._imports, name, with_data=True))
        found = [each for each in listed if name in (None, dig(each, "metadata", "name"))]
        if not found:
            raise InputError(
                f"{main} has no `spec.json` beside it, and gives no Environment {name or ''}".strip() + "."
            )
        if len(found) > 1:
            reason = (
                f"{main} gives {len(found)} environments, which cannot be told apart before its libraries are fetched. "
                "Only the first was rendered. Commit `vendor`, or write their `metadata` and `spec` without a library."
            )
            self.so_far.gaps.append(Gap(reason))
        return [(tanka.completed(found[0], root, main), found[0].get("data"))]

    def _value_of(self, program: Program) -> Any:
        answers: dict[str, Any] = {}
        for _ in range(MAX_ROUNDS):
            (result,) = evaluate(self._tree, [replace(program, answers=answers)])
            if not result.questions:
                if result.error:
                    raise InputError(result.error)
                return result.value
            if len({*answers, *result.questions}) > MAX_CHARTS:
                break
            answers |= {each: self._answer(*json.loads(each)) for each in dict.fromkeys(result.questions)}
        raise InputError(f"It renders more than {MAX_CHARTS} charts, or more than {MAX_ROUNDS} that need each other.")

    def _answer(self, tool: str, name: str, chart: str = "", options: Any = None) -> dict[str, Any]:
        if tool != "helm":
            self.so_far.gaps.append(Gap(f"It calls `kustomizeBuild` on {name}, which is not run. Check `tk diff`."))
            return {}
        release = charts.release_of(self._tree, name, chart, options)
        self._note_if_not_inputs(release_inputs(self._tree, release))
        rendered = render_helm(self._tree, release, release.release_namespace, self._fetcher)
        if rendered.error:
            raise InputError(rendered.error)
        # Any line of Jsonnet may change a chart's objects, so a missing chart matters to every change.
        self.so_far.gaps += [
            each if each.is_assumption else Gap(each.reason, cause=each.cause) for each in rendered.gaps
        ]
        self.so_far.resources += [each for each in rendered.resources if each.family != "kubernetes"]
        return charts.by_key([each.body for each in rendered.resources if each.family == "kubernetes"], options)

    def _note_if_not_inputs(self, paths: set[str]) -> None:
        own = (
            each for each in paths - self._source.inputs if each in self._tree.files and not self._tree.mount_of(each)
        )
        if path := min(own, default=None):
            self.so_far.gaps.append(
                Gap(f"It reads {path} by a path that is not written out, so changes there are missed.")
            )


FOR_ARGO_CD = Renderer(render_directory)
FOR_TANKA = Renderer(render_environment)
