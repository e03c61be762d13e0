"""Reads what deploys a subject, its Argo CD Applications and Helm releases, and finds faults in their syncs."""

from dataclasses import dataclass, field
from functools import partial

from mergeops.apps.display import guarding
from mergeops.apps.targets import HelmSource, Target
from mergeops.core.errors import InputError
from mergeops.core.evidence import EvidenceRef
from mergeops.core.severity import Severity
from mergeops.integrations.argocd.client import API_VERSION, IN_CLUSTER, Application
from mergeops.investigate.cause import CheckedCause
from mergeops.investigate.result import DOUBTED_CONFIDENCE, Finding, Subject
from mergeops.investigate.steps import StepRunner
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.kube.objects import Object, labels_of
from mergeops.secrets.redactor import Redactor

CANNOT_COMPARE, SYNC_FAILED = "argocd-cannot-compare", "argocd-sync-failed"
DRIFT, LEFT_OVER = "argocd-drift", "argocd-left-over"
MAX_NAMED = 5
MAX_APPLICATIONS = 20
MAX_MESSAGE_CHARS = 700


@dataclass(frozen=True)
class SyncFault:
    rule: str
    severity: Severity
    confidence: float
    message: str
    facts: str


def sync_fault(app: Application) -> SyncFault | None:
    operation, revision = app.operation, ", ".join(each[:7] for each in app.compared)
    if app.errors:
        message = f"Argo CD cannot compare {app.name} with git: {app.errors[0]}"
        return SyncFault(CANNOT_COMPARE, "high", 0.9, message, "\n".join(app.errors))
    # Auto-sync retries for minutes, and is `Running` all the while.
    is_failing = operation and (operation.has_failed or (operation.is_active and operation.state.get("retryCount")))
    # A failure stays on record after a revert has left nothing to sync.
    if operation and is_failing and not (app.is_synced and operation.revisions != app.compared):
        tried = ", ".join(each[:7] for each in operation.revisions)
        message = f"Argo CD's sync of {app.name} to {tried} failed: {operation.message}"
        return SyncFault(SYNC_FAILED, "high", 0.9, message, f"phase: {operation.phase}\nmessage: {operation.message}")
    differing = app.out_of_sync
    if not differing or (operation and operation.is_active):
        return None
    names = [
        f"{each['kind']}/{each['name']}" + " (not in git)" * bool(each.get("requiresPruning")) for each in differing
    ]
    listed = ", ".join(names[:MAX_NAMED]) + (f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else "")
    message = f"The cluster differs from git at {revision} in {listed}, of the Application {app.name}."
    # A sync that does not prune would leave these as they are.
    is_left_over = all(each.get("requiresPruning") for each in differing)
    return SyncFault(
        LEFT_OVER if is_left_over else DRIFT,
        "low" if is_left_over else "medium",
        0.6,
        message,
        "\n".join(f"{name}: OutOfSync" for name in names),
    )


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
