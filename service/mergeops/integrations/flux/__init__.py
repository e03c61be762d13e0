"""Flux: renders Kustomizations and HelmReleases as its controllers do, reads their status, and steers them."""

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
    tools=[
        "tools.listing:ListObjects",
        "tools.status:GetStatus",
        "tools.inventory:GetInventory",
        "tools.history:GetHistory",
    ],
    actions={
        "flux.reconcile": "actions.reconcile:Reconcile",
        "flux.suspend": "actions.suspension:Suspend",
        "flux.resume": "actions.suspension:Resume",
    },
    checks={
        "flux.applied": "checks:FluxApplied",
        "flux.reconciled": "checks:FluxReconciled",
        "flux.suspended": "checks:FluxSuspended",
    },
    rules=["rules.releases:RULES"],
    target_rules=["rules.delivery:undelivered_changes"],
    edit_rules=["rules.idle_edits:edits_to_helm_releases"],
    deployers={"flux": "deploy:FluxDeployer"},
    policy="policy:denials",
)
