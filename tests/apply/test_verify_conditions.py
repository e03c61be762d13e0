import pytest

from mergeops.apply.outcome import final_status
from mergeops.apply.verify import hold
from mergeops.contracts.check import Observation
from mergeops.integrations.prometheus.checks import ConditionHolds, judge_condition
from mergeops.integrations.prometheus.client import Sample

CONDITION = ConditionHolds(query="errors", comparison="<", threshold=1, seconds=60)


def judged(*values):
    return judge_condition(CONDITION, [Sample(metric={"pod": str(each)}, value=(0, each)) for each in values])


def watched(verdict_at, *conditions):
    """The statuses, and how many seconds they took."""
    clock = [0]
    verdicts = hold(
        conditions or [CONDITION],
        lambda condition: verdict_at(clock[0]) if condition == CONDITION else judged(0),
        300,
        lambda: clock[0],
        lambda seconds: clock.__setitem__(0, clock[0] + seconds),
    )
    return *(final_status(each, is_final=True) for each in verdicts), clock[0]


@pytest.mark.parametrize("values", [(), (0, 1), (float("nan"),)], ids=["no data", "one of two", "not a number"])
def test_every_series_must_meet_it(values):
    assert judged(0, 0.99).state == "ok"
    assert watched(lambda _: judged(*values)) == ("failed", 300)


def test_it_must_hold_for_its_whole_time():
    assert watched(lambda _: judged(0)) == ("ok", 60)
    assert watched(lambda second: judged(5 if second == 50 else 0)) == ("ok", 120)
    assert watched(lambda second: judged(5 if second % 50 == 0 else 0)) == ("failed", 300)


def test_a_stretch_that_began_in_time_may_finish():
    assert watched(lambda second: judged(0 if second >= 290 else 5)) == ("ok", 350)
    assert watched(lambda second: judged(0 if 290 <= second < 330 else 5)) == ("failed", 330)


def test_all_must_hold_at_the_end():
    longer = CONDITION.model_copy(update={"seconds": 120})
    assert watched(lambda second: judged(0 if second < 100 else 5), CONDITION, longer) == ("failed", "ok", 300)


def test_what_was_not_judged_is_pending():
    assert watched(lambda _: Observation("undelivered", "It is down.", is_unread=True)) == ("pending", 300)
    assert watched(lambda _: Observation("skipped", "There is no address.")) == ("pending", 0)
