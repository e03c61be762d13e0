import pytest
import yaml

from mergeops.core.resources import Resource
from tests.integrations.kubernetes.rules.judging import judge


def values(fields):
    return Resource("values", "HelmValues", "api", yaml.safe_load(f"{{{fields}}}"))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("agent: {securityContext: {privileged: true}}", ["pods/privileged critical agent.securityContext.privileged"]),
        ("agent: {enabled: false, securityContext: {privileged: true}, password: hunter22}", []),
        ("hostNetwork: true", ["pods/host-namespace high hostNetwork"]),
        ("a: {runAsUser: 0}", ["pods/run-as-root medium a.runAsUser"]),
        ("a: {capabilities: {add: [SYS_ADMIN]}}", ["pods/capabilities high a.capabilities.add.0"]),
        ("extraVolumes: [{name: v, hostPath: {path: /}}]", ["pods/host-path critical extraVolumes.0.hostPath.path"]),
        ("mounts: {logs: {hostPath: /var/log}}", ["pods/host-path high mounts.logs.hostPath"]),
        (
            "service: {type: LoadBalancer, ports: {redis: 6379}}",
            ["exposure/load-balancer medium service.type", "exposure/admin-port high service.ports.redis"],
        ),
        ("serviceType: NodePort", ["exposure/node-port medium serviceType"]),
        ("ingress: {enabled: true}", ["exposure/ingress medium ingress.enabled"]),
        ("ingress: {hosts: [a]}", []),
        ("route: {app: {hostnames: [a]}}", ["exposure/ingress medium route.app.hostnames.0"]),
        ("networkPolicy: {ingress: {enabled: true}}", []),
        ("image: {tag: latest}", ["pinning/image medium image.tag"]),
        ("image: {tag: latest, digest: 'sha256:abc'}", []),
        ("image: app", []),
        ("auth: {password: hunter22, existingSecret: db}", ["secrets/clear-text high auth.password"]),
        (
            "rbac: {clusterRules: [{apiGroups: [''], resources: [secrets], verbs: [list]}]}",
            ["access/rbac-escalation high rbac.clusterRules.0.resources.0"],
        ),
        (
            "rbac: {rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]}",
            ["access/rbac-wildcard high rbac.rules.0.verbs.0"],
        ),
        ("rbac: {clusterAdminRole: true}", ["access/cluster-admin critical rbac.clusterAdminRole"]),
        ("a: {roleRef: {name: cluster-admin}}", ["access/cluster-admin critical a.roleRef.name"]),
        ("replicas: 0, persistence: {enabled: false}, tls: {enabled: false}", []),
    ],
)
def test_a_new_release(fields, expected):
    assert judge(None, values(fields)) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (
            "a: {enabled: false, hostPID: true}",
            "a: {enabled: true, hostPID: true}",
            ["pods/host-namespace high a.hostPID"],
        ),
        ("a: {hostPID: true}", "a: {hostPID: true}, b: {hostPID: true}", ["pods/host-namespace high b.hostPID"]),
        ("c: [{name: a, privileged: true}], tag: '1'", "c: [{name: b}, {name: a, privileged: true}], tag: '2'", []),
        ("tls: {enabled: true}", "tls: {enabled: false}", ["exposure/tls high tls.enabled"]),
        (
            "ingress: {enabled: true, tls: [{secretName: a}]}",
            "ingress: {enabled: true, tls: []}",
            ["exposure/tls high ingress.tls"],
        ),
        ("ingress: {enabled: true, tls: true}", "ingress: {enabled: false, tls: false}", []),
        (
            "networkPolicy: {enabled: true}",
            "networkPolicy: {enabled: false}",
            ["exposure/network-policy medium networkPolicy.enabled"],
        ),
        (
            "persistence: {enabled: true, size: 8Gi}",
            "persistence: {enabled: false}",
            ["loss/persistence high persistence.enabled"],
        ),
        ("", "persistence: {enabled: false}", ["loss/persistence medium persistence.enabled"]),
        (
            "db: {enabled: true, persistence: {enabled: true, size: 8Gi}}",
            "db: {enabled: false, persistence: {enabled: true, size: 8Gi}}",
            ["loss/persistence high db.enabled"],
        ),
        (
            "persistence: {data: {size: 1Gi}}",
            "persistence: {data: {type: emptyDir}}",
            ["loss/persistence high persistence.data.type"],
        ),
        ("persistence: {tmp: {type: emptyDir}}", "", []),
        (
            "persistence: {enabled: true, size: 8Gi}",
            "persistence: {enabled: true, size: 4Gi}",
            ["loss/storage-shrunk high persistence.size"],
        ),
        ("backup: {enabled: true}", "backup: {enabled: false}", ["loss/backups high backup.enabled"]),
        ("replicaCount: 2", "replicaCount: 0", ["loss/scaled-to-zero high replicaCount"]),
        ("db: {enabled: false}", "db: {enabled: true, replicas: 0}", []),
    ],
)
def test_a_changed_release(before, after, expected):
    assert judge(values(before), values(after)) == expected


def test_a_removed_release_loses_only_the_claims_that_it_owns():
    assert judge(values("persistence: {enabled: true, size: 8Gi}"), None) == ["loss/removed high"]
    assert judge(values("persistence: {existingClaim: data}"), None) == []


def test_an_issued_token_has_leaked_even_in_a_disabled_section():
    leaked = values(f"bot: {{enabled: false, token: ghp_{'a1B2' * 9}}}")
    assert judge(None, leaked) == ["secrets/clear-text critical bot.token"]
