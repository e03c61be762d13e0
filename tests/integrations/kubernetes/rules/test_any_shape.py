"""A PR decides what a body holds, so no shape may make a rule raise, and no text may make one crawl."""

import copy
from dataclasses import replace
from datetime import date
from random import Random

import pytest
import yaml

from mergeops.core.resources import Resource, dig, leaves
from tests.integrations.kubernetes.rules.judging import GROUPS, manifest, new_violations

# Enough of every kind at once that damaging it reaches deep into each rule.
EVERYTHING = yaml.safe_load("""
metadata:
  labels: {pod-security.kubernetes.io/enforce: baseline}
  annotations: {helm.sh/resource-policy: keep, a/whitelist-source-range: 10.0.0.0/8, metallb.io/ip: 10.0.0.1}
immutable: true
data: {password: aHVudGVyMjI=}
rules: [{apiGroups: [""], resources: [secrets, "*"], verbs: [get], resourceNames: []}]
roleRef: {kind: ClusterRole, name: cluster-admin}
subjects: [{kind: Group, name: "system:anonymous"}]
persistence: {enabled: true, size: 8Gi, storageClass: fast}
ingress: {enabled: true, hosts: [{host: a}], tls: [{hosts: [a]}]}
"on": {pull_request_target: {}}
jobs:
  build:
    runs-on: {labels: [self-hosted]}
    env: {A: "${{ github.head_ref }}"}
    steps: [{uses: actions/checkout@v4, with: {ref: x}}, {run: "${{ env.A }}"}, {uses: "docker://a:1"}]
spec:
  replicas: 1
  type: LoadBalancer
  ports: [{port: 22}]
  loadBalancerSourceRanges: [10.0.0.0/8, "::/0"]
  rules: [{host: a}]
  tls: [{hosts: [a]}]
  routes: [{match: "Host(`a`)"}]
  listeners: [{protocol: HTTPS}]
  selector: {matchLabels: {app: a}}
  ingress: [{from: [{ipBlock: {cidr: 0.0.0.0/0}}], ports: [{port: 80}], fromEntities: [world]}]
  sources: [{chart: a, targetRevision: "*"}]
  sourceRepos: ["a*", "!b"]
  destinations: [{server: s, namespace: a}]
  namespaceResourceBlacklist: [{group: "", kind: A}]
  versions: [{name: v1, served: true}]
  backup: {enabled: true}
  volumeClaimTemplates: [{metadata: {name: v}, spec: {resources: {requests: {storage: 1Gi}}}}]
  template:
    spec:
      securityContext: {sysctls: [{name: a}]}
      volumes: [{name: v, hostPath: {path: /}}, {name: w, persistentVolumeClaim: {claimName: a}}]
      containers:
        - {name: a, image: a, args: [--token, b], ports: [{hostPort: 1}], securityContext: {capabilities: {add: [A]}}}
""")
ODD_VALUES = [
    None, True, False, 0, -1, 1.5, float("nan"), "", "*", "[z-a]", "²", "\ud800", "9" * 5000, b"\xff", date(2024, 1, 1),
    [], {}, [None], [[]], [{}], ["a", 1], {1: 2, None: [], False: {}}, {-1: "a"}, {"name": {"name": []}},
    {"value": "a"},
]  # fmt: skip
KINDS = [
    *" ".join(GROUPS.values()).split(),
    *("Pod", "Service", "Secret", "ConfigMap", "Namespace", "PersistentVolumeClaim", "PersistentVolume", "Gateway"),
    *("HTTPRoute", "IngressRoute", "HelmRelease", "OCIRepository", "CustomResourceDefinition"),
]
BLANKS = [*map(manifest, KINDS), Resource("values", "HelmValues", "a", {}), Resource("workflow", "Workflow", "a", {})]
PATHS = [path for path, _ in leaves(EVERYTHING)]


def damaged(blank: Resource, random: Random) -> Resource:
    body = copy.deepcopy(EVERYTHING)
    for path in random.sample(PATHS, 8):
        *parent, step = path[: random.randint(1, len(path))]
        holder = dig(body, *parent)
        if isinstance(holder, dict) or (isinstance(holder, list) and step in range(len(holder))):
            holder[step] = copy.deepcopy(random.choice(ODD_VALUES))
    return replace(blank, body=body)


@pytest.mark.parametrize("blank", BLANKS, ids=lambda blank: blank.kind)
def test_rules_accept_any_shape(blank):
    for seed in range(20):
        random = Random(f"{blank.kind}-{seed}")
        before, after = damaged(blank, random), damaged(blank, random)
        for sides in ((before, after), (None, after), (before, None)):
            assert all(violation.message.endswith(".") for violation in new_violations(*sides))


@pytest.mark.parametrize(
    "piece",
    ["a", "aA", "Abc", "${{", "token=", "password: ", "://a:", "curl ", "<", "/a", "Host(", "eyJ", " ", "pull/"],
)
def test_long_repetitive_text_is_judged_as_short_text_is(piece):
    """A pattern that backtracks would stall here."""

    def rules_broken(length):
        text = piece * (length // len(piece)) + "\0"
        jobs = {"a": {"steps": [{"run": text}]}}
        body = {"on": "pull_request_target", "jobs": jobs, "secret": text, text: {text: "a"}}
        return {each.rule for each in new_violations(None, Resource("workflow", "Workflow", "a", body))}

    assert rules_broken(50_000) == rules_broken(5000)
