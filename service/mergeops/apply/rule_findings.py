"""Runs the investigation's rules on the objects that a change touches, and on nothing else in their namespaces."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import anyio

from mergeops.apply.clusters import Clusters
from mergeops.apply.touched import ByKind
from mergeops.contracts.results import FailureSite
from mergeops.investigate.cause import CheckedCause
from mergeops.investigate.diagnose import diagnose
from mergeops.investigate.result import Subject
from mergeops.investigate.signals.worker import SURROUNDING_KINDS
from mergeops.kube.workloads import WORKLOAD_KINDS
from mergeops.secrets.redactor import Redactor

KNOWN_KINDS = (*WORKLOAD_KINDS, "Pod", *SURROUNDING_KINDS)
# A Service's own check weighs the same signs, and has better ones.
LEFT_TO_CHECKS = ("service-port",)


@dataclass(frozen=True)
class Findings:
    cluster: str | None
    namespace: str
    causes: dict[str, CheckedCause]
    """By their rule and what they are about."""
    unread: list[str]

    @property
    def place(self) -> str:
        return f"{self.cluster or ''}/{self.namespace}"

    def site_of(self, cause: CheckedCause) -> FailureSite:
        return FailureSite(cluster=self.cluster, namespace=self.namespace, object=cause.about)


def findings_by_namespace(by_kind: ByKind, clusters: Clusters, redactor: Redactor) -> Iterator[Findings]:
    names: dict[tuple[str | None, str], set[str]] = defaultdict(set)
    for cluster, ref in (
        *by_kind.present,
        *((each.cluster, each.ref) for each in by_kind.checks if each.judges_health),
    ):
        if ref.namespace and ref.kind in KNOWN_KINDS:
            names[cluster, ref.namespace].add(f"{ref.kind}/{ref.name}")

    for (cluster, namespace), titles in names.items():
        reader = clusters.reader(cluster).bound_to(clusters.binding)
        if not reader.may_read(namespace):
            yield Findings(cluster, namespace, {}, [f"the namespace {namespace}"])
            continue
        subject = Subject(cluster=reader.name, namespace=namespace, workloads=tuple(sorted(titles)))
        try:
            diagnosis = anyio.run(diagnose, reader, subject, redactor)
        except Exception as error:  # A fault in a rule must not cost the apply, or its receipt.
            yield Findings(cluster, namespace, {}, [f"the namespace {namespace} ({type(error).__name__})"])
            continue
        causes = (each for each in diagnosis.causes if each.finding.rule not in LEFT_TO_CHECKS)
        unread = [each.source for each in diagnosis.degraded if each.source.endswith(f"s in {namespace}")]
        yield Findings(cluster, namespace, {f"{each.finding.rule} {each.about}": each for each in causes}, unread)
