import time
from itertools import count

from mergeops.core import latest
from mergeops.core.latest import Latest


def test_a_read_is_shared_only_with_requests_that_came_before_it_and_not_for_long(monkeypatch):
    monkeypatch.setattr(latest, "MAX_SHARED_SECONDS", 3600)
    shared, reads, arrived = Latest(), count(1), time.time() - 1
    assert [shared.since(moment, reads.__next__) for moment in (arrived, arrived, None, arrived)] == [1, 1, 2, 2]
    monkeypatch.setattr(latest, "MAX_SHARED_SECONDS", 0)
    assert shared.since(arrived, reads.__next__) == 3
