"""Helmfile: a target for each release in each environment.

No Helmfile command reads a helmfile without also running its hooks, its `helmBinary` and its secret back ends. So the
real program never sees one. It evaluates each template, with the functions that reach outside replaced (`templates/`),
and `state/` puts the results together as Helmfile does: bases, environments, nested helmfiles and releases.

A release then becomes an ordinary Helm, Kustomize or manifest source (`sources`), with its values already evaluated.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="helmfile",
    requires=["helm", "kubernetes", "kustomize"],
    finder="catalog:HelmfileFinder",
    files=r"helmfile[^/]*\.(ya?ml|gotmpl)$|(^|/)helmfiles?(\.d)?/[^/]*\.ya?ml$|\.ya?ml\.gotmpl$",
    file_text=rb"(?:releases|helmfiles):",
    renderers={"helmfile": "render:RENDERER"},
    editor="edit:HelmfileEditor",
    coverage=["coverage:unseen_changes"],
)
