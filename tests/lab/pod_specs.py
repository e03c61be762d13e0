"""Generates valid pods: each starts out restricted, and is then changed in a few ways, harmless or not.

The values are listed here, not imported from the rules, so that a mistake in those shows.
"""

from random import Random
from typing import Any

CAPABILITIES = [
    "AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP",
    "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT", "NET_RAW", "NET_ADMIN", "SYS_ADMIN", "IPC_LOCK", "ALL", "chown",
]  # fmt: skip
# Without those that became safe only after the lab's version of Kubernetes.
SYSCTLS = [
    "kernel.shm_rmid_forced", "kernel.msgmax", "net.core.somaxconn", "net/ipv4/tcp_syncookies",
    *(f"net.ipv4.{name}" for name in (
        "ip_local_port_range", "ip_local_reserved_ports", "ip_unprivileged_port_start", "ping_group_range",
        "tcp_fin_timeout", "tcp_keepalive_intvl", "tcp_keepalive_probes", "tcp_keepalive_time", "tcp_rmem",
        "tcp_syncookies", "tcp_wmem", "tcp_max_syn_backlog",
    )),
]  # fmt: skip
PROFILES = [{"type": "RuntimeDefault"}, {"type": "Localhost", "localhostProfile": "own"}, {"type": "Unconfined"}]
SELINUX = [
    *({"type": kind} for kind in ("container_t", "container_init_t", "container_kvm_t", "container_engine_t", "spc_t")),
    {"user": "system_u"},
    {"role": "system_r"},
    {"level": "s0:c1,c2"},
]
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
VOLUMES: list[dict[str, Any]] = [
    {},
    {"emptyDir": {}},
    {"configMap": {"name": "settings"}},
    {"secret": {"secretName": "keys"}},
    {"persistentVolumeClaim": {"claimName": "data"}},
    {"projected": {"sources": [{"configMap": {"name": "settings"}}]}},
    {"downwardAPI": {}},
    {"csi": {"driver": "csi.example.com"}},
    {"ephemeral": {"volumeClaimTemplate": {"spec": CLAIM}}},
    {"nfs": {"server": "nfs.example.com", "path": "/"}},
    {"gcePersistentDisk": {"pdName": "disk"}},
    {"hostPath": {"path": "/var/log"}},
    {"hostPath": {"path": "/etc/localtime"}},
]
SHARED_SETTINGS: dict[str, list[Any]] = {
    "runAsNonRoot": [True, False, None],
    "runAsUser": [0, 1000],
    "seccompProfile": [*PROFILES, None],
    "appArmorProfile": PROFILES,
    "seLinuxOptions": SELINUX,
}
CONTAINER_SETTINGS = {**SHARED_SETTINGS, "privileged": [True, False], "allowPrivilegeEscalation": [True, False, None]}
LINUX_ONLY = [*CONTAINER_SETTINGS.keys() - {"runAsNonRoot"}, "capabilities", "procMount", "sysctls"]


class PodDraft:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.annotations: dict[str, str] = {}
        self.main = [self._container(f"main-{number}") for number in range(random.randint(1, 2))]
        self.init = [self._container("init")] if random.random() < 0.4 else []
        self.spec: dict[str, Any] = {"securityContext": {}, "containers": self.main, "initContainers": self.init}
        for key, value in (("runAsNonRoot", True), ("seccompProfile", PROFILES[0])):
            for owner in random.choice([[self.spec], self.containers]):
                owner["securityContext"][key] = value

    @property
    def containers(self) -> list[dict[str, Any]]:
        return self.main + self.init

    def _container(self, name: str) -> dict[str, Any]:
        context = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
        return {"name": name, "image": "app:1", "securityContext": context}

    def _some_context(self) -> dict[str, Any]:
        return self.random.choice(self.containers)["securityContext"]

    def pod_setting(self) -> None:
        key = self.random.choice(list(SHARED_SETTINGS))
        self.spec["securityContext"][key] = self.random.choice(SHARED_SETTINGS[key])

    def container_setting(self) -> None:
        key = self.random.choice(list(CONTAINER_SETTINGS))
        self._some_context()[key] = self.random.choice(CONTAINER_SETTINGS[key])

    def capabilities(self) -> None:
        drop = self.random.choice([["ALL"], ["ALL"], ["all"], ["NET_RAW"], []])
        add = self.random.sample(CAPABILITIES, self.random.randint(0, 2))
        self._some_context()["capabilities"] = {"drop": drop, "add": add}

    def host_namespace(self) -> None:
        self.spec[self.random.choice(["hostNetwork", "hostPID", "hostIPC"])] = self.random.random() < 0.6

    def port(self) -> None:
        number = self.random.randrange(len(self.containers))
        host_port = self.random.choice([None, 0, 8000 + number])
        self.containers[number]["ports"] = [{"containerPort": 8000 + number, "hostPort": host_port}]

    def volume(self) -> None:
        volumes = self.spec.setdefault("volumes", [])
        volumes.append({"name": f"volume-{len(volumes)}", **self.random.choice(VOLUMES)})

    def sysctls(self) -> None:
        names = self.random.sample(SYSCTLS, 2)
        distinct = {name.replace("/", "."): name for name in names}.values()
        self.spec["securityContext"]["sysctls"] = [{"name": name, "value": "1"} for name in distinct]

    def user_namespace(self) -> None:
        self.spec["hostUsers"] = False
        self._some_context()["procMount"] = self.random.choice(["Default", "Unmasked"])

    def apparmor_annotation(self) -> None:
        key = "container.apparmor.security.beta.kubernetes.io/" + self.random.choice(self.containers)["name"]
        self.annotations[key] = self.random.choice(["runtime/default", "localhost/own", "unconfined"])

    def handler(self) -> None:
        container = self.random.choice(self.main)
        host = self.random.choice(["", "db.example.com"])
        action = {self.random.choice(["httpGet", "tcpSocket"]): {"port": 80, "host": host}}
        key = self.random.choice(["livenessProbe", "readinessProbe", "startupProbe", "postStart", "preStop"])
        (container if key.endswith("Probe") else container.setdefault("lifecycle", {}))[key] = action

    def windows(self) -> None:
        self.spec["os"] = {"name": "windows"}
        if self.random.random() < 0.3:
            self.spec["hostNetwork"] = True
            for owner in self.random.choice([[self.spec], self.containers]):
                owner["securityContext"]["windowsOptions"] = {"hostProcess": True}

    def _settle_conflicts(self) -> None:
        """Validation refuses some combinations before admission sees them."""
        contexts = [owner["securityContext"] for owner in (self.spec, *self.containers)]
        if any("windowsOptions" in context for context in contexts):
            self.spec["hostNetwork"] = True
        if "os" in self.spec:
            _drop(self.spec, "hostPID", "hostIPC", "hostUsers")
        if "hostUsers" in self.spec:
            _drop(self.spec, "hostNetwork", "hostPID", "hostIPC")
        if self.spec.get("hostNetwork") or self.spec.get("hostIPC"):
            _drop(self.spec["securityContext"], "sysctls")
        for context in contexts:
            if "os" in self.spec:
                _drop(context, *LINUX_ONLY)
            if self.annotations:
                _drop(context, "appArmorProfile")
            if context.get("privileged"):
                _drop(context, "allowPrivilegeEscalation")

    def finish(self, name: str) -> dict[str, Any]:
        self._settle_conflicts()
        metadata = {"name": name, "annotations": self.annotations}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": self.spec}


CHANGE_WEIGHTS = {
    PodDraft.pod_setting: 5,
    PodDraft.container_setting: 9,
    PodDraft.capabilities: 4,
    PodDraft.volume: 4,
    PodDraft.host_namespace: 2,
    PodDraft.port: 2,
    PodDraft.sysctls: 2,
    PodDraft.user_namespace: 1,
    PodDraft.apparmor_annotation: 1,
    PodDraft.handler: 1,
    PodDraft.windows: 1,
}


def _drop(mapping: dict[str, Any], *keys: str) -> None:
    for key in keys:
        mapping.pop(key, None)


def generate_pod(seed: int) -> dict[str, Any]:
    random = Random(seed)
    draft = PodDraft(random)
    for change in random.choices(list(CHANGE_WEIGHTS), list(CHANGE_WEIGHTS.values()), k=random.randint(1, 5)):
        change(draft)
    return draft.finish(f"pod-{seed}")
