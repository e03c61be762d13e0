"""Every read of `k8s-operator`, through MCP, against the real cluster."""

import json
import re
import secrets
import subprocess
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from tests.fakes.anthropic import call, calls
from tests.fakes.kubernetes import FakeKubernetes, node, pod, usage
from tests.lab.cluster_fixtures import ACCOUNTS, create, deployment, eventually, lab_state
from tests.lab.desk import cite_all

PASSWORD, LITERAL = "s3cr3t-in-a-Secret", "s3cr3t-in-the-env"
RBAC = "rbac.authorization.k8s.io"
CLUSTER_KINDS = ["Node", "ClusterRole", "ClusterRoleBinding"]
IDLE = "trap exit TERM; sleep 3600 & wait"


def made(kind, name, namespace=None, version="v1", labels=None, **parts):
    return {
        "apiVersion": version,
        "kind": kind,
        "metadata": {"name": name, "namespace": namespace, "labels": labels},
    } | parts


def workload(name, namespace, script=IDLE, replicas=1, **container):
    body = deployment(name, script=script, replicas=replicas)
    body["metadata"]["namespace"] = namespace
    body["spec"]["template"]["spec"]["containers"][0] |= container
    return body


def in_git(namespace):
    web = workload(
        "web",
        namespace,
        f"echo starting with $DB_PASSWORD; echo ERROR no cache; echo listening; {IDLE}",
        env=[{"name": "DB_PASSWORD", "value": LITERAL}, {"name": "MODE", "value": "fast"}],
        resources={"requests": {"cpu": 0.01, "memory": "16384Ki"}, "limits": {"memory": "0.0625Gi"}},
    )
    return [
        web,
        made("Service", "web", namespace, spec={"selector": {"app": "web"}, "ports": [{"port": 80}]}),
        made("Secret", "db", namespace, stringData={"url": PASSWORD}),
    ]


def rule(verbs, resources, group="", **more):
    return {"verbs": verbs.split(), "resources": resources.split(), "apiGroups": [group], **more}


def granted(name, namespace, subject, rules=None, role=None):
    """A Role with these rules, or else the named ClusterRole, bound to the subject."""
    reference = {"apiGroup": RBAC, "kind": "ClusterRole" if role else "Role", "name": role or name}
    yield made("RoleBinding", name, namespace, f"{RBAC}/v1", roleRef=reference, subjects=[subject])
    if rules:
        yield made("Role", name, namespace, f"{RBAC}/v1", rules=rules)


def access_rules(namespace):
    user = lambda name: {"kind": "User", "name": name}  # noqa: E731
    aggregation = {"clusterRoleSelectors": [{"matchLabels": {"part-of": namespace}}]}
    return [
        made("ClusterRole", namespace, None, f"{RBAC}/v1", aggregationRule=aggregation),
        made(
            "ClusterRole",
            f"{namespace}-part",
            None,
            f"{RBAC}/v1",
            {"part-of": namespace},
            rules=[rule("create", "pods/exec")],
        ),
        *granted("aggregated", namespace, user("debugger"), role=namespace),
        *granted("named", namespace, user("rotator"), [rule("get", "secrets", resourceNames=["db"])]),
        *granted("scaler", namespace, user("scaler"), [rule("*", "*/scale", "*"), rule("*", "pods/*")]),
        *granted("viewer", namespace, {"kind": "ServiceAccount", "name": "ci"}, role="view"),
        *granted(
            "accounts", namespace, {"kind": "Group", "name": f"system:serviceaccounts:{namespace}"}, [rule("get", "*")]
        ),
    ]


def further_kinds(namespace):
    template = deployment("backup", script="echo backup done")["spec"]["template"]
    template["spec"]["restartPolicy"] = "Never"
    backend = {"service": {"name": "neighbour", "port": {"number": 80}}}
    route = {"host": "shop.example.com", "http": {"paths": [{"path": "/", "pathType": "Prefix", "backend": backend}]}}
    specs = {
        ("batch/v1", "CronJob"): {
            "schedule": "0 3 * * *",
            "suspend": True,
            "jobTemplate": {"spec": {"template": template}},
        },
        ("v1", "Service"): {"selector": {"app": "neighbour"}, "ports": [{"port": 80}]},
        ("networking.k8s.io/v1", "Ingress"): {"ingressClassName": "none", "rules": [route]},
        ("v1", "PersistentVolumeClaim"): {
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": "none",
            "resources": {"requests": {"storage": "1Gi"}},
        },
        ("policy/v1", "PodDisruptionBudget"): {"minAvailable": 1, "selector": {"matchLabels": {"app": "neighbour"}}},
        ("autoscaling/v2", "HorizontalPodAutoscaler"): {
            "maxReplicas": 3,
            "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "neighbour"},
        },
    }
    return [made(kind, "neighbour", namespace, version, spec=spec) for (version, kind), spec in specs.items()]


def widgets(group):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {"group": group, "scope": "Namespaced", "names": {"plural": "widgets", "kind": "Widget"}}
    spec["versions"] = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    return made("CustomResourceDefinition", f"widgets.{group}", None, "apiextensions.k8s.io/v1", spec=spec)


@pytest.fixture(scope="module")
def namespace(kubectl, lab_cluster):
    """Shared by these tests. The reader's identity may read all of it and of `NAME-other`, Secrets included."""
    name = f"t{secrets.token_hex(4)}"
    other, group = f"{name}-other", f"{name}.example.com"
    reader = {"kind": "ServiceAccount", "name": "reader", "namespace": ACCOUNTS}
    basics = [widgets(group)]
    for each in (name, other):
        basics += [made("Namespace", each), made("ServiceAccount", "default", each)]
        basics += granted("reader", each, reader, [rule("get list", "secrets"), rule("get list", "widgets", group)])
    create(
        kubectl,
        *basics,
        *access_rules(name),
        workload(
            "crasher", name, "echo cannot reach the database; exit 3", readinessProbe={"exec": {"command": ["false"]}}
        ),
        workload("huge", name, resources={"requests": {"cpu": "500"}}),
        workload("neighbour", other),
        *further_kinds(other),
        *granted("outsider", other, {"kind": "User", "name": "neighbour"}, role="admin"),
    )
    # Applied this way, each object repeats its secrets in an annotation.
    kubectl("apply", "-f", "-", stdin=yaml.safe_dump_all(in_git(name)))
    kubectl("create", "job", "neighbour-1", "--from=cronjob/neighbour", "-n", other)
    kubectl("wait", "--for=condition=Established", f"crd/widgets.{group}")
    status = {"conditions": [{"type": "Ready", "status": "False", "reason": "Jammed", "message": "a gear is stuck"}]}
    create(kubectl, made("Widget", "gear", name, f"{group}/v1", spec={"teeth": 12}, status=status))
    kubectl("wait", "--for=condition=Available", "deployment/web", "-n", name, "--timeout=90s")
    restarts = "jsonpath={.items[*].status.containerStatuses[*].restartCount}"
    eventually(lambda: int(kubectl("get", "pods", "-n", name, "-l", "app=crasher", "-o", restarts) or 0), 90)
    yield name
    made_here = [f"namespace/{name}", f"namespace/{other}", f"clusterrole/{name}", f"clusterrole/{name}-part"]
    kubectl("delete", "--wait=false", *made_here, f"crd/widgets.{group}")


@pytest.fixture
def read(desk):
    """Makes several calls in one turn, and gives what the model is shown of each."""

    def results(*steps):
        desk.model.script(call("handoff", to="k8s-operator", request="Look."), calls(*steps), cite_all)
        desk.issue = desk.repo.open_issue("maintainer", "A question")
        desk.server.ask(desk.issue, "What is there?")
        return desk.model.tool_results()

    return results


@pytest.fixture(scope="module")
def web_pod(kubectl, namespace):
    return kubectl("get", "pods", "-n", namespace, "-l", "app=web", "-o", "jsonpath={.items[0].metadata.name}")


def test_objects_of_any_kind(read, namespace):
    kind = f"widgets.{namespace}.example.com"
    pods, images, services, custom, whole, field, absent = read(
        call("list_resources", kind="po"),
        call("list_resources", kind="deploy", name_contains="web", columns=["spec.template.spec.containers.image"]),
        call("list_resources", kind="svc", namespace=namespace),
        call("list_resources", kind=kind),
        call("get_resource", kind="deployment", named="web"),
        call("get_resource", kind=kind, named="gear", namespace=namespace, field="spec.teeth"),
        call("get_resource", kind="pod", named="web"),
    )
    assert re.search(r"3 in all .* 2 with a problem", pods)
    assert re.findall(r"\| (\w+)-\w+-\w+ \|", pods) == ["crasher", "huge", "web"]
    assert "exit code 3" in pods and "Insufficient cpu" in pods
    assert images.endswith("web | 127.0.0.1:5000/busybox:1")
    assert "80->80 | app=web" in services
    assert "Ready=False Jammed: a gear is stuck" in custom
    assert "readyReplicas: 1" in whole and "managedFields" not in whole
    assert field.endswith("spec.teeth\n12")
    assert "It does not exist. Similar names: web-" in absent


def test_each_kind_has_its_own_columns(desk, read, namespace, kubectl):
    other = f"{namespace}-other"
    kubectl("wait", "--for=condition=Complete", "job/neighbour-1", "-n", other, "--timeout=60s")
    desk.bind(namespaces=[other])
    expected = {
        "cronjobs": "neighbour | 0 3 * * * | true",
        "jobs": "NAME | SUCCEEDED | AGE\nneighbour-1 | 1",
        "endpointslices": "PORTS | ENDPOINTS",
        "ingress": "none | shop.example.com | neighbour",
        "pvc": "neighbour | Pending | 1Gi | none",
        "pdb": "MIN AVAILABLE | DISRUPTIONS ALLOWED | AGE\nneighbour | 1 | 0",
        "hpa": "Deployment/neighbour | 1 | 3",
        "rs": "127.0.0.1:5000/busybox:1 | 1",
        "rolebindings": "outsider | ClusterRole/admin | User/neighbour",
    }
    log, *lists = read(
        call("get_logs", namespace=other, workload="cronjob/neighbour"),
        *(call("list_resources", kind=kind, namespace=other) for kind in expected),
    )
    assert log.endswith("backup done")
    assert [text for row, text in zip(expected.values(), lists, strict=True) if row not in text] == []


def test_logs_and_events(read, namespace, web_pod):
    current, errors, previous, pending, events = read(
        call("get_logs", namespace=namespace, pod=web_pod),
        call("get_logs", namespace=namespace, workload="service/web", containing=["error"]),
        call("get_logs", namespace=namespace, workload="deploy/crasher", previous=True),
        call("get_logs", namespace=namespace, labels="app=huge"),
        call("get_events", about="huge", only_warnings=True),
    )
    assert current.endswith("starting with [redacted]\nERROR no cache\nlistening")
    assert errors.endswith("(1 of the last 3 lines match)\nERROR no cache")
    assert previous.endswith("cannot reach the database") and " run" in previous
    assert "There is no log to read" in pending and "Insufficient cpu" in pending
    assert "FailedScheduling | Pod/huge-" in events and "crasher" not in events


def test_health_and_nodes(desk, read, namespace, web_pod):
    health, placed = read(call("cluster_health"), call("describe_node", pod=web_pod))
    assert "deployments: 3 in all, 2 with a problem" in health and "FailedScheduling" in health
    assert "Not read: nodes." in health
    assert "It is on the node lab." in placed and "outside this repository's scope" in placed

    desk.bind(read_only_cluster_kinds=["Node"])
    health, described = read(call("cluster_health"), call("describe_node", node="lab"))
    assert "nodes: 1 in all" in health
    assert "Ready | True" in described and "Partial:" in described and web_pod in described
    assert re.search(r"\ncpu \| \d+m \| 10m .*\nmemory \| \d+Mi \| 16Mi \(\d+%\) \| 64Mi", described, re.DOTALL)


def test_usage_and_several_clusters(desk, read, namespace, lab_cluster, monkeypatch, tmp_path):
    with FakeKubernetes() as metered, FakeKubernetes() as broken:
        broken.is_down = True
        api, machine = pod("api-0", namespace, resources={"limits": {"memory": "200Mi"}}), node("node-1")
        metered.add(api, machine, usage(api, cpu="5000000n", memory="184320Ki"), usage(machine, cpu="1", memory="2Gi"))
        clusters = {"lab": lab_cluster, "metered": metered.cluster(tmp_path), "broken": broken.cluster(tmp_path)}
        dumped = {name: each.model_dump(mode="json") for name, each in clusters.items()}
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps(dumped))
        desk.bind(clusters=["*"], read_only_cluster_kinds=["Node"])
        listed, unnamed, absent, pods, nodes = read(
            call("list_clusters"),
            call("list_resources", kind="pods"),
            call("get_usage", cluster="lab"),
            call("get_usage", cluster="metered"),
            call("get_usage", cluster="metered", of="nodes"),
        )
    assert "lab | v1." in listed and "broken | out of reach" in listed and f"in scope: {namespace}" in listed
    assert "The cluster broken is out of reach" in desk.issue.replies[-1]
    assert "Which do you mean? broken; lab; metered" in unnamed
    assert "the cluster has no metrics API" in absent and "app | ? | 10m | none | ? | 16Mi | 64Mi" in absent
    assert "api-0 | app | 5m | none | none | 180Mi (90%) | none | 200Mi" in pods
    assert "node-1 | 4000m | 1000m (25%)" in nodes


def test_who_can_agrees_with_the_api_server(desk, read, namespace):
    desk.bind(read_only_cluster_kinds=CLUSTER_KINDS)
    account = f"system:serviceaccount:{namespace}"
    shown_as = {name: [f"User {name}"] for name in ("debugger", "rotator", "scaler", "neighbour")}
    for name in ("ci", "default"):
        shown_as[f"{account}:{name}"] = [
            f"ServiceAccount {namespace}/{name}",
            f"Group system:serviceaccounts:{namespace}",
        ]
    questions = [
        ("create", "pods/exec", None),
        ("get", "secrets", None),
        ("get", "secrets", "db"),
        ("get", "secrets", "another"),
        ("patch", "deployments/scale", None),
        ("patch", "deployments", None),
        ("list", "pods", None),
    ]

    def server_allows(case):
        user, (verb, resource, name) = case
        plural, _, subresource = resource.partition("/")
        command = ["kubectl", f"--kubeconfig={lab_state() / 'admin.kubeconfig'}", "auth", "can-i", verb]
        command += [f"{plural}/{name}" if name else plural, f"--subresource={subresource}", f"--as={user}"]
        answer = subprocess.run([*command, "-n", namespace], capture_output=True, text=True).stdout
        return {"yes": True, "no": False}[answer.split()[0]]

    asked = (
        call("who_can", verb=verb, resource=what, named=name, namespace=namespace) for verb, what, name in questions
    )
    answers = dict(zip(questions, read(*asked), strict=True))
    ours = {
        (user, question): any(f"{each} | {namespace} | yes" in answers[question] for each in shown_as[user])
        for user in shown_as
        for question in questions
    }
    with ThreadPoolExecutor(4) as pool:
        assert ours == dict(zip(ours, pool.map(server_allows, ours), strict=True))
    assert 5 < sum(ours.values()) < len(ours) / 2
    assert f"User rotator | {namespace} | only db" in answers["get", "secrets", None]
    assert "Group system:masters | cluster-wide | yes" in answers["list", "pods", None]


def test_permissions_say_what_was_not_read(desk, read, namespace):
    asked = call("permissions_of", kind="ServiceAccount", subject=f"{namespace}/ci")
    (partial,) = read(asked)
    assert "Not read: ClusterRoles, so this is partial" in partial
    assert "unknown: its role was not read | RoleBinding viewer -> ClusterRole view" in partial
    assert f"get | * | RoleBinding accounts -> Role accounts, as Group system:serviceaccounts:{namespace}" in partial

    desk.bind(read_only_cluster_kinds=CLUSTER_KINDS)
    (whole,) = read(asked)
    assert re.search(r"get,list,watch \| .*deployments\.apps", whole) and "Not read" not in whole


def test_no_secret_and_nothing_out_of_scope_is_shown(desk, read, namespace):
    other, env = f"{namespace}-other", "spec.template.spec.containers[0].env[0].value"
    keys, *allowed = read(
        call("list_resources", kind="secrets"),
        call("list_resources", kind="secrets", columns=["data", "data.url", "metadata.annotations"]),
        call("list_resources", kind="pods", columns=["spec.containers.env.value"]),
        call("get_resource", kind="secret", named="db"),
        call("get_resource", kind="secret", named="db", field="data.url"),
        call("get_resource", kind="deploy", named="web"),
        call("get_resource", kind="deploy", named="web", field=env),
        call("get_logs", namespace=namespace, labels="app=web"),
    )
    assert "db | Opaque | url" in keys and all("[redacted]" in each for each in allowed)
    refused = read(
        *(call(tool, namespace=other) for tool in ("cluster_health", "get_events", "get_usage")),
        call("list_resources", kind="pods", namespace=other),
        call("list_resources", kind="nodes"),
        call("get_resource", kind="namespace", named=other),
        call("get_logs", namespace=other, labels="app"),
        call("describe_node", node="lab"),
    )
    refused += read(
        call("get_usage", of="nodes"),
        call("who_can", verb="get", resource="pods", namespace=other),
        call("permissions_of", kind="User", subject="someone", namespace=other),
    )
    assert [each for each in refused if "outside this repository's scope" not in each] == []

    desk.bind(read_only_cluster_kinds=CLUSTER_KINDS)
    guess, *wide = read(
        call("get_logs", namespace=namespace, labels="app=web", containing=[LITERAL[:8]]),
        *(call(tool) for tool in ("cluster_health", "get_events", "get_usage")),
        *(call("list_resources", kind=kind) for kind in ("pods", "namespaces")),
        call("describe_node", node="lab"),
        call("who_can", verb="get", resource="pods"),
    )
    assert "(0 of the last 3 lines match)" in guess
    assert [each for each in wide if "neighbour" in each or other in each or not each.startswith("[ev-")] == []
    for text in (desk.model.everything_sent, *desk.issue.replies):
        assert not any(each in text for each in (PASSWORD, LITERAL, b64encode(PASSWORD.encode()).decode()))


def test_drift(desk, read, namespace, kubectl):
    """Its own objects, since it changes them. Like the shared ones, they spell their quantities oddly."""
    objects = yaml.safe_load(yaml.safe_dump(in_git(namespace)).replace("web", "till").replace("name: db", "name: till"))
    objects[0]["spec"]["replicas"] = 0
    app = {"name": "till", "environment": "staging", "path": "till", "namespace": namespace}
    desk.repo.push(
        {"till/all.yaml": yaml.safe_dump_all(objects), ".github/mergeops.yaml": yaml.safe_dump({"apps": [app]})}
    )
    kubectl("apply", "-f", "-", stdin=yaml.safe_dump_all(objects))
    try:
        (same,) = read(call("get_drift", app="till"))
        kubectl(
            "set", "env", "deploy/till", "-n", namespace, "MODE=slow", "DB_PASSWORD=changed-by-hand-1", "API_TOKEN=xyz"
        )
        kubectl("patch", "deploy/till", "-n", namespace, "-p", '{"spec": {"template": {"spec": {"hostPID": true}}}}')
        kubectl("patch", "secret/till", "-n", namespace, "-p", '{"stringData": {"extra": "added-by-hand-2"}}')
        kubectl("delete", "service/till", "-n", namespace)
        (drifted,) = read(call("get_drift", app="till", environment="staging"))
    finally:
        kubectl("delete", "deploy/till", "secret/till", "service/till", "-n", namespace, "--ignore-not-found")
    assert "0 of 3 compared objects differ" in same
    env = "Deployment/till | spec.template.spec.containers[name=app].env"
    assert sorted(re.sub(r" at \S+$", "", row) for row in drifted.split("WRITTEN BY\n")[1].splitlines()) == [
        f'{env}[name=API_TOKEN].name | absent | "API_TOKEN" | kubectl-set',
        f'{env}[name=API_TOKEN].value | absent | "[redacted]" | kubectl-set',
        f'{env}[name=DB_PASSWORD].value | "[redacted]" | "[redacted]" | kubectl-set',
        f'{env}[name=MODE].value | "fast" | "slow" | kubectl-set',
        "Deployment/till | spec.template.spec.hostPID | absent | true | kubectl-patch",
        'Secret/till | data.extra | absent | "[redacted]" | kubectl-patch',
        "Service/till | the whole object | present | absent | -",
    ]
