"""The lists whose order is known not to matter. Every other list is ordered.

A path names keys only, and skips the items of lists: `rules.verbs` is the `verbs` of each rule.
`*` stands for one key, and `**` for any number of them.
"""

RBAC = "rbac.authorization.k8s.io"
ADMISSION = "admissionregistration.k8s.io"

# The API groups whose objects the API server reads into Go types of its own.
BUILT_IN_GROUPS = frozenset(
    {"", "apps", "batch", "autoscaling", "policy", RBAC, ADMISSION}
    | {"networking.k8s.io", "storage.k8s.io", "scheduling.k8s.io", "discovery.k8s.io", "node.k8s.io"}
)

# Where each kind, by API group and name, keeps the spec of its pods.
POD_SPECS = {
    ("", "Pod"): "spec",
    ("", "PodTemplate"): "template.spec",
    ("", "ReplicationController"): "spec.template.spec",
    ("apps", "DaemonSet"): "spec.template.spec",
    ("apps", "Deployment"): "spec.template.spec",
    ("apps", "ReplicaSet"): "spec.template.spec",
    ("apps", "StatefulSet"): "spec.template.spec",
    ("argoproj.io", "Rollout"): "spec.template.spec",
    ("batch", "CronJob"): "spec.jobTemplate.spec.template.spec",
    ("batch", "Job"): "spec.template.spec",
}

IN_POD_SPEC = (
    "volumes",
    "tolerations",
    "imagePullSecrets",
    "readinessGates",
    "schedulingGates",
    "topologySpreadConstraints",
    "securityContext.supplementalGroups",
    "affinity.**",
)

IN_CONTAINER = (
    "ports",
    "volumeMounts",
    "volumeDevices",
    "securityContext.capabilities.add",
    "securityContext.capabilities.drop",
)

IN_ANY_OBJECT = ("metadata.finalizers", "metadata.ownerReferences")

SELECTOR_EXPRESSIONS = ("**.matchExpressions", "**.matchExpressions.values")

KUBERNETES = {
    ("", "PersistentVolume"): ("spec.accessModes", "spec.nodeAffinity.**"),
    ("", "PersistentVolumeClaim"): ("spec.accessModes",),
    ("", "ResourceQuota"): ("spec.scopes",),
    ("", "Service"): ("spec.ports", "spec.externalIPs", "spec.loadBalancerSourceRanges"),
    ("", "ServiceAccount"): ("imagePullSecrets",),
    ("apps", "StatefulSet"): ("spec.volumeClaimTemplates.spec.accessModes",),
    ("autoscaling", "HorizontalPodAutoscaler"): ("spec.metrics", "spec.behavior.*.policies"),
    ("networking.k8s.io", "NetworkPolicy"): ("spec.policyTypes", "spec.ingress.**", "spec.egress.**"),
    (RBAC, "Role"): ("rules.**",),
    (RBAC, "ClusterRole"): ("rules.**", "aggregationRule.clusterRoleSelectors"),
    (RBAC, "RoleBinding"): ("subjects",),
    (RBAC, "ClusterRoleBinding"): ("subjects",),
    (ADMISSION, "MutatingWebhookConfiguration"): ("webhooks.rules.**",),
    (ADMISSION, "ValidatingWebhookConfiguration"): ("webhooks", "webhooks.rules.**"),
    ("apiextensions.k8s.io", "CustomResourceDefinition"): (
        "spec.names.categories",
        "spec.names.shortNames",
        "spec.versions.schema.**.required",
        "spec.versions.schema.**.enum",
    ),
    ("argoproj.io", "AppProject"): (
        "spec.sourceRepos",
        "spec.sourceNamespaces",
        "spec.destinations",
        "spec.clusterResourceWhitelist",
        "spec.clusterResourceBlacklist",
        "spec.namespaceResourceWhitelist",
        "spec.namespaceResourceBlacklist",
    ),
    ("argoproj.io", "Application"): ("spec.syncPolicy.syncOptions",),
    ("argoproj.io", "ApplicationSet"): ("spec.template.spec.syncPolicy.syncOptions",),
    ("cert-manager.io", "Certificate"): ("spec.dnsNames", "spec.ipAddresses", "spec.usages"),
    ("helm.toolkit.fluxcd.io", "HelmRelease"): ("spec.dependsOn",),
    ("kustomize.toolkit.fluxcd.io", "Kustomization"): ("spec.dependsOn", "spec.healthChecks"),
    ("monitoring.coreos.com", "PrometheusRule"): ("spec.groups",),
    ("monitoring.coreos.com", "ServiceMonitor"): ("spec.namespaceSelector.matchNames",),
    ("monitoring.coreos.com", "PodMonitor"): ("spec.namespaceSelector.matchNames",),
    ("traefik.io", "IngressRoute"): ("spec.entryPoints",),
}

IN_ANY_TERRAFORM_BLOCK = ("depends_on", "lifecycle.ignore_changes", "lifecycle.replace_triggered_by")

# Arguments and blocks that are sets to the provider or to the service, by a pattern of the resource type.
TERRAFORM = {
    "aws_*": (
        # A policy document, whichever argument holds it.
        "*.Statement.**",
        "inline_policy.policy.Statement.**",
        "**.security_group_ids",
        "**.vpc_security_group_ids",
        "**.security_groups",
        "**.subnet_ids",
        "**.subnets",
    ),
    "aws_iam_policy_document": ("statement.**",),
    "aws_iam_role": ("managed_policy_arns", "inline_policy"),
    "aws_iam_policy_attachment": ("users", "roles", "groups"),
    "aws_iam_group_membership": ("users",),
    "aws_iam_user_group_membership": ("groups",),
    "aws_security_group": ("ingress.**", "egress.**"),
    "aws_default_security_group": ("ingress.**", "egress.**"),
    "aws_security_group_rule": ("cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"),
    "aws_network_acl": ("ingress", "egress"),
    "aws_route_table": ("route",),
    "aws_route53_record": ("records",),
    "aws_acm_certificate": ("subject_alternative_names",),
    "aws_autoscaling_group": ("tag", "vpc_zone_identifier", "target_group_arns"),
    "aws_cloudwatch_metric_alarm": ("alarm_actions", "ok_actions", "insufficient_data_actions"),
    "aws_db_parameter_group": ("parameter",),
    "aws_rds_cluster_parameter_group": ("parameter",),
    "aws_db_instance": ("enabled_cloudwatch_logs_exports",),
    "aws_rds_cluster": ("enabled_cloudwatch_logs_exports", "availability_zones"),
    "aws_dynamodb_table": ("attribute", "global_secondary_index"),
    "aws_eks_cluster": ("enabled_cluster_log_types", "vpc_config.public_access_cidrs"),
    "aws_wafv2_ip_set": ("addresses",),
    "aws_wafv2_web_acl": ("rule",),
    "azurerm_network_security_group": ("security_rule.**",),
    "azurerm_network_security_rule": ("*",),
    "google_compute_firewall": ("allow.**", "deny.**", "*"),
    "google_*_iam_binding": ("members",),
    "google_*_iam_custom_role": ("permissions",),
    "google_iam_policy": ("binding", "binding.members"),
}

WORKFLOW = (
    "on",
    "on.schedule",
    "on.*.types",
    "on.*.workflows",
    "on.*.branches-ignore",
    "on.*.paths-ignore",
    "on.*.tags-ignore",
    "jobs.*.needs",
    "jobs.*.runs-on",
    "jobs.*.runs-on.labels",
)

# A pattern that starts with `!` takes back what those before it matched, and then order matters.
WORKFLOW_FILTERS = ("on.*.branches", "on.*.paths", "on.*.tags")
