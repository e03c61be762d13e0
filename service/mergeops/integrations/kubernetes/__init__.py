"""Kubernetes itself: its objects, the rules about them, and delivery with a server-side apply.

It has no client of its own, because every system that lives in a cluster shares the one in `mergeops.kube`. `render`
reads a folder of plain manifests, and `rules` judges objects however they were rendered.

`deploy` applies a target, or leaves that to your own pipeline. `expectations` turns each rendered change into the
`checks` that prove it live. The deployers of Helm, Argo CD and Flux build on both.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="kubernetes",
    families=["kubernetes"],
    renderers={"manifests": "render:RENDERER"},
    tools=[
        "tools.health:ListClusters",
        "tools.health:ClusterHealth",
        "tools.listing:ListResources",
        "tools.resource:GetResource",
        "tools.logs:GetLogs",
        "tools.events:GetEvents",
        "tools.usage:GetUsage",
        "tools.nodes:DescribeNode",
        "tools.access:WhoCan",
        "tools.access:PermissionsOf",
        "tools.drift:GetDrift",
    ],
    actions={
        "kubernetes.apply": "actions.apply:Apply",
        "kubernetes.update": "actions.update:Update",
        "kubernetes.scale": "actions.update:ScaleWorkload",
        "kubernetes.restart": "actions.restart:Restart",
        "kubernetes.delete": "actions.delete:Delete",
        "kubernetes.run": "actions.commands:RunPod",
        "kubernetes.exec": "actions.commands:Exec",
        "kubernetes.cordon": "actions.nodes:Cordon",
        "kubernetes.uncordon": "actions.nodes:Uncordon",
        "kubernetes.drain": "actions.nodes:Drain",
        "dry_run": "actions.apply:DryRun",
    },
    derived_actions=["dry_run"],
    checks={
        "fields": "checks.objects:FieldsHold",
        "exists": "checks.objects:ObjectExists",
        "absent": "checks.objects:ObjectAbsent",
        "ready": "checks.workloads:WorkloadReady",
        "succeeded": "checks.pods:PodSucceeded",
        "drained": "checks.pods:NodeDrained",
    },
    rules=[
        "rules.pods_baseline:RULES",
        "rules.pods_restricted:RULES",
        "rules.pod_admission:RULES",
        "rules.roles:RULES",
        "rules.bindings:RULES",
        "rules.services:RULES",
        "rules.routes:RULES",
        "rules.network_policies:RULES",
        "rules.secrets:RULES",
        "rules.pinning:RULES",
        "rules.removals:RULES",
        "rules.storage:RULES",
        "rules.safeguards:RULES",
        "rules.immutable:RULES",
        "rules.scaling:RULES",
        "rules.amounts:RULES",
        "rules.probes:RULES",
        "rules.startup:RULES",
        "rules.variables:RULES",
        "rules.contents:RULES",
        "rules.schedules:RULES",
        "rules.budgets:RULES",
        "rules.autoscalers:RULES",
        "rules.shared_claims:RULES",
        "rules.annotations:RULES",
        "rules.duplicate_keys:RULES",
    ],
    target_rules=["rules.autoscalers:fixed_replicas"],
    edit_rules=["rules.duplicate_keys:duplicate_keys"],
    deployers={"kubectl": "deploy:KubectlDeployer", "external": "deploy:ExternalDeployer"},
    policy="policy:evicting_taints",
)
