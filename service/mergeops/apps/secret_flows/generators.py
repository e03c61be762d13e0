"""Which files a kustomization's `secretGenerator` reads."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from mergeops.apps.documents import load
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.repo.snapshot import Snapshot, decode
from mergeops.secrets.flows import Flow
from mergeops.secrets.places import Storage

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
DATA_SUFFIXES = (".yaml", ".yml", ".json")


def generator_inputs(snapshot: Snapshot) -> dict[str, Flow]:
    kustomizations = [file for path, file in snapshot.files.items() if path.endswith(KUSTOMIZATION_NAMES)]
    inputs: dict[str, Flow] = {}
    for file, content in snapshot.scan(kustomizations):
        if b"secretGenerator" in content:
            # A kustomization that is broken, or that points outside the repository, generates nothing.
            with suppress(InputError):
                for path, flow in _inputs_of(decode(content)):
                    inputs[snapshot.resolve(posixpath.join(posixpath.dirname(file.path), path))] = flow
    return inputs


def _inputs_of(kustomization: str) -> Iterator[tuple[str, Flow]]:
    for _, generator in (each for document in load(kustomization) for each in items_at(document, "secretGenerator")):
        for path in filter(None, (dig(generator, "env"), *(each for _, each in items_at(generator, "envs")))):
            yield str(path), Flow(storage=Storage.FEEDS)
        for _, source in items_at(generator, "files"):
            path = str(source).rpartition("=")[2]
            # Keys may show, where a file has any.
            yield path, Flow(storage=Storage.STORED) if path.endswith(DATA_SUFFIXES) else Flow(every_line=True)
