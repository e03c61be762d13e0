"""Runs `helm template` for one release with the likeliest answers about its cluster, and reports where others differ.

A gap's fingerprint is a digest of only what the other rendering has and this one lacks. So a change that is the same
under either answer, such as a new image tag, leaves the fingerprint alone, and its review stays complete.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import reduce
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load_mapping, overlay, plain_scalar
from mergeops.apps.globs import glob
from mergeops.apps.render import sandbox, unstable
from mergeops.apps.render.rendered import Gap, as_resources, fingerprint_of, output_documents
from mergeops.apps.render.sandbox import RenderError
from mergeops.apps.render.unstable import GENERATED
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig, leaves
from mergeops.integrations.helm.render.cluster_questions import FOUND_OBJECT, Alternative, Answers, ClusterQuestions
from mergeops.repo.snapshot import decode

# These follow from the rest of the release, and change with every version of it.
BOOKKEEPING = re.compile(r"app\.kubernetes\.io/version|helm\.sh/chart|chart|checksum/.*")
VALUES_KEY = re.compile(rb"\.Values((?:\.\w+)+)")

MAX_RELEASE_CHARS = 53
INLINE_VALUES = "inline-values.yaml"


class Release:
    def __init__(self, tree: Tree, source: HelmSource, namespace: str | None) -> None:
        self.source, self.namespace = source, namespace
        self._given = {f"values/{path}": tree.content(path) for path in source.value_files}
        self._given[INLINE_VALUES] = source.inline_values.encode()
        self._given |= {f"parameters/{n}": tree.content(path) for n, (_, path) in enumerate(source.file_parameters)}

    def values(self, defaults: bytes = b"") -> dict[str, Any]:
        """As far as they are known without running Helm."""
        values: dict[str, Any] = {}
        layers = {path: self._given[path] for path in self._layers(None)}
        for path, content in {"values.yaml": defaults, **layers}.items():
            try:
                values = overlay(values, load_mapping(decode(content)))
            except InputError as error:
                raise InputError(f"{path.removeprefix('values/')}: {error}") from error
        texts = [
            ("--set-string", f"{key}={decode(self._given[f'parameters/{n}'])}")
            for n, (key, _) in enumerate(self.source.file_parameters)
        ]
        # Helm applies every `--set` before any `--set-string`.
        parameters = sorted(self.source.parameters, key=lambda each: each[0] != "--set")
        return reduce(overlay, (_parameter(*each) for each in (*parameters, *texts)), values)

    def files(self, chart: Files) -> Files:
        """All that Helm is given."""
        return {f"chart/{path}": content for path, content in chart.items()} | self._given

    def documents(self, files: Files, options: Sequence[str] = ()) -> list[Any]:
        """What Helm prints, with anything that differs from run to run masked."""
        command = [*self._command(files), *options]
        if not unstable.is_unstable(files):
            return output_documents(sandbox.run(command, files))
        with ThreadPoolExecutor(2) as pool:
            outputs = pool.map(lambda n: sandbox.run(command, unstable.at_fixed_time(files, n), n), (0, 1))
            one, other = map(output_documents, outputs)
        return list(unstable.masked(one, other)) if len(one) == len(other) else one

    def unmasked_documents(self, files: Files, options: Sequence[str]) -> list[Any]:
        """The first of the runs that `documents` makes."""
        fixed = unstable.at_fixed_time(files, 0) if unstable.is_unstable(files) else files
        return output_documents(sandbox.run([*self._command(files), *options], fixed))

    def _command(self, files: Files) -> list[str]:
        source = self.source
        valid_name = re.sub(r"[^a-z0-9.]+", "-", source.release.lower())[:MAX_RELEASE_CHARS].strip("-.") or "release"
        command = ["helm", "template", "./chart", f"--name-template={source.name_template or valid_name}"]
        command += [*source.flags, f"--namespace={source.release_namespace or self.namespace or 'default'}"]
        command += [f"--kube-version={source.kube_version}"] if source.kube_version else []
        command += [f"--api-versions={each}" for each in source.api_versions]
        # Helm splits this flag's value at commas, unless it is quoted as in CSV.
        command += ['--values="{}"'.format(path.replace('"', '""')) for path in self._layers(files)]
        command += [f"{flag}={assignment}" for flag, assignment in source.parameters]
        for n, (key, _) in enumerate(source.file_parameters):
            # In this flag a key with these would name a second file, which Helm would read from anywhere.
            if re.search(r"[=,]", key):
                raise InputError(f"{key} is not a valid name for a file parameter.")
            command.append(f"--set-file={key}=parameters/{n}")
        return command

    def _layers(self, files: Files | None) -> list[str]:
        """The values files in their order. With no files, those inside the chart are left out."""
        groups = [[f"values/{path}"] for path in self.source.value_files]
        for position, pattern in reversed(self.source.packaged_value_files):
            groups.insert(position, [] if files is None else self._packaged(files, pattern))
        groups.insert(len(groups) - self.source.files_over_inline_values, [INLINE_VALUES])
        return [path for group in groups for path in group]

    def _packaged(self, files: Files, pattern: str) -> list[str]:
        found = sorted(filter(glob(f"chart/{posixpath.normpath(pattern)}"), files))
        if not found and not self.source.ignores_missing_values:
            raise sandbox.RenderError(f"The chart has no values file {pattern}.")
        return found


def _parameter(flag: str, assignment: str) -> dict[str, Any]:
    key, _, text = assignment.partition("=")
    value: Any = text if flag == "--set-string" else plain_scalar(text)
    for step in reversed(re.split(r"(?<!\\)\.", key)):
        value = {step.replace("\\.", "."): value}
    return dict(value)


def render_with_assumptions(release: Release, files: Files) -> tuple[list[Any], list[Gap]]:
    questions = ClusterQuestions(release.source, files)
    alternatives = list(questions.alternatives())
    chosen, documents = _first_that_renders(release, files, [questions.likeliest, *_without_a_cluster(alternatives)])
    gaps, reaches_lookup = [], False
    for each in alternatives:
        if each.answers.lookup == FOUND_OBJECT and not reaches_lookup:
            continue
        if each.answers == chosen:
            # The likeliest answers were rejected, which is worth knowing once.
            difference: Any = "only this renders"
        else:
            difference = _difference_under(each, release, files, documents)
        if difference:
            reaches_lookup = reaches_lookup or bool(each.answers.lookup)
            reason = f"The objects of {release.source.release} depend on {each.question}"
            gaps.append(Gap(reason, fingerprint=fingerprint_of(each.question, difference), is_assumption=True))
    return documents, gaps


def _without_a_cluster(alternatives: list[Alternative]) -> list[Answers]:
    """What `lookup` is made to find is no real object, so that rendering is never shown."""
    return [each.answers for each in alternatives if not each.answers.lookup]


def _first_that_renders(release: Release, files: Files, choices: list[Answers]) -> tuple[Answers, list[Any]]:
    likeliest, *others = choices
    try:
        return likeliest, release.documents(likeliest.written_into(files), likeliest.options)
    except RenderError:
        for each in others:
            with suppress(RenderError):
                return each, release.documents(each.written_into(files), each.options)
        raise


def _difference_under(alternative: Alternative, release: Release, files: Files, shown: list[Any]) -> Any:
    """Empty if the objects are the same."""
    answered, options = alternative.answers.written_into(files), alternative.answers.options
    try:
        # One run is enough to see that nothing differs. Masking what is random takes a second.
        if not any(_differences(shown, release.unmasked_documents(answered, options))):
            return None
        difference = sorted(_differences(shown, release.documents(answered, options)))
    except RenderError:
        # A chart that refuses to render deploys nothing that could be hidden, unless the imitation is to blame.
        difference = ["rejected"] if alternative.code else []
    if not difference or not alternative.code:
        return difference
    values = release.values(files.get("chart/values.yaml", b""))
    keys = sorted({key.decode() for key in VALUES_KEY.findall(alternative.code)})
    # The code may be a subchart's, whose values lie under one of the top keys.
    named = [dig(scope, *key.split(".")[1:]) for scope in (values, *values.values()) for key in keys]
    return difference, alternative.code, [each for each in named if each is not None]


def _differences(shown: list[Any], other: list[Any]) -> Iterator[str]:
    """What the other rendering leaves out is only named, since its content is shown."""
    ours, theirs = ({each.identity: each.body for each in as_resources(side, None)} for side in (shown, other))
    yield from (f"no {identity}" for identity in ours.keys() - theirs.keys())
    for identity, body in theirs.items():
        if body == ours.get(identity):
            continue
        old, new = _fields(ours.get(identity)), _fields(body)
        yield from (f"no {identity} {path}" for path in old.keys() - new.keys() if path)
        for path, value in new.items():
            yield from (f"{identity} {path} {each}" for each in _changed_lines(old.get(path, ...), value))


def _fields(body: Any) -> dict[FieldPath, Any]:
    def is_bookkeeping(path: FieldPath) -> bool:
        return path[-2:-1] in (("labels",), ("annotations",)) and bool(BOOKKEEPING.fullmatch(str(path[-1])))

    return {path: value for path, value in leaves(body) if not is_bookkeeping(path)}


def _changed_lines(old: Any, new: Any) -> list[str]:
    if old in (new, GENERATED):
        return []
    if not isinstance(old, str) or not isinstance(new, str):
        return [repr(new)]
    old_lines, new_lines = old.split("\n"), new.split("\n")
    if len(old_lines) == len(new_lines):
        return [line for was, line in zip(old_lines, new_lines, strict=True) if was != line and GENERATED not in was]
    removed, added = set(old_lines) - set(new_lines), set(new_lines) - set(old_lines)
    return [*(f"- {line}" for line in removed), *(f"+ {line}" for line in added)] or [new]
