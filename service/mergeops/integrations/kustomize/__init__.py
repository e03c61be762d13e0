"""Kustomize, which builds a kustomization into objects."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="kustomize",
    requires=["helm"],
    renderers={"kustomize": "render:RENDERER"},
)
