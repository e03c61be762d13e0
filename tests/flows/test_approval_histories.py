"""No plan is applied without a valid approval. MERGEOPS_TEST_HISTORIES says how many generated histories to play."""

import os

import pytest

from tests.flows.histories import MERGE_BOT, History, assert_holds, generated

BY_BOT = ("merge", MERGE_BOT)


@pytest.mark.parametrize(
    ("events", "needs_second_person", "is_applied"),
    [
        ([("approve", "bob"), BY_BOT], True, True),
        ([("approve", "ann"), BY_BOT], True, False),
        ([BY_BOT, ("approve", "bob")], False, False),
        ([("swap", "ann"), ("approve", "bob"), BY_BOT], False, False),
        ([("swap", "bob"), ("merge", "bob")], True, False),
        ([("queue", "bob")], True, True),
    ],
)
def test_each_rule(bot, github, events, needs_second_person, is_applied):
    assert assert_holds(bot, github, History(events, needs_second_person)) == is_applied


@pytest.mark.parametrize("seed", range(int(os.environ.get("MERGEOPS_TEST_HISTORIES", 3))))
def test_generated_histories(bot, github, seed):
    assert_holds(bot, github, generated(seed))
