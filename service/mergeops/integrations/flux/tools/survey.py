"""The Kustomizations and HelmReleases that have failed."""

from mergeops.contracts.survey import Survey
from mergeops.integrations.flux.client import DEPLOYING_API_VERSIONS, FluxObject, served_kind
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor


def deployers(_live: Live, reader: Reader, namespace: str | None, redactor: Redactor) -> Survey:
    kinds = filter(None, (served_kind(reader, each) for each in DEPLOYING_API_VERSIONS))
    every = [FluxObject(body) for kind in kinds for body in reader.list(kind, namespace)]
    failed = (each for each in every if each.readiness in ("Stalled", "Not ready"))
    problems = [redactor.text(each.without_secrets(f"{each.address}: {each.explanation}")) for each in failed]
    return Survey(len(every), problems)
