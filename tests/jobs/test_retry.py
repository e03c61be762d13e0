import pytest

from mergeops.core.errors import InputError, TransientError
from mergeops.jobs.retry import patiently


def failing_with(error):
    def work():
        raise error

    return work


def test_pauses_double_up_to_a_limit_and_stop_before_the_patience_is_spent():
    waits = []
    with pytest.raises(TransientError, match="down"):
        patiently(failing_with(TransientError("down")), waits.append, patience=100)
    assert waits == [0.5, 1, 2, 4, 8, 16, 30, 30]


def test_other_errors_are_not_retried():
    waits = []
    with pytest.raises(InputError):
        patiently(failing_with(InputError("wrong")), waits.append)
    assert not waits
