"""The Applications that deploy to a cluster, and whose sync or health has failed."""

from mergeops.apps.display import guarding
from mergeops.contracts.survey import Survey
from mergeops.integrations.argocd.client import API_VERSION, IN_CLUSTER, Application, sync_failure
from mergeops.integrations.argocd.tools.status import without_user_info
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor


def applications(live: Live, reader: Reader, namespace: str | None, redactor: Redactor) -> Survey:
    hub = live.argocd(reader.name)
    every = map(Application, hub.list(hub.kind("Application", API_VERSION)))
    # Argo CD may know this cluster by its address, so only what plainly goes elsewhere is left out.
    elsewhere = live.clusters.keys() - {reader.name} | set(IN_CLUSTER if hub.name != reader.name else ())
    here = (each for each in every if each.destination_cluster not in elsewhere)
    apps = [each for each in here if not namespace or _deploys_to(each, namespace)]
    found = ((each, problem) for each in apps if (problem := _problem(each)))
    return Survey(len(apps), [guarding(redactor, app.body).text(without_user_info(text)) for app, text in found])


def _deploys_to(app: Application, namespace: str) -> bool:
    return namespace in (app.destination_namespace, *(each.get("namespace") for each in app.resources))


def _problem(app: Application) -> str | None:
    return sync_failure(app) or (f"{app.name} is {app.health}." if app.health in ("Degraded", "Missing") else None)
