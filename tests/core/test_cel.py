import subprocess
import sys

import pytest

from mergeops.core.cel import Batch, evaluate, mistakes_in
from mergeops.kube.quantities import quantity

OBJECT = {
    "metadata": {"name": "a-b", "labels": {"team": "shop"}},
    "spec": {"replicas": 3, "memory": "512Mi", "cpu": 1, "containers": [{"name": "a", "image": "r.io/a:1"}]},
    "many": list(range(200)),
}
DOUBLING = "['aaaaaaaa']" + ".map(s, s + s + s + s)" * 20 + ".size() > 0"


def outcomes(*expressions):
    batches = [Batch(each, [{"object": OBJECT, "oldObject": None}]) for each in expressions]
    return [outcome for (outcome,) in evaluate(batches, quantity)]


def test_what_admission_policies_commonly_use():
    true = [
        "object.spec.replicas >= 2 && object.spec.replicas < 3.5",
        "oldObject == null || oldObject.spec.replicas <= object.spec.replicas",
        "'team' in object.metadata.labels && !has(object.spec.paused)",
        "object.spec.containers.all(c, c.image.matches('^r\\\\.io/'))",
        "object.metadata.?annotations[?'a'].orValue('none') == 'none'",
        "object.metadata.name.split('-')[1].upperAscii() == 'B'",
        "cel.bind(n, object.spec.replicas, n * n == 9)",
        "quantity(object.spec.memory).isLessThan(quantity('1Gi'))",
        "quantity(object.spec.cpu).compareTo(quantity('1000m')) == 0 && !isQuantity('much')",
        "object.absent == 1 || true",
    ]
    assert [each.holds for each in outcomes(*true, *(f"!({each})" for each in true))] == [True] * 10 + [False] * 10


def test_a_failure_is_neither_true_nor_false():
    problems = {
        "object.spec.absent > 1": 'there is no field "absent"',
        "object.spec.replicas > '2'": "no matching overloads",
        "object.spec.replicas": "it gives int",
        "quantity(object.metadata.name) > 1.0": "not a quantity",
        "1 / (object.spec.replicas - 3) == 1": "divide by zero",
    }
    for outcome, problem in zip(outcomes(*problems), problems.values(), strict=True):
        assert (outcome.holds, outcome.is_over_limit) == (None, False)
        assert problem in outcome.problem


def test_a_mistake_is_named_before_anything_runs():
    mistakes = {
        "objcet.spec.replicas > 1": "undeclared reference to 'objcet",
        "object.name.startWith('a')": "undeclared reference to 'startWith'",
        "object.a ==": "syntax error",
        "true &&\n  (1 +)": "at line 2, column",
        "size(object)": "must give true or false",
        "object.name.matches('(')": "invalid regular expression",
        "production == 'yes'": "no matching overload",
        "(" * 500 + "true" + ")" * 500: "recursion",
    }
    for found, mistake in zip(mistakes_in(list(mistakes)), mistakes.values(), strict=True):
        assert mistake in found
    assert mistakes_in(["object.name.matches('^a')"]) == [None]


def test_a_costly_expression_is_stopped_and_the_others_still_run():
    loops = "object.many.all(a, object.many.all(b, true))"
    backtracking = f"'{'a' * 60}!'.matches('^(a+)+$')"
    looping, doubling, regex, plain = outcomes(loops, DOUBLING, backtracking, "true")
    assert (looping.holds, looping.is_over_limit, "10,000 iterations" in looping.problem) == (None, True, True)
    assert (doubling.holds, doubling.is_over_limit) == (None, True)
    assert (regex.holds, plain.holds) == (False, True)


@pytest.mark.slow
def test_an_expression_whose_type_explodes_is_a_mistake():
    (mistake,) = mistakes_in(["[1]" + ".map(a, {a: a})" * 28 + ".size() > 0"])
    assert mistake


def test_the_library_is_never_loaded_into_the_process_that_asks():
    code = "import sys, mergeops.core.cel as c; print(c.mistakes_in(['true']), 'cel_expr_python' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[None] False\n"
