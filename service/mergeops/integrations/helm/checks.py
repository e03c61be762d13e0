"""Checks that a Helm release is deployed, or gone."""

from collections.abc import Sequence
from typing import Literal

from mergeops.contracts.check import MISSING, Check, CheckContext, DeliveryCheck, Observation
from mergeops.integrations.helm.client import COMMIT_LABEL, StoredRelease, stored_objects, trouble_with
from mergeops.integrations.kubernetes.objects import ref_of
from mergeops.kube.cluster import Ref


class ReleaseDeployed(DeliveryCheck):
    type: Literal["helm.deployed"] = "helm.deployed"
    release: str
    namespace: str
    after_revision: int = 0
    with_workloads: bool = False
    """All that the deployed revision turns out to hold is verified, and not only what is seen to change."""

    @property
    def key(self) -> str:
        return f"helm:{self.cluster or ''}/{self.namespace}/{self.release}"

    @property
    def name(self) -> str:
        return f"The Helm release {self.release} in {self.namespace} is deployed" + (
            ", and its pods stay ready" if self.with_workloads else ""
        )

    @property
    def covers_all_deployed(self) -> bool:
        return self.with_workloads

    def deployed(self, context: CheckContext) -> Sequence[Ref]:
        return _objects_of(StoredRelease(context.reader, self.release, self.namespace))

    def observe(self, context: CheckContext) -> Observation:
        release = StoredRelease(context.reader, self.release, self.namespace)
        if not (latest := release.latest()):
            return MISSING
        if latest.number <= self.after_revision:
            return Observation("undelivered", f"It is still at revision {latest.number}.")
        commits = [latest.labels.get(COMMIT_LABEL, "")]
        if latest.status != "deployed":
            # With no revision to count from, only its label shows that a failure is not an earlier one.
            has_failed = latest.status == "failed" and (context.run.containing(commits) or self.after_revision)
            return Observation("failed" if has_failed else "undelivered", trouble_with(release, latest))
        return Observation("ok", f"Revision {latest.number} is deployed.", context.run.later_commit(commits))


class ReleaseAbsent(Check):
    type: Literal["helm.absent"] = "helm.absent"
    release: str
    namespace: str

    @property
    def name(self) -> str:
        return f"The Helm release {self.release} in {self.namespace} is gone"

    def deployed(self, context: CheckContext) -> Sequence[Ref]:
        return _objects_of(StoredRelease(context.reader, self.release, self.namespace))

    def observe(self, context: CheckContext) -> Observation:
        if latest := StoredRelease(context.reader, self.release, self.namespace).latest():
            return Observation("undelivered", f"It is {latest.status}.")
        return Observation("ok", "It is not installed.")


def _objects_of(release: StoredRelease) -> list[Ref]:
    running = release.running()
    return [ref_of(each) for each in stored_objects(release, running.number)] if running else []
