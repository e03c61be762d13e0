"""A namespace on the Kubernetes fake, built as controllers and the kubelet would leave it."""

import itertools
from copy import deepcopy

import anyio

from mergeops.apps.fields import spell
from mergeops.investigate.diagnose import diagnose
from mergeops.investigate.result import Subject
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor
from tests.fakes.kubernetes import FakeKubernetes, ago, manifest

_numbers = itertools.count()


class Shop(FakeKubernetes):
    def __init__(self, folder):
        super().__init__()
        self.before_read = lambda request: None
        """What it returns is sent in place of the answer."""
        self.settings, self.binding = self.cluster(folder), None

    def respond(self, request):
        return self.before_read(request) or super().respond(request)

    def reader(self):
        return Live({"prod": self.settings}, self.binding).reader("prod")

    def diagnose(self, *names, **options):
        subject = Subject(cluster="prod", namespace="shop", workloads=names)
        return anyio.run(lambda: diagnose(self.reader(), subject, Redactor(), **options))

    def cause(self, *names):
        """The only one, which the check must have confirmed."""
        causes = self.diagnose(*names).causes
        assert [each.doubt for each in causes] == [None], [(each.finding.message, each.doubt) for each in causes]
        return causes[0]

    def put(self, kind, name, namespace="shop", *, owner=None, labels=None, **parts):
        metadata = {"uid": f"uid-{next(_numbers)}", "labels": labels or {}, **parts.pop("metadata", {})}
        if owner:
            reference = {"kind": owner["kind"], "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"]}
            metadata["ownerReferences"] = [reference | {"controller": True}]
        self.add(body := manifest(kind, name, namespace, metadata=metadata, **parts))
        return body

    def deploy(self, name, state=None, *, kind="Deployment", replicas=1, pods=None, spec=None, **container):
        """Gives the workload, what makes its pods, and the pods."""
        state, labels = state or running(), {"app": name}
        made = replicas if pods is None else pods
        containers = [{"name": "app", "image": f"example.com/{name}:1", **container}]
        template = {"metadata": {"labels": labels}, "spec": {"containers": containers, "restartPolicy": "Always"}}
        template["spec"] |= spec or {}
        wanted = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
        status = {"replicas": made, "readyReplicas": made * state["ready"]}
        maker = workload = self.put(kind, name, spec=wanted, status=status)
        if kind == "Deployment":
            maker = self.put(
                "ReplicaSet", f"{name}-7d4", owner=workload, labels=labels, spec=wanted, status=dict(status)
            )
        return workload, maker, [self.pod(f"{name}-{each}", maker, template, state) for each in range(made)]

    def pod(self, name, owner, template, state):
        conditions = [{"type": "PodScheduled", "status": "True"}, {"type": "Ready", "status": str(state["ready"])}]
        status = {"phase": "Running", "conditions": conditions, "containerStatuses": [{"name": "app", **state}]}
        spec, labels = deepcopy(template["spec"]) | {"nodeName": "node-1"}, dict(template["metadata"]["labels"])
        self.logs[name, "app"] = ""
        return self.put(
            "Pod",
            name,
            owner=owner,
            labels=labels,
            spec=spec,
            status=status,
            metadata={"creationTimestamp": ago(minutes=5)},
        )

    def service(self, name, target=8080, *, selector=None, ready=True, **spec):
        """`ready` is None for no endpoints at all."""
        endpoints = [] if ready is None else [{"conditions": {"ready": ready}}]
        self.put("EndpointSlice", f"{name}-x", labels={"kubernetes.io/service-name": name}, endpoints=endpoints)
        ports = [{"port": 80, "targetPort": target, "protocol": "TCP"}]
        return self.put("Service", name, spec={"selector": selector or {"app": name}, "ports": ports, **spec})

    def node(self, name="node-1", *, labels=None, taints=(), cpu="4", **conditions):
        found = [{"type": key, "status": value} for key, value in ({"Ready": "True"} | conditions).items()]
        status = {"conditions": found, "allocatable": {"cpu": cpu}}
        return self.put("Node", name, None, labels=labels, spec={"taints": list(taints)}, status=status)

    def event(self, body, reason, message, *, seconds_ago=5, count=3, type="Warning"):
        about = {"kind": body["kind"], "fieldPath": "spec.containers{app}"} | {
            key: body["metadata"][key] for key in ("name", "uid")
        }
        details = {"reason": reason, "message": message, "count": count, "lastTimestamp": ago(seconds=seconds_ago)}
        return self.put("Event", f"event-{next(_numbers)}", involvedObject=about, type=type, **details)


def exit_of(code=1, reason="Error", *, ran=2, seconds_ago=5, **more):
    times = {"startedAt": ago(seconds=seconds_ago + ran), "finishedAt": ago(seconds=seconds_ago)}
    return {"terminated": {"exitCode": code, "reason": reason, **times, **more}}


def running(seconds=200, *, ready=True, restarts=0, last=None):
    state = {"running": {"startedAt": ago(seconds=seconds)}}
    return {"ready": ready, "started": True, "restartCount": restarts, "state": state, "lastState": last or {}}


def waiting(reason, message="", *, restarts=0, last=None):
    state = {"waiting": {"reason": reason, "message": message}}
    return {"ready": False, "restartCount": restarts, "state": state, "lastState": last or {}}


def backing_off(*args, **more):
    return waiting("CrashLoopBackOff", restarts=4, last=exit_of(*args, **more))


def ended(*args, restarts=4, **more):
    return {"ready": False, "restartCount": restarts, "state": exit_of(*args, **more)}


def become(pod, state):
    pod["status"]["containerStatuses"] = [{"name": "app", **state}]
    pod["status"]["conditions"][1]["status"] = str(state["ready"])


def unplace(pod, verdict):
    del pod["spec"]["nodeName"]
    refused = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": verdict}
    pod["status"] = {"phase": "Pending", "conditions": [refused]}


def first_suspect(cause):
    suspect = cause.suspects[0]
    return f"{suspect.kind}/{suspect.name}", spell(suspect.steps).removeprefix("spec.template.spec."), suspect.better
