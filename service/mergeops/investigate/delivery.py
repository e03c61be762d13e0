"""Reads what deploys a subject, its Argo CD Applications and Helm releases, and finds faults in their syncs."""

from dataclasses import dataclass, field
from functools import partial

from mergeops.apps.display import guarding
from mergeops.apps.targets import HelmSource, Target
from mergeops.core.errors import InputError
from mergeops.core.evidence import EvidenceRef
from mergeops.integrations.argocd.client import API_VERSION, IN_CLUSTER, Application, SyncFault, sync_fault
from mergeops.investigate.cause import CheckedCause
from mergeops.investigate.result import DOUBTED_CONFIDENCE, Finding, Subject
from mergeops.investigate.steps import StepRunner
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.kube.objects import Object, labels_of
from mergeops.secrets.redactor import Redactor

MAX_APPLICATIONS = 20
MAX_MESSAGE_CHARS = 700


@dataclass
class Synced:
    applications: list[Application] = field(default_factory=list)
    causes: list[CheckedCause] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)


async def read_argo_cd(
    live: Live, subject: Subject, target: Target | None, steps: StepRunner, redactor: Redactor
) -> Synced:
    if target and target.delivery not in ("argocd", "external"):
        return Synced()
    synced = Synced(await steps.read("Argo CD", partial(_applications, live, subject, target)) or [])
    for app in synced.applications:
        if fault := sync_fault(app):
            synced.causes.append(await _checked(fault, app, live.argocd(subject.cluster), steps, redactor))
        elif app.is_synced:
            synced.ruled_out.append(f"Argo CD: {app.name} is in sync with git")
    return synced


async def read_helm(reader: Reader, subject: Subject, target: Target | None, steps: StepRunner) -> list[Object]:
    """The metadata of the Secrets that hold each revision."""
    if target and target.delivery == "argocd":
        return []
    source = target.sources[0] if target and target.delivery == "helm" else None
    labels = f"owner=helm,name={source.release}" if isinstance(source, HelmSource) else "owner=helm"
    found = await steps.read("Helm", lambda: list(reader.list("Secret", subject.namespace, labels=labels, whole=False)))
    return [each for each in found or () if "name" in labels_of(each)]


def _applications(live: Live, subject: Subject, target: Target | None) -> list[Application]:
    reader = live.argocd(subject.cluster)
    if target and target.controller:
        if not (app := _read(reader, target.controller.name, target.controller.namespace)):
            raise InputError(f"Git declares the Application {target.controller.name}, but the cluster has none.")
        return [app]
    destinations = IN_CLUSTER if reader.name == subject.cluster else (subject.cluster,)
    every = map(Application, reader.list(reader.kind("Application", API_VERSION)))
    here = (each for each in every if each.destination_cluster in destinations and _deploys(each, subject))
    return list(here)[:MAX_APPLICATIONS]


def _deploys(app: Application, subject: Subject) -> bool:
    held = [each for each in app.resources if each.get("namespace") == subject.namespace]
    if not subject.workloads:
        return bool(held) or app.destination_namespace == subject.namespace
    return any({each["name"], f"{each['kind']}/{each['name']}"} & set(subject.workloads) for each in held)


def _read(reader: Reader, name: str, namespace: str | None) -> Application | None:
    body = reader.get_named(reader.kind("Application", API_VERSION), name, namespace or reader.argocd_namespace)
    return Application(body) if body else None


async def _checked(
    fault: SyncFault, app: Application, reader: Reader, steps: StepRunner, redactor: Redactor
) -> CheckedCause:
    namespace = app.body["metadata"]["namespace"]
    fresh = await steps.read(f"Application/{app.name}, again", partial(_read, reader, app.name, namespace))
    doubt = None
    if not fresh:
        doubt = f"The Application {app.name} could not be read again."
    elif not (again := sync_fault(fresh)) or again.rule != fault.rule:
        doubt = f"A fresh read of the Application {app.name} no longer shows it."
    source, redactor = f"{reader.name}: Application/{app.name} in {namespace}", guarding(redactor, app.body)
    # Redacted before it is cut, so that no secret is cut in half and missed.
    message = redactor.text(fault.message)[:MAX_MESSAGE_CHARS]
    evidence = [EvidenceRef.record("object", source, fault.facts, redactor)]
    finding = Finding(rule=fault.rule, severity=fault.severity, message=message, evidence=evidence)
    return CheckedCause(finding, (), min(fault.confidence, DOUBTED_CONFIDENCE) if doubt else fault.confidence, doubt)
