"""Argo CD: renders Applications as it does, reads their status, and syncs them.

`catalog` finds the Applications and ApplicationSets in git, and `render` turns their sources into objects. `client`
reads a live Application from the Kubernetes API, so mergeops needs no Argo CD token.

`deploy` delivers a change with an `argocd.sync` step, and `checks` waits until the merged commit is live. Argo CD
deploys with rights of its own, so `policy` keeps what a plan hands to it inside the repository's binding.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="argocd",
    requires=["kubernetes", "jsonnet"],
    kinds=["Application", "ApplicationSet", "AppProject"],
    reference_tables={"references:TABLE": ["argoproj.io"]},
    finder="catalog:ApplicationFinder",
    owners=[("argoproj.io", "Application"), ("argoproj.io", "ApplicationSet")],
    renderers={
        "argocd": "render.renderer:RENDERER",
        "argocd-fetched": "render.fetching:RENDERER",
        "argocd-set": "render.fetched_sets:RENDERER",
    },
    coverage=[
        "coverage:repointed_sources",
        "coverage:clusters_without_folders",
        "coverage:changed_selectors",
        "coverage:unfollowed_clusters",
    ],
    tools=[
        "tools.listing:ListApplications",
        "tools.status:GetApplication",
        "tools.resources:GetResourceTree",
        "tools.resources:GetDiff",
        "tools.status:GetHistory",
        "tools.listing:ListProjects",
    ],
    surveys={"Argo CD applications": "tools.survey:applications"},
    actions={
        "argocd.sync": "actions.sync:Sync",
        "argocd.rollback": "actions.rollback:Rollback",
        "argocd.onboard": "actions.onboard:Onboard",
        "argocd.remove": "actions.remove:Remove",
    },
    health="checks:health_checks",
    checks={"argocd.synced": "checks:ArgoSynced"},
    rules=["rules:RULES"],
    target_rules=[
        "paths:missing_paths",
        "paths:missing_cluster_folders",
        "project_limits:objects_beyond_project",
        "project_limits:apps_beyond_narrowed_project",
    ],
    deployers={"argocd": "deploy:ArgoCdDeployer"},
    policy="policy:beyond_binding",
)
