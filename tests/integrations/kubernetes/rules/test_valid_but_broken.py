"""What the API server accepts, and a controller, the kubelet or the program then cannot use."""

import pytest
import yaml

from tests.samples import deployment, dump, manifest

PATH = "apps/api/app.yaml"
NGINX, ALB = "nginx.ingress.kubernetes.io/", "alb.ingress.kubernetes.io/"
PORTS = [{"name": "http", "containerPort": 8080}, {"name": "https", "containerPort": 8443}]
WEB = deployment(ports=PORTS)


def together(*objects):
    return "---\n".join(each if isinstance(each, str) else dump(each) for each in objects)


def with_metadata(body, **metadata):
    return body | {"metadata": body["metadata"] | metadata}


def service(notes=None, protocols=("TCP",), **spec):
    ports = [{"name": each.lower(), "port": 80, "targetPort": 8080, "protocol": each} for each in protocols]
    body = manifest("Service", "api", spec={"selector": {"app": "api"}, "ports": ports, **spec})
    return together(WEB, with_metadata(body, annotations=notes or {}))


def balanced(address):
    pool = {"blocks": [{"start": "172.20.10.100", "stop": "172.20.10.200"}, {"cidr": "10.0.0.0/28"}]}
    asking = service({"io.cilium/lb-ipam-ips": address}, type="LoadBalancer")
    return together(asking, manifest("CiliumLoadBalancerIPPool", "pool", "cilium.io/v2", spec=pool))


def with_rights(role="view", **pod):
    subjects = [{"kind": "ServiceAccount", "name": "api"}]
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role}
    binding = manifest("RoleBinding", "api", "rbac.authorization.k8s.io/v1", roleRef=reference, subjects=subjects)
    return together(deployment(pod=pod), manifest("ServiceAccount", "api"), binding)


def admitted(level, **pod):
    namespace = with_metadata(manifest("Namespace", "shop"), labels={"pod-security.kubernetes.io/enforce": level})
    return together(namespace, with_metadata(yaml.safe_load(deployment(pod=pod)), namespace="shop"))


def policed(label="app", app="api", port="8080"):
    spec = {"endpointSelector": {"matchLabels": {label: app}}, "ingress": [{"toPorts": [{"ports": [{"port": port}]}]}]}
    return together(WEB, manifest("CiliumNetworkPolicy", "api", "cilium.io/v2", spec=spec))


def probed(args=(), **get):
    return deployment(ports=PORTS, args=list(args), readinessProbe={"httpGet": {"path": "/", **get}})


def weighted(*weights):
    backends = [{"name": "api", "port": 80, "weight": each} for each in weights]
    spec = {"rules": [{"backendRefs": backends}]}
    return together(service(), manifest("HTTPRoute", "api", "gateway.networking.k8s.io/v1", spec=spec))


VOLUME = dump(
    manifest(
        "PersistentVolume",
        "disk",
        spec={"capacity": {"storage": "10Gi"}, "accessModes": ["ReadWriteMany"], "nfs": {"server": "a", "path": "/a"}},
    )
)


def claimed(size="10Gi", mode="ReadWriteMany", **spec):
    spec |= {"volumeName": "disk", "accessModes": [mode], "resources": {"requests": {"storage": size}}}
    return together(VOLUME, manifest("PersistentVolumeClaim", "data", spec=spec))


def running(*command, **source):
    pod = {"volumes": [{"name": "files", "configMap": {"name": "files", **source}}]}
    workload = deployment(pod=pod, command=list(command), volumeMounts=[{"name": "files", "mountPath": "/s"}])
    return together(workload, manifest("ConfigMap", "files", data={"run.sh": "echo"}))


def scratch(medium):
    return deployment(pod={"volumes": [{"name": "scratch", "emptyDir": {"medium": medium}}]})


def variable(value):
    return deployment(env=[{"name": "SETTING", "value": value}])


def script(text):
    return deployment(command=["sh", "-c", text])


def listening(address):
    return deployment(ports=PORTS, args=[f"--listen={address}"])


def placed(pool="gpu", **toleration):
    return deployment(pod={"nodeSelector": {"pool": pool}, "tolerations": [{"key": "dedicated", **toleration}]})


def scraped(port, declared):
    body = yaml.safe_load(deployment(ports=[{"containerPort": declared}]))
    body["spec"]["template"]["metadata"]["annotations"] = {"prometheus.io/port": port}
    return dump(body)


ACCOUNT, NO_TOKEN = {"serviceAccountName": "api"}, {"automountServiceAccountToken": False}
MISTAKES = {
    "account": (with_rights(**ACCOUNT), with_rights(), "`default`"),
    "token": (with_rights(**ACCOUNT), with_rights(**ACCOUNT, **NO_TOKEN), "no token"),
    "pool": (balanced("172.20.10.150"), balanced("172.20.1.150"), "No address pool"),
    "level": (admitted("privileged", hostPID=True), admitted("baseline", hostPID=True), "will be refused"),
    "pod under a level": (admitted("baseline"), admitted("baseline", hostPID=True), "will be refused"),
    "endpoints": (policed(), policed(app="apy"), "applies to nothing"),
    "policy port": (policed(), policed(port="80"), "other ports"),
    "probe port": (probed(port="http"), probed(port="https"), "sends HTTP to"),
    "probe scheme": (probed(port="http"), probed(port="http", scheme="HTTPS"), "sends HTTPS to"),
    "TLS stays on": (probed(["-tls"], port=8080, scheme="HTTPS"), probed(["-tls"], port=8080), "sends HTTP to"),
    "weights": (weighted(1, 0), weighted(0, 0), "weight 0"),
    "size": (VOLUME, claimed("20Gi"), "`storage`"),
    "mode": (VOLUME, claimed(mode="ReadWriteOnce"), "`accessModes`"),
    "class": (VOLUME, claimed(storageClassName="fast"), "`storageClassName`"),
    "protocol": (service(), service(protocols=["UDP"]), "sends UDP"),
    "medium": (scratch("Memory"), scratch("memory"), "no medium"),
    "executable": (running("/s/run.sh", defaultMode=0o755), running("/s/run.sh"), "not executable"),
    "quote": (script("echo a"), script('echo "a'), "shell script"),
    "block": (script("echo a"), script("if true; then echo a"), "shell script"),
    "URL": (variable("https://a.example.com"), variable("https:/b.example.com"), "valid URL"),
    "JSON": (variable('{"a": 1}'), variable('{"a": 1 "b": 2}'), "valid JSON"),
    "range": (variable("10.0.0.0/8"), variable("10.0.0.0/8,10.300.0.0/16"), "address or range"),
    "zone": (variable("Europe/London"), variable("Europe/Olso"), "time zone"),
    "loopback": (listening(":8080"), listening("127.0.0.1:8080"), "loopback"),
    "taint": (placed(value="gpu"), placed(value="gpus"), "taint `dedicated`"),
    "scrape": (scraped("9090", 9090), scraped("9090", 9091), "Scrapes"),
    "architecture": (WEB, deployment(ports=PORTS, pod={"nodeSelector": {"kubernetes.io/arch": "x86_64"}}), "`amd64`"),
}
HARMLESS = {
    "a token that only admission needed": (
        with_rights("scc-a", **ACCOUNT),
        with_rights("scc-a", **ACCOUNT, **NO_TOKEN),
    ),
    "another pool": (balanced("172.20.10.150"), balanced("10.0.0.15")),
    "a level that is met": (admitted("privileged"), admitted("baseline")),
    "a label of Cilium's": (policed(), policed("k8s:app")),
    "port and scheme": (probed(port="http"), probed(port="https", scheme="HTTPS")),
    "TLS goes off": (probed(["-tls"], port=8080, scheme="HTTPS"), probed(port=8080)),
    "all weight on one": (weighted(1, 0), weighted(0, 1)),
    "a smaller claim": (VOLUME, claimed("5Gi")),
    "both protocols": (service(), service(protocols=["TCP", "UDP"])),
    "a script for a shell": (running("/s/run.sh", defaultMode=0o755), running("sh", "/s/run.sh")),
    "quotes and keywords as words": (script("echo a"), script("# it's late; if so\nfor a in b; do echo if done; done")),
    "a here-document": (script("echo a"), script("cat <<E\nit's\nE")),
    "a variable in a URL": (variable("https://a.example.com"), variable("https://${HOST}/a")),
    "no URL any more": (variable("https://a.example.com"), variable("a.example.com")),
    "a private port": (listening(":9999"), listening("127.0.0.1:9999")),
    "any value": (placed(value="gpu"), placed(operator="Exists")),
    "other nodes": (placed(value="gpu"), placed("cpu", value="cpu")),
    "port and annotation": (scraped("9090", 9090), scraped("9091", 9091)),
}


@pytest.mark.parametrize(("before", "after", "words"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named(reviewed, before, after, words):
    findings = reviewed({PATH: before}, {PATH: after}).findings
    assert any(words in message for each in findings for message in (each.message, *each.also))


@pytest.mark.parametrize(("before", "after"), HARMLESS.values(), ids=HARMLESS)
def test_a_sound_change_is_not_reported(reviewed, before, after):
    findings = reviewed({PATH: before}, {PATH: after}).findings
    assert [each for each in findings if each.also or each.rule.startswith(("harm/", "reference/"))] == []


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (f"{ALB}listen-ports", '[{"HTTPS": 443}]', '[{"HTTPS": 443]'),
        (f"{NGINX}proxy-body-size", "100M", "100MB"),
        (f"{NGINX}proxy-read-timeout", "120", "120s"),
        (f"{ALB}inbound-cidrs", "10.0.0.0/8, 10.1.2.3", "10.0.0.0/8,10.1.300.0/24"),
        ("argocd.argoproj.io/hook-delete-policy", "HookSucceeded,HookFailed", "hook-succeeded"),
        ("eks.amazonaws.com/role-arn", "arn:aws:iam::${ACCOUNT}:role/a", "arn:aws:iam:123456789012:role/a"),
    ],
)
def test_an_annotation_that_its_controller_cannot_read(reviewed, key, right, wrong):
    def rules(value):
        return [each.rule for each in reviewed({PATH: service()}, {PATH: service({key: value})}).findings]

    assert (rules(right), rules(wrong)) == ([], ["effect/annotation-value"])
