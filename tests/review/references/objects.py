"""Small objects that refer to each other, and the reference rule run over a change to one target."""

import yaml

from mergeops.apps.diff import diff_resources
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.targets import Target
from mergeops.contracts.context import Context
from mergeops.review.contexts import ObjectChange
from mergeops.review.references.rule import reference_violations

TARGET = Target("shop", "production", (), namespace="shop")
API_VERSIONS = {
    "apps/v1": "Deployment StatefulSet",
    "apps.openshift.io/v1": "DeploymentConfig",
    "batch/v1": "Job",
    "autoscaling/v2": "HorizontalPodAutoscaler",
    "autoscaling.k8s.io/v1": "VerticalPodAutoscaler",
    "policy/v1": "PodDisruptionBudget",
    "discovery.k8s.io/v1": "EndpointSlice",
    "networking.k8s.io/v1": "Ingress NetworkPolicy IngressClass",
    "rbac.authorization.k8s.io/v1": "Role ClusterRole RoleBinding",
    "scheduling.k8s.io/v1": "PriorityClass",
    "storage.k8s.io/v1": "StorageClass",
    "admissionregistration.k8s.io/v1": "ValidatingWebhookConfiguration",
    "gateway.networking.k8s.io/v1": "Gateway HTTPRoute ReferenceGrant",
    "route.openshift.io/v1": "Route",
    "traefik.io/v1alpha1": "IngressRoute Middleware",
    "cert-manager.io/v1": "Certificate Issuer ClusterIssuer",
    "external-secrets.io/v1": "ExternalSecret SecretStore ClusterSecretStore",
    "bitnami.com/v1alpha1": "SealedSecret",
    "onepassword.com/v1": "OnePasswordItem",
    "ricoberger.de/v1alpha1": "VaultSecret",
    "keda.sh/v1alpha1": "ScaledObject",
    "monitoring.coreos.com/v1": "ServiceMonitor PodMonitor",
    "postgresql.cnpg.io/v1": "Cluster",
    "argoproj.io/v1alpha1": "Application AppProject Rollout",
    "kustomize.toolkit.fluxcd.io/v1": "Kustomization",
    "helm.toolkit.fluxcd.io/v2": "HelmRelease",
    "source.toolkit.fluxcd.io/v1": "GitRepository HelmRepository OCIRepository",
    "example.com/v1": "Widget",
}


def thing(kind, name, fields="", metadata="", namespace="shop"):
    """`fields` and `metadata` are each the inside of a YAML flow mapping."""
    api_version = next((version for version, kinds in API_VERSIONS.items() if kind in kinds.split()), "v1")
    own = {"name": name, "namespace": namespace, **yaml.safe_load(f"{{{metadata}}}")}
    return {"apiVersion": api_version, "kind": kind, "metadata": own, **yaml.safe_load(f"{{{fields}}}")}


def workload(container="", pod="", labels="app: web", kind="Deployment", name="web", spec="", namespace="shop"):
    pod_spec = f"containers: [{{name: web, image: 'web:1.0', {container}}}], {pod}"
    template = f"template: {{metadata: {{labels: {{{labels}}}}}, spec: {{{pod_spec}}}}}"
    fields = f"spec: {{selector: {{matchLabels: {{{labels}}}}}, {template}, {spec}}}"
    return thing(kind, name, fields, namespace=namespace)


def service(ports="{name: http, port: 80}", selector="", name="web", **more):
    return thing("Service", name, f"spec: {{ports: [{ports}], selector: {{{selector}}}}}", **more)


def ingress(name="web", backend="web", port="number: 80", path="/", spec="", **more):
    entry = f"{{path: {path}, pathType: Prefix, backend: {{service: {{name: {backend}, port: {{{port}}}}}}}}}"
    return thing(
        "Ingress", name, f"spec: {{rules: [{{host: shop.example, http: {{paths: [{entry}]}}}}], {spec}}}", **more
    )


def using_secret(name="login", key="password", **more):
    return workload(f"env: [{{name: A, valueFrom: {{secretKeyRef: {{name: '{name}', key: {key}}}}}}}]", **more)


def violations(before, after):
    old, new = as_resources(before, "shop"), as_resources(after, "shop")
    changes = [ObjectChange(each.before, each.after) for each in diff_resources(old, new)]
    context = Context(new, without_change=Context(old, target=TARGET), target=TARGET)
    return [each.violation for each in reference_violations(changes, context) if not each.violation.is_for_plans_only]


def severities(before, after):
    return [each.severity for each in violations(before, after)]
