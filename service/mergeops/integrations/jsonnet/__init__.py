"""Jsonnet, as Argo CD and Tanka evaluate it.

An import is always a literal path, so `imports` finds a program's files without running it. `vendor` fetches those that
jsonnet-bundler would install. `evaluation` runs the Go library on just these files, in a process of its own (`worker`).

`catalog` finds Tanka's environments, and `tanka` turns an environment's output into objects, with the Helm `charts`
that it asks for. The Argo CD integration makes its own sources.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="jsonnet",
    requires=["helm"],
    finder="catalog:TankaFinder",
    files=r"(^|/)main\.jsonnet$",
    renderers={"jsonnet": "render:FOR_ARGO_CD", "tanka": "render:FOR_TANKA"},
)
