import pytest
import yaml

from mergeops.core.resources import Resource
from tests.integrations.kubernetes.rules.judging import judge, manifest, new_violations


def pod(spec="", container="", context=""):
    """A restricted pod, with some fields set otherwise."""

    def fields(text):
        return yaml.safe_load(f"{{{text}}}")

    hardened = fields(f"allowPrivilegeEscalation: false, capabilities: {{drop: [ALL]}}, {context}")
    app = {"name": "app", "image": "app:1", "securityContext": hardened, **fields(container)}
    shared = fields("runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}")
    return Resource(
        "kubernetes", "Pod", "api", {"spec": {"securityContext": shared, "containers": [app], **fields(spec)}}
    )


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("", []),
        ("privileged: true", ["pods/privileged critical privileged"]),
        ("windowsOptions: {hostProcess: true}", ["pods/host-process critical windowsOptions.hostProcess"]),
        (
            "capabilities: {drop: [ALL], add: [NET_BIND_SERVICE, SYS_ADMIN]}",
            ["pods/capabilities high capabilities.add.1"],
        ),
        ("capabilities: {drop: [ALL], add: [cap_sys_admin]}", ["pods/capabilities high capabilities.add.0"]),
        ("capabilities: {drop: [ALL], add: [IPC_LOCK]}", ["pods/capabilities medium capabilities.add.0"]),
        ("capabilities: {drop: [ALL], add: [CHOWN]}", ["pods/drop-capabilities low capabilities.add.0"]),
        ("capabilities: null", ["pods/drop-capabilities low capabilities.drop"]),
        ("seccompProfile: {type: Unconfined}", ["pods/seccomp medium seccompProfile.type"]),
        ("appArmorProfile: {type: Unconfined}", ["pods/apparmor medium appArmorProfile.type"]),
        ("seLinuxOptions: {type: spc_t, level: s0}", ["pods/selinux high seLinuxOptions.type"]),
        ("procMount: Unmasked", ["pods/proc-mount medium procMount"]),
        ("runAsUser: 0", ["pods/run-as-root medium runAsUser", "harm/root-refused high runAsUser"]),
        ("runAsNonRoot: false", ["pods/run-as-non-root medium runAsNonRoot"]),
        ("allowPrivilegeEscalation: true", ["pods/privilege-escalation medium allowPrivilegeEscalation"]),
        ("allowPrivilegeEscalation: null", ["pods/privilege-escalation low allowPrivilegeEscalation"]),
    ],
)
def test_security_context(context, expected):
    found = judge(None, pod(context=context))
    assert [line.replace("spec.containers.0.securityContext.", "") for line in found] == expected


@pytest.mark.parametrize(
    ("spec", "container", "expected"),
    [
        ("hostPID: true", "", ["pods/host-namespace high spec.hostPID"]),
        (
            "hostNetwork: true",
            "ports: [{containerPort: 80}]",
            ["pods/host-namespace high spec.hostNetwork", "pods/host-port medium spec.hostNetwork"],
        ),
        ("", "ports: [{hostPort: 0}, {hostPort: 80}]", ["pods/host-port medium spec.containers.0.ports.1.hostPort"]),
        (
            "",
            "livenessProbe: {tcpSocket: {host: db}}",
            ["pods/probe-host medium spec.containers.0.livenessProbe.tcpSocket.host"],
        ),
        (
            "volumes: [{name: v, nfs: {server: nas}}, {name: w, emptyDir: {}}]",
            "",
            ["pods/volume-type low spec.volumes.0.nfs"],
        ),
        (
            "securityContext: {}",
            "",
            [
                "pods/run-as-non-root low spec.containers.0.securityContext.runAsNonRoot",
                "pods/seccomp-unset low spec.containers.0.securityContext.seccompProfile",
            ],
        ),
        ("os: {name: windows}, securityContext: {runAsNonRoot: true}", "securityContext: {}", []),
    ],
)
def test_pod_spec(spec, container, expected):
    assert judge(None, pod(spec, container)) == expected


@pytest.mark.parametrize(
    ("path", "read_only", "severity"),
    [
        ("/var/run/docker.sock", True, "critical"),
        ("//etc/../", False, "critical"),
        ("/", True, "high"),
        ("/var/log", False, "high"),
        ("/etc/localtime", True, "low"),
        ("/etc/localtime", False, "high"),
    ],
)
def test_host_paths_are_rated_by_what_they_give(path, read_only, severity):
    mounted = pod(
        f"volumes: [{{name: v, hostPath: {{path: {path}}}}}]", f"volumeMounts: [{{name: v, readOnly: {read_only}}}]"
    )
    assert judge(None, mounted) == [f"pods/host-path {severity} spec.volumes.0.hostPath.path"]


@pytest.mark.parametrize(
    ("kind", "fields", "path"),
    [
        ("Pod", "spec: {ephemeralContainers: [%s]}", "spec.ephemeralContainers"),
        ("Rollout", "spec: {template: {spec: {initContainers: [%s]}}}", "spec.template.spec.initContainers"),
        ("Custom", "spec: {template: {spec: {containers: [%s]}}}", "spec.template.spec.containers"),
        (
            "CronJob",
            "spec: {jobTemplate: {spec: {template: {spec: {containers: [%s]}}}}}",
            "spec.jobTemplate.spec.template.spec.containers",
        ),
    ],
)
def test_every_container_of_every_workload_is_judged(kind, fields, path):
    found = judge(None, manifest(kind, fields % "{name: app, securityContext: {privileged: true}}"))
    assert f"pods/privileged critical {path}.0.securityContext.privileged" in found


def test_a_tag_bump_and_a_reorder_add_nothing_but_a_second_offender_does():
    def workload(*containers):
        listed = [
            f"{{name: {name}, image: '{image}', securityContext: {{privileged: true}}}}" for name, image in containers
        ]
        return manifest("Pod", f"spec: {{containers: [{', '.join(listed)}]}}")

    before = workload(("app", "app:1"), ("proxy", "proxy:latest"))
    assert judge(before, workload(("proxy", "proxy:main"), ("app", "app:2"))) == []
    first = new_violations(before, workload(("app", "app:1"), ("debug", "debug:1")))[0]
    assert (first.rule, first.subject, first.fix) == ("pods/privileged", "debug", "false")


@pytest.mark.parametrize(
    ("before", "after", "severities"),
    [
        ("restricted", "baseline", ["medium"]),
        ("baseline", "privileged", ["high"]),
        ("restricted", "null", ["high"]),
        ("null", "privileged", ["medium"]),
        ("baseline", "restricted", []),
        ("privileged", "null", []),
    ],
)
def test_enforcement_level(before, after, severities):
    labels = "metadata: {labels: {pod-security.kubernetes.io/enforce: %s}}"
    found = new_violations(manifest("Namespace", labels % before), manifest("Namespace", labels % after))
    assert [violation.severity for violation in found] == severities


@pytest.mark.parametrize(
    ("name", "is_safe"),
    [("net.ipv4.tcp_notsent_lowat", True), ("net.ipv4.tcp_slow_start_after_idle", True), ("net.core.somaxconn", False)],
)
def test_the_sysctls_that_kubernetes_calls_safe(name, is_safe):
    found = new_violations(None, pod(f"securityContext: {{sysctls: [{{name: {name}, value: '1'}}]}}"))
    assert ("pods/sysctls" in {each.rule for each in found}) != is_safe
