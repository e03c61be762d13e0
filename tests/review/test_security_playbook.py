"""All that the security playbook lists has a rule, or says that it needs the model."""

import re

import pytest

from mergeops.review.engine import rule_descriptions
from tests.harness import PROJECT

PLAYBOOK = (PROJECT / "playbooks/security-review.md").read_text()
CHECKLIST, JUDGEMENT_CALLS = PLAYBOOK.partition("\n## Checklist\n")[2].split("\n## Judgement calls\n")
ITEMS = [" ".join(item.split()) for item in re.findall(r"^- .*\n(?:  .*\n)*", CHECKLIST, re.MULTILINE)]
NEEDS_THE_MODEL = "needs the model"


@pytest.fixture(scope="module")
def rule_ids():
    return set(rule_descriptions())


@pytest.mark.parametrize("item", ITEMS, ids=[item[6:40] for item in ITEMS])
def test_an_item_names_rules_that_exist_or_needs_the_model(item, rule_ids):
    named = re.findall(r"`([^`]+)`", item.partition(" Rules: ")[2])
    assert named or NEEDS_THE_MODEL in item
    assert set(named) <= rule_ids


def test_no_item_escapes_that_test():
    assert len(ITEMS) == PLAYBOOK.count("[ ]") > 0
    assert NEEDS_THE_MODEL in JUDGEMENT_CALLS.strip().partition("\n")[0]
    assert "\n#" not in JUDGEMENT_CALLS
