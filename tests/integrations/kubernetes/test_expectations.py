"""What a reordered list means to a plan: its checks, a later commit, and Helm's history."""

from types import SimpleNamespace

import pytest

from mergeops.apply.merged_plan import overtaken
from mergeops.apps.comparison import Comparison
from mergeops.apps.diff import diff_resources
from mergeops.apps.render.rendered import as_resources
from mergeops.integrations.helm.release_secrets import Mask
from mergeops.integrations.helm.tools.release_contents import object_differences
from mergeops.integrations.kubernetes.checks.objects import FieldsHold, judge_fields
from mergeops.integrations.kubernetes.expectations import object_checks
from mergeops.secrets.redactor import Redactor
from tests.samples import application, dump, manifest

A, B, INJECTED = {"name": "a"}, {"name": "b"}, {"name": "injected"}
PAUSE, WEIGHT = {"pause": {}}, {"setWeight": 50}


def thing(items):
    return manifest("Thing", "it", "example.com/v1", spec={"items": items})


def field_checks(before, after):
    old, new = (as_resources([thing(items)], "shop") for items in (before, after))
    return [each for each in object_checks(diff_resources(old, new), new, None) if isinstance(each, FieldsHold)]


@pytest.mark.parametrize(
    ("before", "after", "live"),
    [
        ([A, B], [B, A], [INJECTED, B | {"defaulted": 1}, A]),
        ([PAUSE, WEIGHT, PAUSE], [WEIGHT, PAUSE, PAUSE], [WEIGHT | {"defaulted": 1}, PAUSE, PAUSE]),
        ([{"a": 1}, {"a": 1, "b": 2}], [{"a": 1, "b": 2}, {"a": 1}], [{"a": 1, "b": 2}, {"a": 1}]),
    ],
)
def test_the_order_is_checked(before, after, live):
    (check,) = field_checks(before, after)
    assert judge_fields(check, thing(before)).state == "undelivered"
    assert judge_fields(check, thing(live)).state == "ok"


def test_no_check_holds_a_secret_of_items_that_repeat_a_name():
    first, second, third = ({"name": "PASSWORD", "value": each} for each in ("one", "two", "six"))
    assert field_checks([first, second], [second, first]) == []
    assert field_checks([first, second], [first, third]) == []


def test_the_item_that_takes_the_index_of_a_removed_one_is_not_expected_to_be_absent():
    gone, stays = {"labels": {"team": "a"}}, {"labels": {"team": "b"}}
    assert field_checks([gone, stays], [stays]) == []


@pytest.mark.parametrize(
    ("later", "is_overtaken"),
    [([B, A | {"size": 2}], False), ([B, INJECTED, A], False), ([A, B], True)],
)
def test_only_another_reorder_overtakes_a_reorder(catalog_of, later, is_overtaken):
    def commit(items):
        app = application("it", path="k")
        return catalog_of({"app.yaml": app, "k/it.yaml": dump(thing(items))})

    base, planned, tip = commit([A, B]), commit([B, A]), commit(later)
    assert bool(overtaken(SimpleNamespace(comparison=Comparison(base, planned)), tip)) == is_overtaken


def test_helm_revisions_that_differ_only_in_order_say_so():
    old, new = (as_resources([thing(items)], "shop") for items in ([A, B], [B, A]))
    (line,) = object_differences(old, new, Mask([], Redactor()))
    assert line == "Thing/it spec.items is reordered: a, b -> b, a"
