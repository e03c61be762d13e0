"""Flux: renders Kustomizations and HelmReleases as its controllers do, reads their status, and steers them.

`catalog` finds the Kustomizations in git, `render` builds them and the HelmReleases that they hold, and `edit` knows
where their values are set. `client` reads Flux's live objects from the Kubernetes API.

Flux delivers a merge by itself, so `deploy` only adds the `checks` that wait for it. The ops reconcile, suspend or
resume one object. Flux acts with rights of its own, so all that the object deploys must be inside the binding.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="flux",
    requires=["kubernetes", "helm", "kustomize"],
    api_groups=["helm.toolkit.fluxcd.io", "kustomize.toolkit.fluxcd.io", "source.toolkit.fluxcd.io"],
    reference_tables={
        "references:TABLE": [
            "helm.toolkit.fluxcd.io",
            "image.toolkit.fluxcd.io",
            "kustomize.toolkit.fluxcd.io",
            "notification.toolkit.fluxcd.io",
            "source.extensions.fluxcd.io",
            "source.toolkit.fluxcd.io",
        ]
    },
    finder="catalog:KustomizationFinder",
    owners=[("kustomize.toolkit.fluxcd.io", "Kustomization")],
    renderers={"flux": "render.build:RENDERER", "flux-fetched": "render.fetching:RENDERER"},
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
    surveys={"Flux Kustomizations and HelmReleases": "tools.survey:deployers"},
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
    rules=["rules.releases:RULES", "rules.fields:RULES"],
    target_rules=[
        "rules.delivery:undelivered_changes",
        "rules.paths:missing_folder",
        "rules.placeholders:unsubstituted_variables",
    ],
    edit_rules=["rules.idle_edits:edits_to_helm_releases"],
    deployers={"flux": "deploy:FluxDeployer"},
    policy="policy:denials",
)
