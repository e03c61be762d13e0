"""How the touched objects were just before a change, so that it is blamed only for the faults that it brings."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel

from mergeops.apply.clusters import Clusters
from mergeops.apply.observing import fault_key, observe
from mergeops.apply.rule_findings import findings_by_namespace
from mergeops.apply.touched import Touched, checks_by_kind, read, with_those_of
from mergeops.contracts.check import Check
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError


class Baseline(BaseModel):
    touched: list[Touched] = []
    faults: dict[str, list[str]] | None = None
    """By check. None if the cluster was not seen before the change, and only git says what the objects were."""
    sound: list[str] = []
    """The checks that held, with no sign of trouble."""
    findings: dict[str, list[str] | None] = {}
    """The keys of what the investigation's rules found, by cluster and namespace. None where they could not read."""
    keeps_to_diff: bool = False
    """Other merges may arrive with this one, so an object that is merely seen to change is not its business."""

    def findings_in(self, place: str) -> list[str] | None:
        return None if self.faults is None else self.findings.get(place, [])


def take_baseline(checks: Sequence[Check], touched: Sequence[Touched], clusters: Clusters, run: Run) -> Baseline:
    """Call it only while the change has not begun to arrive."""
    with suppress(MergeopsError):
        touched, redactor = with_those_of(checks, touched, clusters, run), run.catalog.tree.snapshot.redactor
        live = [(each, read(each, clusters.reader(each.cluster))) for each in touched]
        # Any of them may turn out to change, so each is looked at as if it had.
        by_kind = checks_by_kind([Touched(cluster=each.cluster, ref=each.ref) for each in touched], clusters)
        observed = [(check, observe(check, clusters, run)) for check in by_kind.checks]
        faulty = [(check, each) for check, each in observed if each.state in ("unready", "failed")]
        return Baseline(
            touched=[each.having_been(found.now, redactor) for each, found in live],
            faults={fault_key(check): list(each.faults) for check, each in faulty},
            sound=[fault_key(check) for check, each in observed if each.state == "ok" and not each.if_new],
            findings={
                each.place: None if each.unread else list(each.causes)
                for each in findings_by_namespace(by_kind, clusters, redactor)
            },
        )
    return Baseline(touched=list(touched))
