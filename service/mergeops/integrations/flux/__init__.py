"""Flux: renders Kustomizations and HelmReleases as its controllers do, and verifies what they apply."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="flux",
    requires=["kubernetes", "helm", "kustomize"],
    api_groups=["helm.toolkit.fluxcd.io"],
    finder="catalog:KustomizationFinder",
    owners=[("kustomize.toolkit.fluxcd.io", "Kustomization")],
    renderers={"flux": "render.build:RENDERER"},
    installer="render.objects:FluxObjects",
    installs=["HelmRelease", "HelmChart"],
    editor="edit:FluxEditor",
    coverage=["rules.delivery:repointed_sources"],
    checks={"flux.applied": "checks:FluxApplied"},
    rules=["rules.releases:RULES"],
    target_rules=["rules.delivery:undelivered_changes"],
    deployers={"flux": "deploy:FluxDeployer"},
)
