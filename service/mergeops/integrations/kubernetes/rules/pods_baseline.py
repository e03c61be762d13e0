"""The baseline Pod Security Standard of Kubernetes 1.34: the known ways out of a container."""

import posixpath
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules.pod_parts import Part, Pod, pod_of

HOST_NAMESPACES = {
    "hostNetwork": "network, so it can reach the node's local services and ignores network policies",
    "hostPID": "process namespace, so it can see and signal every process on the node",
    "hostIPC": "IPC namespace, so it can read the shared memory of the node's processes",
}
DEFAULT_CAPABILITIES = {
    "AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD",
    "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
}  # fmt: skip
DANGEROUS_CAPABILITIES = {
    "ALL", "BPF", "DAC_READ_SEARCH", "MAC_ADMIN", "MAC_OVERRIDE", "NET_ADMIN", "PERFMON",
    "SYS_ADMIN", "SYS_BOOT", "SYS_MODULE", "SYS_PTRACE", "SYS_RAWIO", "SYS_TIME",
}  # fmt: skip
SAFE_SYSCTLS = {
    "kernel.shm_rmid_forced",
    "net.ipv4.ip_local_port_range",
    "net.ipv4.ip_local_reserved_ports",
    "net.ipv4.ip_unprivileged_port_start",
    "net.ipv4.ping_group_range",
    "net.ipv4.tcp_fin_timeout",
    "net.ipv4.tcp_keepalive_intvl",
    "net.ipv4.tcp_keepalive_probes",
    "net.ipv4.tcp_keepalive_time",
    "net.ipv4.tcp_notsent_lowat",
    "net.ipv4.tcp_rmem",
    "net.ipv4.tcp_slow_start_after_idle",
    "net.ipv4.tcp_syncookies",
    "net.ipv4.tcp_wmem",
}
CONTAINER_SELINUX_TYPES = {"", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"}
CONFINING_PROFILES = {"RuntimeDefault", "Localhost"}
APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/"
HANDLERS = [
    ("livenessProbe",),
    ("readinessProbe",),
    ("startupProbe",),
    ("lifecycle", "postStart"),
    ("lifecycle", "preStop"),
]
NODE_CONTROL_PATHS = {"/", "/etc", "/root", "/run", "/var", "/var/run", "/var/lib/kubelet", "/etc/kubernetes"}
RUNTIME_SOCKETS = ("docker.sock", "containerd.sock", "crio.sock", "cri-dockerd.sock")
TIME_ZONE_PATHS = {"/etc/localtime", "/etc/timezone", "/usr/share/zoneinfo"}


def baseline(resource: Resource) -> Iterator[Violation]:
    if not (pod := pod_of(resource)):
        return
    yield from host_namespaces(pod.spec)
    yield from _host_paths(pod)
    yield from _apparmor_annotations(pod)
    yield from _host_network_ports(pod)
    for context in pod.security_contexts:
        yield from security_context(context)
    for container in pod.containers:
        yield from _probe_hosts(container)
        for port in container.node.at("ports"):
            yield from host_port(container, port.at("hostPort"))


def security_context(context: Part) -> Iterator[Violation]:
    for check in (_privileged, _capabilities, _profiles, _selinux, _proc_mount, _sysctls):
        yield from check(context)


def host_namespaces(spec: Part) -> Iterator[Violation]:
    for key, effect in HOST_NAMESPACES.items():
        if (shared := spec.node.at(key)).is_true:
            message = f"{spec.label} shares the node's {effect}."
            yield Violation("pods/host-namespace", "high", shared.path, message, f"{spec.name}:{key}", fix="false")


def host_path(owner: Part, path: Node, is_read_only: bool) -> Violation:
    # `normpath` keeps exactly two leading slashes.
    folder = posixpath.normpath("/" + path.text.lstrip("/"))
    severity: Severity = "high"
    if folder.endswith(RUNTIME_SOCKETS) or (folder in NODE_CONTROL_PATHS and not is_read_only):
        severity, effect = "critical", "which gives control of the node"
    elif folder in TIME_ZONE_PATHS and is_read_only:
        severity, effect = "low", "which the baseline standard forbids even for the time zone"
    else:
        effect = f"so it can {'read' if is_read_only else 'change'} what the node keeps there"
    message = f"{owner.label} mounts `{path.text}` from the node, {effect}."
    return Violation("pods/host-path", severity, path.path, message, f"{owner.name}:{folder}")


def host_port(owner: Part, port: Node) -> Iterator[Violation]:
    if port.text.isdecimal() and port.text != "0":
        message = f"{owner.label} binds port {port.text} on the node, where anyone who reaches the node can connect."
        yield Violation("pods/host-port", "medium", port.path, message, f"{owner.name}:{port.text}")


def _host_paths(pod: Pod) -> Iterator[Violation]:
    mounts = [mount for container in pod.containers for mount in container.node.at("volumeMounts")]
    writable = {mount.at("name").text for mount in mounts if not mount.at("readOnly").is_true}
    read_only = {mount.at("name").text for mount in mounts} - writable
    for volume in pod.spec.node.at("volumes"):
        if volume.at("hostPath").value is not None:
            yield host_path(pod.spec, volume.at("hostPath", "path"), volume.at("name").text in read_only)


def _host_network_ports(pod: Pod) -> Iterator[Violation]:
    """On the node's network, the API server makes every container port a host port."""
    network = pod.spec.node.at("hostNetwork")
    if network.is_true and any(container.node.at("ports") for container in pod.containers):
        message = "The pod's ports are bound on the node, where anyone who reaches the node can connect."
        yield Violation("pods/host-port", "medium", network.path, message, "hostNetwork")


def _privileged(context: Part) -> Iterator[Violation]:
    if (privileged := context.node.at("privileged")).is_true:
        message = f"{context.label} runs privileged, which gives it full control of the node."
        yield Violation("pods/privileged", "critical", privileged.path, message, context.name, fix="false")
    if (host_process := context.node.at("windowsOptions", "hostProcess")).is_true:
        message = f"{context.label} runs as a Windows host process, which gives it full control of the node."
        yield Violation("pods/host-process", "critical", host_process.path, message, context.name, fix="false")


def _capabilities(context: Part) -> Iterator[Violation]:
    for added in context.node.at("capabilities", "add"):
        if added.text not in DEFAULT_CAPABILITIES:
            # Runtimes accept these spellings, though admission does not.
            name = added.text.upper().removeprefix("CAP_")
            is_dangerous = name in DANGEROUS_CAPABILITIES
            effect = "can be turned against the node or its network" if is_dangerous else "the baseline forbids"
            message = f"{context.label} adds the capability `{added.text}`, which {effect}."
            severity: Severity = "high" if is_dangerous else "medium"
            yield Violation("pods/capabilities", severity, added.path, message, f"{context.name}:{name}")


def _profiles(context: Part) -> Iterator[Violation]:
    for rule, key, name in (
        ("pods/seccomp", "seccompProfile", "seccomp"),
        ("pods/apparmor", "appArmorProfile", "AppArmor"),
    ):
        profile = context.node.at(key, "type")
        if profile.text and profile.text not in CONFINING_PROFILES:
            message = f"{context.label} turns {name} off, which removes a barrier between it and the node's kernel."
            yield Violation(rule, "medium", profile.path, message, context.name, fix="RuntimeDefault")


def _apparmor_annotations(pod: Pod) -> Iterator[Violation]:
    for profile in pod.annotations:
        confines = profile.text in ("", "runtime/default") or profile.text.startswith("localhost/")
        if profile.key.startswith(APPARMOR_ANNOTATION) and not confines:
            name = profile.key.removeprefix(APPARMOR_ANNOTATION)
            message = (
                f"Container `{name}` turns AppArmor off, which removes a barrier between it and the node's kernel."
            )
            yield Violation("pods/apparmor", "medium", profile.path, message, name, fix="runtime/default")


def _selinux(context: Part) -> Iterator[Violation]:
    for key, allowed in (("type", CONTAINER_SELINUX_TYPES), ("user", {""}), ("role", {""})):
        option = context.node.at("seLinuxOptions", key)
        if option.text not in allowed:
            severity: Severity = "high" if option.text in ("spc_t", "unconfined_t") else "medium"
            message = f"{context.label} takes the SELinux {key} `{option.text}`, outside a container's confinement."
            yield Violation("pods/selinux", severity, option.path, message, f"{context.name}:{key}")


def _proc_mount(context: Part) -> Iterator[Violation]:
    if (mount := context.node.at("procMount")).text not in ("", "Default"):
        message = f"{context.label} unmasks `/proc`, which exposes the kernel's settings and state."
        yield Violation("pods/proc-mount", "medium", mount.path, message, context.name, fix="Default")


def _sysctls(context: Part) -> Iterator[Violation]:
    for sysctl in context.node.at("sysctls"):
        if (name := sysctl.at("name")).text and name.text not in SAFE_SYSCTLS:
            message = f"{context.label} sets the unsafe sysctl `{name.text}`, which can affect other pods on the node."
            yield Violation("pods/sysctls", "medium", name.path, message, f"{context.name}:{name.text}")


def _probe_hosts(container: Part) -> Iterator[Violation]:
    for handler in HANDLERS:
        for action in ("httpGet", "tcpSocket"):
            if (host := container.node.at(*handler, action, "host")).text:
                message = f"{container.label} aims its `{handler[-1]}` at `{host.text}`, which the node calls for it."
                yield Violation("pods/probe-host", "medium", host.path, message, f"{container.name}:{host.text}")


RULES = RuleSet(
    "kubernetes",
    {
        "pods/privileged": "A container runs privileged.",
        "pods/host-process": "A Windows container runs as a host process.",
        "pods/host-namespace": "A pod shares the node's network, process or IPC namespace.",
        "pods/host-path": "A pod mounts a path from the node.",
        "pods/host-port": "A container binds a port on the node.",
        "pods/capabilities": "A container adds a capability beyond the default set.",
        "pods/seccomp": "Seccomp is turned off.",
        "pods/apparmor": "AppArmor is turned off.",
        "pods/selinux": "A custom SELinux type, user or role is set.",
        "pods/proc-mount": "A container unmasks /proc.",
        "pods/sysctls": "A pod sets an unsafe sysctl.",
        "pods/probe-host": "A probe or lifecycle hook names a host.",
    },
    state=[baseline],
)
