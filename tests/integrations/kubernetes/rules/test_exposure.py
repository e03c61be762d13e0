import pytest

from mergeops.contracts.rule import Transition
from mergeops.integrations.kubernetes.rules.routes import new_hosts
from tests.integrations.kubernetes.rules.judging import judge, manifest


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "spec: {type: LoadBalancer, ports: [{port: 443}]}", ["exposure/load-balancer medium spec.type"]),
        (
            "",
            "spec: {type: LoadBalancer, ports: [{port: 5432, targetPort: 5432}]}",
            ["exposure/load-balancer medium spec.type", "exposure/admin-port high spec.ports.0.port"],
        ),
        (
            "",
            "spec: {type: LoadBalancer, ports: [{port: 22}], loadBalancerIP: 192.168.1.9}",
            ["exposure/load-balancer low spec.type"],
        ),
        (
            "",
            "spec: {type: LoadBalancer, ports: [{port: 22}], loadBalancerSourceRanges: [10.0.0.0/8]}",
            ["exposure/load-balancer medium spec.type"],
        ),
        (
            "",
            "metadata: {annotations: {networking.gke.io/load-balancer-type: Internal}}, spec: {type: LoadBalancer}",
            ["exposure/load-balancer low spec.type"],
        ),
        ("", "spec: {type: NodePort}", ["exposure/node-port medium spec.type"]),
        ("", "spec: {externalIPs: [192.0.2.1]}", ["exposure/external-ip medium spec.externalIPs.0"]),
        (
            "spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}",
            "spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.1.0.0/16]}",
            [],
        ),
        (
            "spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.1.0.0/16]}",
            "spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}",
            ["exposure/source-ranges medium spec.loadBalancerSourceRanges.0"],
        ),
        (
            "spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}",
            "spec: {type: LoadBalancer, loadBalancerSourceRanges: ['::/0']}",
            ["exposure/source-ranges high spec.loadBalancerSourceRanges.0"],
        ),
        (
            "spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}",
            "spec: {type: LoadBalancer}",
            ["exposure/source-ranges high spec.loadBalancerSourceRanges"],
        ),
        ("spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}", "spec: {type: ClusterIP}", []),
    ],
)
def test_services(before, after, expected):
    assert judge(manifest("Service", before), manifest("Service", after)) == expected


@pytest.mark.parametrize(
    ("kind", "before", "after", "expected"),
    [
        ("Ingress", None, "spec: {rules: [{host: a.example.com}]}", ["exposure/ingress medium spec.rules.0.host"]),
        (
            "HTTPRoute",
            "spec: {hostnames: [a]}",
            "spec: {hostnames: [b, a]}",
            ["exposure/ingress medium spec.hostnames.0"],
        ),
        (
            "IngressRoute",
            "spec: {routes: [{match: 'Host(`a`)'}]}",
            "spec: {routes: [{match: 'Host(`a`) && Path(`/x`)'}]}",
            [],
        ),
        (
            "Ingress",
            "spec: {rules: [{host: a.example.com}], tls: [{hosts: [a.example.com]}]}",
            "spec: {rules: [{host: a.example.com}]}",
            ["exposure/tls high spec.tls"],
        ),
        (
            "Ingress",
            "spec: {rules: [{host: a.example.com}], tls: [{hosts: [a.example.com]}]}",
            "spec: {rules: [{host: a.example.com}], tls: [{hosts: ['*.example.com']}]}",
            [],
        ),
        ("IngressRoute", "spec: {tls: {}}", "spec: {entryPoints: [websecure]}", ["exposure/tls medium spec.tls"]),
        ("IngressRoute", "spec: {tls: {}}", "spec: {}", ["exposure/tls high spec.tls"]),
        (
            "Gateway",
            "spec: {listeners: [{protocol: HTTPS}]}",
            "spec: {listeners: [{protocol: HTTP}]}",
            ["exposure/tls high spec.listeners.0.protocol"],
        ),
        (
            "NetworkPolicy",
            "spec: {ingress: [{from: [{podSelector: {}}]}]}",
            "spec: {ingress: [{}]}",
            ["exposure/network-policy high spec.ingress.0"],
        ),
        (
            "NetworkPolicy",
            "spec: {}",
            "spec: {ingress: [{ports: [{port: 80}]}]}",
            ["exposure/network-policy medium spec.ingress.0"],
        ),
        ("NetworkPolicy", "spec: {ingress: [{}]}", "spec: {ingress: [{ports: [{port: 80}]}]}", []),
        ("NetworkPolicy", None, "spec: {ingress: [{}]}", []),
        (
            "NetworkPolicy",
            "spec: {policyTypes: [Ingress, Egress]}",
            "spec: {policyTypes: [Ingress]}",
            ["exposure/network-policy medium spec.policyTypes"],
        ),
        (
            "CiliumNetworkPolicy",
            "spec: {ingress: [{}]}",
            "spec: {ingress: [{fromEntities: [world]}]}",
            ["exposure/network-policy high spec.ingress.0.fromEntities.0"],
        ),
    ],
)
def test_routes_and_policies(kind, before, after, expected):
    assert judge(manifest(kind, before) if before is not None else None, manifest(kind, after)) == expected


def test_a_host_that_moves_to_another_kind_of_route_is_not_new():
    old, new = manifest("Ingress", "spec: {rules: [{host: a}]}"), manifest("HTTPRoute", "spec: {hostnames: [a]}")
    assert list(new_hosts(Transition(None, new, True, [old], [new]))) == []


def test_a_removed_policy_matters_while_its_pods_are_left_unguarded():
    pods = manifest("Deployment", "spec: {template: {metadata: {labels: {app: api}}, spec: {}}}")
    own = manifest("NetworkPolicy", "spec: {podSelector: {matchLabels: {app: api}}}")
    deny_all = manifest("NetworkPolicy", "spec: {podSelector: {}}", name="deny-all")
    assert judge(own, None, unchanged=[pods]) == ["exposure/network-policy medium"]
    assert judge(deny_all, None, unchanged=[pods, own]) == ["exposure/network-policy high"]
    assert judge(own, None, unchanged=[pods, deny_all]) == []
    assert judge(own, None) == []


def test_a_new_policy_can_undo_an_old_one():
    deny_all = manifest("NetworkPolicy", "spec: {podSelector: {}}", name="deny-all")
    allow_all = manifest("NetworkPolicy", "spec: {podSelector: {}, ingress: [{}]}")
    assert judge(None, allow_all, unchanged=[deny_all]) == ["exposure/network-policy high spec.ingress.0"]
