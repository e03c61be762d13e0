import pytest

from mergeops.apps.tree import Tree
from mergeops.contracts.rule import Transition
from mergeops.integrations.terraform import INTEGRATION
from mergeops.integrations.terraform.catalog import find_roots
from mergeops.integrations.terraform.render.evaluate import evaluate
from mergeops.repo.snapshot import Snapshot
from mergeops.review.engine import rule_descriptions, rule_sets
from mergeops.secrets.redactor import Redactor
from tests.fakes.git import GitRepo

RULE_IDS = rule_descriptions()


@pytest.fixture(scope="module")
def resources_of(tmp_path_factory):
    repo = GitRepo(tmp_path_factory.mktemp("empty"))
    repo.commit({})
    empty = Tree(Snapshot.local(repo.path, Redactor()))

    def run(source):
        tree = empty.edited({"main.tf": source.replace("; ", "\n").encode()})
        evaluation = evaluate(tree, find_roots(tree)[0])
        assert evaluation.is_complete, evaluation.problems
        return {resource.name: resource for resource in evaluation.resources}

    return run


@pytest.fixture
def violations(resources_of):
    """The state rules' violations after a change, and the change rules'."""

    def run(before, after, is_production=True):
        old, new = resources_of(before), resources_of(after)
        everything = list(old.values()), list(new.values())
        changes = [Transition(old.get(name), new.get(name), is_production, *everything) for name in old | new]
        found = []
        for rules in rule_sets([INTEGRATION]):
            reported = [violation for rule in rules.state for one in new.values() for violation in rule(one)]
            reported += [violation for rule in rules.change for one in changes for violation in rule(one)]
            assert {violation.rule for violation in reported} <= set(RULE_IDS)
            found += reported
        return found

    return run
