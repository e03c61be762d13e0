"""What the checks on Prometheus's rules and targets share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from mergeops.contracts.check import CheckContext, ObjectCheck, Observation
from mergeops.integrations.prometheus.scoped import ScopedMetrics

NOT_CONFIGURED = "Not checked: the server's settings give no `prometheus` address for this cluster."
NO_OPERATOR = "Not checked: this Prometheus is not run by the Prometheus Operator, so it does not read the object."
MAX_NAMED = 5


class PrometheusCheck(ObjectCheck):
    """Checks that Prometheus has taken up one of the Prometheus Operator's objects."""

    awaits_arrival = True
    not_taken_up: ClassVar[str]
    """What to say while Prometheus has nothing from the object."""

    @abstractmethod
    def judge(self, metrics: ScopedMetrics) -> Observation | None:
        """None while Prometheus has nothing from the object."""

    def observe(self, context: CheckContext) -> Observation:
        if not (endpoint := context.reader.settings.prometheus):
            return Observation("skipped", NOT_CONFIGURED)
        metrics = ScopedMetrics.through(context.scoped_reader, endpoint)
        if found := self.judge(metrics):
            return found
        if metrics.client.is_configured_by_hand():
            return Observation("skipped", NO_OPERATOR)
        return Observation("unready", self.not_taken_up)


def summed_up(faults: Sequence[str], success: str) -> Observation:
    if not faults:
        return Observation("ok", success)
    more = f"; and {len(faults) - MAX_NAMED} more" if len(faults) > MAX_NAMED else ""
    return Observation("unready", f"{'; '.join(faults[:MAX_NAMED])}{more}.")
