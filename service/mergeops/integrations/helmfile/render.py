"""Renders a release with the renderer for its kind of chart, and then does what Helmfile does to the objects."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from mergeops.apps.charts import chart_files
from mergeops.apps.render.rendered import Gap, Rendered, fingerprint_of
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import KustomizeSource, RemoteChart
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import leaves
from mergeops.integrations.helm.render.releases import SYNTAX_ERROR, not_rendered, render_helm
from mergeops.integrations.helm.render.template import Release
from mergeops.integrations.helmfile.addressed_charts import is_addressed, mounted
from mergeops.integrations.helmfile.sources import Additions, ChartRelease, KustomizeRelease, ReleaseSource
from mergeops.integrations.helmfile.templates.unknowns import Unknown, branches_in, subject_of, values_named
from mergeops.integrations.kubernetes.render import render_manifests
from mergeops.integrations.kustomize.render import render_kustomize
from mergeops.remote.errors import FetchError, NotFetchedError, cause_of
from mergeops.remote.fetcher import OFFLINE, Fetcher

PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")


def render_release(tree: Tree, source: ReleaseSource, namespace: str | None, fetcher: Fetcher) -> Rendered:
    additions = source.additions
    if isinstance(source, ChartRelease):
        rendered = _render_chart(tree, source, namespace, fetcher)
    elif isinstance(source, KustomizeRelease):
        rendered = render_kustomize(tree, source, namespace, fetcher)
    else:
        rendered = render_manifests(tree, source, namespace, fetcher)
    if (patches := json.loads(additions.patches)) and not rendered.error:
        _patch(tree, rendered, patches, namespace, fetcher)
    if rendered.error and _may_be_about_a_stand_in(rendered.error, additions):
        rendered.gaps.append(Gap(f"It does not render with stand-ins for what git does not hold ({rendered.error})."))
        rendered.error = None
    unknowns = (*additions.unknowns, *_stand_ins(additions, rendered), *_branches_of_chart(tree, source))
    rendered.gaps += [*additions.gaps, *dict.fromkeys(each.gap for each in unknowns)]
    return rendered


def _render_chart(tree: Tree, source: ChartRelease, namespace: str | None, fetcher: Fetcher) -> Rendered:
    chart = source.chart
    if not isinstance(chart, RemoteChart) or not is_addressed(chart):
        return render_helm(tree, source, namespace, fetcher)
    try:
        tree, folder = mounted(tree, chart, fetcher)
    except (NotFetchedError, FetchError) as error:
        rendered = render_helm(tree, source, namespace, OFFLINE)
        gap = Gap(not_rendered(chart, str(error)), None, source.release, cause_of(error))
        rendered.gaps = [gap if each.release else each for each in rendered.gaps]
        return rendered
    return render_helm(tree, replace(source, chart=folder), namespace, fetcher)


def _patch(tree: Tree, rendered: Rendered, patches: dict[str, Any], namespace: str | None, fetcher: Fetcher) -> None:
    objects = [each for each in rendered.resources if each.family == "kubernetes"]
    if not objects:
        reason = "Its patches were not applied, since its chart was not rendered."
        rendered.gaps.append(Gap(reason, fingerprint=fingerprint_of(patches), cause="remote"))
        return
    transformers = {f"transformer-{at}.yaml": [each] for at, each in enumerate(patches.get("transformers", ()))}
    documents = {
        "kustomization.yaml": [{**patches, "resources": ["objects.yaml"], "transformers": list(transformers)}],
        "objects.yaml": [each.body for each in objects],
        **transformers,
    }
    texts = {
        name: "\n---\n".join(json.dumps(one, ensure_ascii=False) for one in each) for name, each in documents.items()
    }
    alone = Tree(tree.snapshot, {}).edited({f"release/{name}": text.encode() for name, text in texts.items()})
    patched = render_kustomize(alone, KustomizeSource(("release",)), namespace, fetcher)
    rendered.gaps += [Gap(each.reason) for each in patched.gaps]
    if patched.error and rendered.omissions:
        rendered.gaps.append(Gap(f"A patch failed ({patched.error}). It may be for a part that was not rendered."))
    elif patched.error:
        rendered.error = f"A patch of the release failed: {patched.error}"
    elif patched.resources:
        rendered.resources = [each for each in rendered.resources if each.family != "kubernetes"] + patched.resources


def _may_be_about_a_stand_in(error: str, additions: Additions) -> bool:
    """A chart's schema may want a number, or one word of a few. A chart may require a secret that is not in git."""
    if additions.lacks_secrets and not SYNTAX_ERROR.search(error):
        return True
    words = set(re.findall(r"[\w-]+", error)) if "schema" in error else set()
    return any(f"${{{name}}}" in error or not words.isdisjoint(keys[-1:]) for keys, name in additions.stand_ins)


def _stand_ins(additions: Additions, rendered: Rendered) -> Iterator[Unknown]:
    """Each place that holds one, among the values and in the objects. The text around it may change freely."""
    names = {name for _, name in additions.stand_ins}
    yield from (Unknown(subject_of(name), None, fingerprint_of(keys, name)) for keys, name in additions.stand_ins)
    for resource in rendered.resources if names else ():
        for path, value in leaves(resource.body):
            for name in sorted(names.intersection(PLACEHOLDER.findall(value))) if isinstance(value, str) else ():
                keys = [step for step in path if isinstance(step, str)]
                yield Unknown(subject_of(name), None, fingerprint_of(resource.kind, keys, name))


def _branches_of_chart(tree: Tree, source: ReleaseSource) -> Iterator[Unknown]:
    """Where a chart compares a stand-in with something, the real value may take another branch."""
    names = {keys[-1]: subject_of(name) for keys, name in source.additions.stand_ins if keys}
    if not names or not isinstance(source, ChartRelease) or not isinstance(source.chart, str):
        return
    # Helm has reported a chart that cannot be read.
    with suppress(InputError):
        values = Release(tree, source, None).values(_defaults(tree, source.chart))
        for inside, path in chart_files(tree, source.chart, source).items():
            if "templates/" in inside:
                yield from branches_in(
                    tree.text(path), path, names, partial(values_named, values), only_comparisons=True
                )


def _defaults(tree: Tree, chart: str) -> bytes:
    path = posixpath.join(chart, "values.yaml")
    return tree.content(path) if path in tree.files else b""


RENDERER = Renderer(render_release)
