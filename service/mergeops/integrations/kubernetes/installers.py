"""Knows which custom objects tell a controller to deploy something that mergeops does not render.

A review shows the fields of such an object, but what it installs stays unseen, so a change to it is not reviewed.
"""

from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import Unseen
from mergeops.core.resources import Resource

CHART, OBJECTS, TERRAFORM = "a chart", "further objects", "Terraform code"
INSTALLERS = {
    ("addons.cluster.x-k8s.io", "ClusterResourceSet"): OBJECTS,
    ("addons.cluster.x-k8s.io", "HelmChartProxy"): CHART,
    ("app.terraform.io", "Module"): TERRAFORM,
    ("config.projectsveltos.io", "ClusterProfile"): OBJECTS,
    ("config.projectsveltos.io", "Profile"): OBJECTS,
    ("configsync.gke.io", "RepoSync"): OBJECTS,
    ("configsync.gke.io", "RootSync"): OBJECTS,
    ("fleet.cattle.io", "Bundle"): OBJECTS,
    ("fleet.cattle.io", "GitRepo"): OBJECTS,
    ("fleet.cattle.io", "HelmOp"): CHART,
    ("fluxcd.controlplane.io", "ResourceSet"): OBJECTS,
    ("gitops.kluctl.io", "KluctlDeployment"): OBJECTS,
    ("helm.cattle.io", "HelmChart"): CHART,
    ("helm.cattle.io", "HelmChartConfig"): CHART,
    ("helm.crossplane.io", "Release"): CHART,
    ("helm.k0sproject.io", "Chart"): CHART,
    ("helm.m.crossplane.io", "Release"): CHART,
    ("hive.openshift.io", "SelectorSyncSet"): OBJECTS,
    ("hive.openshift.io", "SyncSet"): OBJECTS,
    ("infra.contrib.fluxcd.io", "Terraform"): TERRAFORM,
    ("kappctrl.k14s.io", "App"): OBJECTS,
    ("kubernetes.crossplane.io", "Object"): OBJECTS,
    ("kubernetes.m.crossplane.io", "Object"): OBJECTS,
    ("packaging.carvel.dev", "PackageInstall"): OBJECTS,
    ("pulumi.com", "Stack"): "a Pulumi program",
    ("tf.upbound.io", "Workspace"): TERRAFORM,
    ("work.open-cluster-management.io", "ManifestWork"): OBJECTS,
}
# Objects of these groups are settings for what already runs, and never name something to install.
SETTINGS_GROUPS = (
    "cert-manager.io",
    "cilium.io",
    "elbv2.k8s.aws",
    "external-secrets.io",
    "gatekeeper.sh",
    "k8s.io",
    "karpenter.k8s.aws",
    "karpenter.sh",
    "keda.sh",
    "metallb.io",
    "monitoring.coreos.com",
    "networking.istio.io",
    "secrets-store.csi.x-k8s.io",
    "security.istio.io",
    "traefik.io",
)


def installs_nothing(resource: Resource) -> bool:
    """Whether its kind is built in, or is known to be a mere setting."""
    return "." not in resource.group or f".{resource.group}".endswith(tuple(f".{each}" for each in SETTINGS_GROUPS))


def unrendered_installs(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    for change in target.changes:
        resource = change.resource
        if resource.family != "kubernetes" or not (what := INSTALLERS.get((resource.group, resource.kind))):
            continue
        fields = [each.steps for each in change.fields if each.steps[0] != "metadata"]
        advice = "Check what that changes." if change.after else "Check that no data goes with it."
        reason = f"{resource.label} has its controller deploy {what}, which mergeops did not render. {advice}"
        for path in sorted(
            {tracer.cause(change, steps).path for steps in (fields if change.kind == "modified" else [()])}
        ):
            yield Unseen(path, reason, [target.target.environment])
