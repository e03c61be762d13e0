"""Flux: renders Kustomizations and HelmReleases as its controllers do, and verifies what they apply."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="flux",
    requires=["kubernetes", "helm", "kustomize"],
    api_groups=["helm.toolkit.fluxcd.io"],
    checks={"flux.applied": "checks:FluxApplied"},
    rules=["rules.releases:RULES"],
    target_rules=["rules.delivery:undelivered_changes"],
    deployers={"flux": "deploy:FluxDeployer"},
)
