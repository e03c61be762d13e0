"""Kustomize, which builds a kustomization into objects."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="kustomize",
    requires=["kubernetes", "helm"],
    renderers={"kustomize": "render:RENDERER"},
    rules=["rules.idle_edits:RULES"],
    edit_rules=["rules.idle_edits:edits_to_builds"],
    unread_file_rules=["rules.unlisted:unlisted_manifest"],
)
