"""How verdicts add up over time, on a clock that only sleeping moves."""

import pytest

from mergeops.apply.look import Look
from mergeops.apply.observing import read_together
from mergeops.apply.outcome import final_status, overall
from mergeops.apply.verify import watch
from mergeops.contracts.check import Observation
from mergeops.integrations.argocd.checks import ArgoSynced
from mergeops.integrations.kubernetes.checks.objects import FieldsHold
from mergeops.integrations.kubernetes.checks.workloads import WorkloadReady

SYNCED = ArgoSynced(app="web")
WEB = {"kind": "Deployment", "object": "web", "via": SYNCED.key}
CHECKS = (SYNCED, FieldsHold(**WEB, fields=[]), WorkloadReady(**WEB), WorkloadReady(kind="StatefulSet", object="db"))
OK, WAITING, UNREADY, FAILED = (Observation(state, "") for state in ("ok", "undelivered", "unready", "failed"))
LATER = Observation("ok", "", later_commit="c" * 40)
STUCK = Observation("unready", "", is_stuck=True)
STARTING = Observation("unready", "", is_starting=True)
EARLY = Observation("ok", "", restarts=0, is_early=True)
UNREAD = Observation("undelivered", "", is_unread=True)


def ready(restarts=0):
    return Observation("ok", "", restarts=restarts)


@pytest.mark.parametrize(
    ("at", "status", "seconds"),
    [
        pytest.param(lambda t: (OK, OK, ready()), "ok", 10, id="settles"),
        pytest.param(lambda t: (OK, OK, ready(int(t > 5))), "ok", 15, id="a restart begins the settling anew"),
        pytest.param(lambda t: (OK, OK, ready() if t > 55 else UNREADY), "ok", 65, id="late pods still settle"),
        pytest.param(lambda t: (OK, OK, ready(int(t / 5))), "failed", 60, id="never settles"),
        pytest.param(lambda t: (OK, OK, ready() if t < 5 else FAILED), "failed", 5, id="crashes while settling"),
        pytest.param(lambda t: (OK, OK, STUCK), "failed", 10, id="nothing is on its way to mend it"),
        pytest.param(lambda t: (OK, OK, STUCK if t < 5 else ready()), "ok", 15, id="it is mended all the same"),
        pytest.param(lambda t: (OK, OK, STUCK, STARTING), "failed", 40, id="it may wait for what is starting"),
        pytest.param(
            lambda t: (OK, OK, STUCK if t < 36 else ready(), STARTING if t < 30 else ready()),
            "ok",
            46,
            id="it crashes until its database is up",
        ),
        pytest.param(lambda t: (OK, OK, EARLY if t < 40 else ready()), "ok", 40, id="it outlives its liveness probe"),
        pytest.param(lambda t: (OK, OK, EARLY if t < 40 else FAILED), "failed", 40, id="its liveness probe kills it"),
        pytest.param(lambda t: (OK, OK, UNREADY), "failed", 60, id="never ready"),
        pytest.param(lambda t: (WAITING, OK, FAILED), "failed", 0, id="fails while the sync waits for health"),
        pytest.param(lambda t: (WAITING, WAITING, FAILED), "pending", 60, id="the old pods crash"),
        pytest.param(lambda t: (WAITING, WAITING, ready()), "pending", 60, id="the old pods are ready"),
        pytest.param(lambda t: (OK, WAITING, ready()), "failed", 60, id="synced, but the field never holds"),
        pytest.param(lambda t: (LATER, WAITING, FAILED), "superseded", 0, id="a later commit changed the field"),
        pytest.param(lambda t: (LATER, OK, ready()), "ok", 10, id="a later commit kept it"),
        pytest.param(lambda t: (LATER, UNREAD, UNREAD), "pending", 60, id="out of reach"),
    ],
)
def test_the_verdict_and_when_it_comes(at, status, seconds):
    naps = []

    def look():
        return Look(read_together(list(zip(CHECKS, at(sum(naps)), strict=False))))

    seen, is_final = watch(look, 60, 10, lambda: sum(naps), naps.append)
    assert overall(final_status(each, is_final=is_final) for _, each in seen.found) == status
    assert seconds <= sum(naps) <= seconds + 5
