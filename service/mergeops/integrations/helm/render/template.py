"""One release's values and options, and the run of `helm template` that they make."""

import posixpath
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import Any

from mergeops.apps.catalog.globs import glob
from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load_mapping, overlay, plain_scalar
from mergeops.apps.render import sandbox, unstable
from mergeops.apps.render.rendered import output_documents
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import decode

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
