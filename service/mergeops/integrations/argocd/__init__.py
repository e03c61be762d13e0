"""Argo CD: renders Applications as it does, reads their status, and syncs them."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="argocd",
    requires=["kubernetes"],
    kinds=["Application", "ApplicationSet", "AppProject"],
    finder="catalog:ApplicationFinder",
    owners=[("argoproj.io", "Application"), ("argoproj.io", "ApplicationSet")],
    renderers={"argocd": "render.renderer:RENDERER"},
    coverage=["coverage:repointed_sources"],
    tools=[
        "tools.listing:ListApplications",
        "tools.status:GetApplication",
        "tools.resources:GetResourceTree",
        "tools.resources:GetDiff",
        "tools.status:GetHistory",
        "tools.listing:ListProjects",
    ],
    actions={
        "argocd.sync": "actions.sync:Sync",
        "argocd.rollback": "actions.rollback:Rollback",
        "argocd.onboard": "actions.onboard:Onboard",
        "argocd.remove": "actions.remove:Remove",
    },
    checks={"argocd.synced": "checks:ArgoSynced"},
    rules=["rules:RULES"],
    deployers={"argocd": "deploy:ArgoCdDeployer"},
    policy="policy:beyond_binding",
)
