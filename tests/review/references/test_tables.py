"""Each kind of reference resolves while both ends agree, and is a high finding when either end changes."""

import copy
import json
from random import Random

import pytest

from mergeops.core.resources import dig, leaves
from tests.review.references.objects import ingress, service, severities, thing, using_secret, violations, workload

# In each pair, `linked` is the word that joins the two ends.
CONFIG = thing("ConfigMap", "linked", "data: {a: b}")
KEYED_CONFIG = thing("ConfigMap", "settings", "data: {linked: b}")
SECRET = thing("Secret", "linked")
SERVICE = service(name="linked")
NAMED_PORT = service("{name: linked, port: 80}")
PODS = workload(labels="app: linked")
DEPLOYMENT = workload(name="linked")
MOUNT = "volumeMounts: [{name: v, mountPath: /v}]"
SELECTOR = "{matchLabels: {app: linked}}"
LISTENER = "{name: linked, port: 80, protocol: HTTP}"
IN_CLUSTER = "server: 'https://kubernetes.default.svc'"


def volume(source):
    return workload(MOUNT, f"volumes: [{{name: v, {source}}}]")


def spec(kind, fields, name="user", **more):
    return thing(kind, name, f"spec: {{{fields}}}", **more)


def application(project="team", url="https://example.com/a.git", namespace="shop"):
    fields = f"project: {project}, source: {{repoURL: '{url}'}}, destination: {{{IN_CLUSTER}, namespace: {namespace}}}"
    return spec("Application", fields)


def project(name="team", urls="'*'", destinations="{server: '*', namespace: '*'}"):
    return spec("AppProject", f"sourceRepos: [{urls}], destinations: [{destinations}]", name, namespace="argocd")


PAIRS = {
    "service to pods": (service(selector="app: linked"), PODS),
    "service to a rollout's pods": (service(selector="app: linked"), workload(labels="app: linked", kind="Rollout")),
    "service to a named port": (
        service("{port: 80, targetPort: linked}", "app: web"),
        workload("ports: [{name: linked, containerPort: 8080}]"),
    ),
    "ingress backend": (ingress(backend="linked"), SERVICE),
    "ingress port": (ingress(port="name: linked"), NAMED_PORT, service(name="other")),
    "ingress certificate": (spec("Ingress", "tls: [{secretName: linked}]"), SECRET),
    "ingress issuer": (
        thing("Ingress", "web", metadata="annotations: {cert-manager.io/cluster-issuer: linked}"),
        thing("ClusterIssuer", "linked"),
    ),
    "route backend": (spec("HTTPRoute", "rules: [{backendRefs: [{name: linked, port: 80}]}]"), SERVICE),
    "route parent": (spec("HTTPRoute", "parentRefs: [{name: linked}]"), thing("Gateway", "linked")),
    "route listener": (
        spec("HTTPRoute", "parentRefs: [{name: edge, sectionName: linked}]"),
        spec("Gateway", f"listeners: [{LISTENER}]", "edge"),
    ),
    "route host": (
        spec("HTTPRoute", "parentRefs: [{name: edge}], hostnames: [a.linked.example]"),
        spec("Gateway", "listeners: [{name: a, hostname: '*.linked.example'}]", "edge"),
    ),
    "reference grant": (
        spec("HTTPRoute", "rules: [{backendRefs: [{name: linked, namespace: bank}]}]"),
        spec(
            "ReferenceGrant",
            "from: [{kind: HTTPRoute, namespace: shop}], to: [{kind: Service, name: linked}]",
            namespace="bank",
        ),
        *(service(name=name, namespace="bank") for name in ("linked", "changed")),
    ),
    "openshift route": (spec("Route", "to: {kind: Service, name: linked}"), SERVICE),
    "openshift port": (spec("Route", "to: {name: web}, port: {targetPort: linked}"), NAMED_PORT),
    "traefik backend": (spec("IngressRoute", "routes: [{services: [{name: linked, port: 80}]}]"), SERVICE),
    "traefik secret": (spec("Middleware", "basicAuth: {secret: linked}"), SECRET),
    "envFrom": (workload("envFrom: [{configMapRef: {name: linked}}]"), CONFIG),
    "env key": (
        workload("env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: linked}}}]"),
        KEYED_CONFIG,
    ),
    "secret volume": (volume("secret: {secretName: linked}"), SECRET),
    "projected volume": (volume("projected: {sources: [{configMap: {name: linked}}]}"), CONFIG),
    "volume item": (volume("configMap: {name: settings, items: [{key: linked, path: a}]}"), KEYED_CONFIG),
    "subPath": (
        workload("volumeMounts: [{name: v, subPath: linked}]", "volumes: [{name: v, configMap: {name: settings}}]"),
        KEYED_CONFIG,
    ),
    "pull secret": (workload(pod="imagePullSecrets: [{name: linked}]"), SECRET),
    "claim": (volume("persistentVolumeClaim: {claimName: linked}"), thing("PersistentVolumeClaim", "linked")),
    "account": (workload(pod="serviceAccountName: linked"), thing("ServiceAccount", "linked")),
    "priority class": (workload(pod="priorityClassName: linked"), thing("PriorityClass", "linked")),
    "stateful set's service": (
        workload(kind="StatefulSet", spec="serviceName: linked"),
        thing("Service", "linked", "spec: {clusterIP: None}"),
    ),
    "autoscaler": (spec("HorizontalPodAutoscaler", "scaleTargetRef: {kind: Deployment, name: linked}"), DEPLOYMENT),
    "keda": (spec("ScaledObject", "scaleTargetRef: {name: linked}"), DEPLOYMENT),
    "vertical autoscaler": (spec("VerticalPodAutoscaler", "targetRef: {kind: Deployment, name: linked}"), DEPLOYMENT),
    "budget": (spec("PodDisruptionBudget", f"selector: {SELECTOR}"), PODS),
    "network policy": (
        spec("NetworkPolicy", "podSelector: {matchExpressions: [{key: app, operator: In, values: [linked]}]}"),
        PODS,
    ),
    "network policy's peer": (spec("NetworkPolicy", f"ingress: [{{from: [{{podSelector: {SELECTOR}}}]}}]"), PODS),
    "service monitor": (spec("ServiceMonitor", f"selector: {SELECTOR}"), service(metadata="labels: {app: linked}")),
    "pod monitor's port": (
        spec("PodMonitor", "selector: {matchLabels: {app: web}}, podMetricsEndpoints: [{port: linked}]"),
        workload("ports: [{name: linked, containerPort: 9090}]"),
    ),
    "role": (thing("RoleBinding", "a", "roleRef: {kind: Role, name: linked}"), thing("Role", "linked")),
    "subject": (
        thing("RoleBinding", "a", "subjects: [{kind: ServiceAccount, name: linked}]"),
        thing("ServiceAccount", "linked"),
    ),
    "issuer": (spec("Certificate", "secretName: a, issuerRef: {name: linked}"), thing("Issuer", "linked")),
    "store": (
        spec("ExternalSecret", "secretStoreRef: {kind: ClusterSecretStore, name: linked}"),
        thing("ClusterSecretStore", "linked"),
    ),
    "webhook": (
        thing(
            "ValidatingWebhookConfiguration",
            "a",
            "webhooks: [{clientConfig: {service: {name: linked, namespace: shop, port: 80}}}]",
        ),
        SERVICE,
    ),
    "dependsOn": (spec("Kustomization", "dependsOn: [{name: linked}]"), thing("Kustomization", "linked")),
    "sourceRef": (
        spec("Kustomization", "sourceRef: {kind: GitRepository, name: linked}"),
        thing("GitRepository", "linked"),
    ),
    "substituteFrom": (spec("Kustomization", "postBuild: {substituteFrom: [{kind: Secret, name: linked}]}"), SECRET),
    "health check": (
        spec("Kustomization", "healthChecks: [{kind: Deployment, name: linked, namespace: shop}]"),
        DEPLOYMENT,
    ),
    "chartRef": (
        spec("HelmRelease", "chartRef: {kind: OCIRepository, name: linked}"),
        thing("OCIRepository", "linked"),
    ),
    "valuesFrom": (
        spec("HelmRelease", "valuesFrom: [{kind: ConfigMap, name: settings, valuesKey: linked}]"),
        KEYED_CONFIG,
    ),
    "project": (application("linked"), project("linked")),
    "project's source": (
        application(url="https://example.com/linked.git"),
        project(urls="'https://example.com/linked'"),
    ),
    "project's destination": (
        application(namespace="linked"),
        project(destinations=f"{{{IN_CLUSTER}, namespace: linked}}"),
    ),
    "external secret": (using_secret("linked"), spec("ExternalSecret", "target: {name: linked}, dataFrom: [{}]")),
    "external secret's key": (
        using_secret(key="linked"),
        spec("ExternalSecret", "data: [{secretKey: linked}]", "login"),
    ),
    "templated key": (
        using_secret(key="linked"),
        spec("ExternalSecret", "dataFrom: [{}], target: {template: {data: {linked: a}}}", "login"),
    ),
    "sealed key": (using_secret(key="linked"), spec("SealedSecret", "encryptedData: {linked: a}", "login")),
    "certificate's secret": (using_secret("linked", "tls.key"), spec("Certificate", "secretName: linked")),
    "secret by annotation": (
        using_secret("linked"),
        spec("Ingress", "tls: [{secretName: linked}]", metadata="annotations: {kubernetes.io/tls-acme: 'true'}"),
    ),
    "1Password": (using_secret("linked"), thing("OnePasswordItem", "linked")),
    "Vault": (using_secret("linked"), thing("VaultSecret", "linked")),
}
each_pair = pytest.mark.parametrize("objects", PAIRS.values(), ids=list(PAIRS))


def changed(body, word="changed"):
    return json.loads(json.dumps(body).replace("linked", word))


@each_pair
def test_it_resolves_while_both_ends_agree(objects):
    assert violations([], objects) == []
    assert violations(objects, [*map(changed, objects[:2]), *objects[2:]]) == []


@each_pair
def test_a_change_to_the_referrer_breaks_it(objects):
    referrer, *rest = objects
    assert severities(objects, [changed(referrer), *rest]) == ["high"]


@each_pair
def test_a_change_to_the_referent_breaks_it(objects):
    referrer, referent, *rest = objects
    assert severities(objects, [referrer, changed(referent), *rest]) == ["high"]


@each_pair
def test_what_was_broken_before_is_not_reported(objects):
    referrer, referent, *rest = objects
    assert (
        violations([changed(referrer), referent, *rest], [changed(referrer), changed(referent, "other"), *rest]) == []
    )


@each_pair
def test_no_shape_crashes_the_rule(objects):
    odd_values = [None, True, 0, 1.5, "", "*", "[", "\ud800", [], {}, [None], [[]], {1: 2}, {"name": {"name": []}}]
    random = Random(str(objects))

    def damaged(body):
        body = copy.deepcopy(body)
        path = random.choice([path for path, _ in leaves(body) if path[0] not in ("apiVersion", "kind")])
        *parent, step = path[: random.randint(1, len(path))]
        dig(body, *parent)[step] = random.choice(odd_values)
        return body

    for _ in range(15):
        broken = list(map(damaged, objects))
        assert all(each.message.endswith(".") for each in (*violations(objects, broken), *violations(broken, objects)))


@pytest.mark.parametrize(("field", "kind"), [("storageClassName", "StorageClass"), ("volumeName", "PersistentVolume")])
def test_a_claim_may_move_to_what_the_platform_provides_but_not_to_a_typo(field, kind):
    def claim(name):
        return [spec("PersistentVolumeClaim", f"{field}: {name}"), thing(kind, "linked")]

    assert severities(claim("linked"), claim("standard")) == ["low"]
    assert severities(claim("linked"), claim("linkde")) == ["high"]
    assert severities(claim("linked"), claim("linked")[:1]) == ["high"]


@pytest.mark.parametrize(
    "objects",
    [
        [workload(pod="serviceAccountName: default, priorityClassName: system-node-critical")],
        [volume("configMap: {name: kube-root-ca.crt}")],
        [volume("secret: {secretName: absent, optional: true}")],
        [workload(pod="volumes: [{name: unmounted, secret: {secretName: absent}}]")],
        [using_secret("${NAME}")],
        [using_secret("<path:a#b>")],
        [using_secret("web-login"), thing("Secret", "${APP}-login")],
        [using_secret("db-app"), thing("Cluster", "db")],
        [using_secret(), thing("Widget", "a")],
        [using_secret(), workload("args: [--secret=login]", kind="Job", name="setup")],
        [
            using_secret(),
            thing("Secret", "login", metadata="annotations: {kubed.appscode.com/sync: ''}", namespace="other"),
        ],
        [
            volume("persistentVolumeClaim: {claimName: data-db-0}"),
            workload(kind="StatefulSet", name="db", spec="volumeClaimTemplates: [{metadata: {name: data}}]"),
        ],
        [workload(), service("{port: 80, targetPort: 8080}", "app: web, statefulset.kubernetes.io/pod-name: web-0")],
        [ingress(backend="redirect", port="name: use-annotation")],
        [thing("RoleBinding", "a", "roleRef: {kind: ClusterRole, name: made-by-an-operator}")],
        [application("default"), project()],
        [
            application(),
            project(destinations="{name: in-cluster, namespace: 'sh*'}, {server: '*', namespace: '!kube-*'}"),
        ],
    ],
)
def test_what_needs_no_manifest_or_cannot_be_known_is_no_finding(objects):
    assert violations([], objects) == []


def test_a_project_denies_what_a_negated_pattern_names():
    limits = project(destinations="{server: '*', namespace: '*'}, {server: '*', namespace: '!kube-*'}")
    (found,) = violations([limits], [limits, application(namespace="kube-system")])
    assert "does not permit the namespace `kube-system`" in found.message


def test_a_gateway_takes_routes_from_other_namespaces_only_if_it_says_so():
    def objects(origin):
        gateway = spec(
            "Gateway",
            f"listeners: [{{name: a, allowedRoutes: {{namespaces: {{from: {origin}}}}}}}]",
            "edge",
            namespace="edge",
        )
        return [gateway, spec("HTTPRoute", "parentRefs: [{name: edge, namespace: edge}]")]

    (found,) = violations(objects("All"), objects("Same"))
    assert (found.severity, "only from its own namespace" in found.message) == ("high", True)
