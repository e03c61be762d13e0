"""Kubernetes objects and Helm values that are declared in Terraform."""

import pytest

from tests.integrations.terraform.hcl import blamed, lines, resource, verdict

CONTAINER = 'container {; name = "agent"; image = "example.com/agent:1"; %s; }'
POD = """apiVersion: v1
kind: Pod
metadata:
  name: shell
  namespace: ${kubernetes_namespace.a.id}
spec:
  containers:
    - name: shell
      image: example.com/shell:1
      securityContext:
        privileged: %s
"""
NAMESPACE = lines(resource("kubernetes_namespace"))


def workload(kind, pod):
    return resource(kind, f'metadata {{ name = "agent" }}; spec {{; template {{; spec {{; {pod}; }}; }}; }}')


def above_low(found):
    return verdict(each for each in found if each.severity != "low")


def added(reviewed, **files):
    files = {name.replace("_", "."): text for name, text in files.items()}
    return blamed(reviewed({"base.tf": NAMESPACE}, files), files)


def test_each_risk_of_a_typed_workload_is_on_its_line(reviewed):
    container = CONTAINER.replace(":1", ":latest") % "security_context {; privileged = true; }"
    volume = 'volume {; name = "runtime"; host_path {; path = "/var/run/docker.sock"; }; }'
    source = lines(workload("kubernetes_daemon_set_v1", f"host_pid = true; {container}; {volume}"))
    assert added(reviewed, main_tf=source) == [
        ("pods/privileged", "privileged = true"),
        ("pods/host-path", 'path = "/var/run/docker.sock"'),
        ("pods/host-namespace", "host_pid = true"),
        ("pinning/image", 'image = "example.com/agent:latest"'),
    ]


def test_an_edit_to_a_typed_workload_comes_with_its_fix(reviewed):
    source = lines(workload("kubernetes_deployment", CONTAINER % "security_context {; privileged = false; }"))
    (finding,) = reviewed({"main.tf": source}, {"main.tf": source.replace("false", "true")}).findings
    assert (finding.rule, finding.suggestion) == ("pods/privileged", "privileged = false")


def test_a_manifest_is_judged_and_counts_as_reviewed(reviewed):
    containers = 'containers = [{; name = "a"; image = "a:1"; securityContext = { privileged = true }; }]'
    body = (
        f'manifest = {{; apiVersion = "v1"; kind = "Pod"; metadata = {{ name = "a" }}; spec = {{; {containers}; }}; }}'
    )
    files = {"main.tf": lines(resource("kubernetes_manifest", body))}
    review = reviewed({"base.tf": NAMESPACE}, files)
    assert blamed(review, files) == [("pods/privileged", "securityContext = { privileged = true }")]
    assert review.complete


def test_yaml_with_an_unknown_part_is_judged_but_not_called_reviewed(reviewed):
    files = {"main.tf": lines(resource("kubectl_manifest", f"yaml_body = <<YAML; {POD % 'true'}YAML"))}
    review = reviewed({"base.tf": NAMESPACE}, files)
    assert blamed(review, files) == [("pods/privileged", "privileged: true")]
    assert not review.complete


def test_a_finding_in_a_file_of_yaml_is_on_that_files_line(reviewed):
    source = lines(resource("kubectl_manifest", 'yaml_body = file("pod.yml.in")'))
    text = POD.replace("${kubernetes_namespace.a.id}", "tools") % "true"
    assert added(reviewed, main_tf=source, pod_yml_in=text) == [("pods/privileged", "privileged: true")]


def test_a_releases_templated_values_are_judged(reviewed):
    body = 'chart = "./web"; values = [templatefile("web.tftpl", { host = kubernetes_namespace.a.id })]'
    values = "ingress:\n  host: ${host}\nhostNetwork: true\nreplicas: 2\n"
    found = added(reviewed, main_tf=lines(resource("helm_release", body)), web_tftpl=values)
    assert found == [("pods/host-namespace", "hostNetwork: true")]


def service(more):
    return resource("kubernetes_service_v1", f'spec {{; type = "LoadBalancer"; port {{ port = 22 }}; {more}; }}')


def role(verbs):
    return resource("kubernetes_cluster_role", f'rule {{; api_groups = [""]; resources = ["pods"]; verbs = {verbs}; }}')


def ingress(more):
    return resource("kubernetes_ingress_v1", f'spec {{; rule {{ host = "a.example.com" }}; {more}; }}')


def context(body):
    return workload("kubernetes_stateful_set", CONTAINER % f"security_context {{; {body}; }}")


CRON_JOB = "spec {; job_template {; spec {; template {; spec {; host_network = true; }; }; }; }; }"
BINDING = 'role_ref {; kind = "ClusterRole"; name = "cluster-admin"; }; subject {; kind = "User"; name = "a"; }'
RANGES = "load_balancer_source_ranges = %s"
CHANGES = [
    ("", resource("kubernetes_cron_job_v1", CRON_JOB), "high pods/host-namespace"),
    ("", context('capabilities { add = ["NET_ADMIN"] }'), "high pods/capabilities"),
    ("", context("privileged = data.a.b.c"), ""),
    ("", workload("kubernetes_job", 'container {; image = "example.com/${data.a.b.image}"; }'), ""),
    ("", resource("kubectl_manifest", f"yaml_body = <<YAML; {POD % '${data.a.b.c}'}YAML"), ""),
    ("", resource("kubernetes_manifest", "manifest = data.a.b.c"), ""),
    ("", resource("kubernetes_role_binding", BINDING), "high access/cluster-admin"),
    (role('["get"]'), role('["*"]'), "high access/rbac-wildcard"),
    (role('["get"]'), role("data.a.b.verbs"), ""),
    (service(RANGES % '["10.0.0.0/8"]'), service(RANGES % "data.a.b.ranges"), ""),
    (ingress('tls { hosts = ["a.example.com"] }'), ingress(""), "high exposure/tls"),
    (ingress('tls { hosts = ["a.example.com"] }'), ingress("tls { hosts = data.a.b.hosts }"), ""),
    (
        resource("kubernetes_network_policy", 'spec { policy_types = ["Ingress"] }') + NAMESPACE,
        NAMESPACE,
        "high exposure/network-policy",
    ),
]


@pytest.mark.parametrize(("before", "after", "expected"), CHANGES, ids=range(len(CHANGES)))
def test_changes(violations, before, after, expected):
    assert above_low(violations(before, after)) == expected


def test_a_services_ports_and_ranges_are_read(violations):
    found = violations(service(RANGES % '["10.0.0.0/8"]'), service(""))
    assert {each.rule for each in found} >= {"exposure/source-ranges", "exposure/admin-port"}


def test_a_sensitive_value_is_never_quoted(violations):
    variable = 'variable "path" {; default = "/hunter2"; sensitive = true; }; '
    found = violations(
        "", variable + workload("kubernetes_job", "host_ipc = true; volume {; host_path { path = var.path }; }")
    )
    assert above_low(found) == "high pods/host-namespace"
    assert "hunter2" not in repr(found)
