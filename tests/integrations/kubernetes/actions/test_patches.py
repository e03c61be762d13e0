from hypothesis import given, settings
from hypothesis import strategies as st

from mergeops.apps.diff import diff_values
from mergeops.apps.merge_patch import merge_patched
from mergeops.integrations.kubernetes.actions.patches import as_merge_patch, merged, reversed_patch

NAMES = st.sampled_from("abc")


def bodies(leaf, change):
    def named(inner):
        items = st.dictionaries(NAMES, st.dictionaries(NAMES, inner, max_size=2) | change, min_size=1)
        return items.map(lambda each: [{"name": name, **fields} for name, fields in each.items()])

    values = st.recursive(leaf, lambda inner: st.dictionaries(NAMES, inner) | named(inner), max_leaves=8)
    return st.dictionaries(NAMES, values)


SCALARS = st.integers(0, 2) | st.lists(st.integers(0, 2), min_size=1, max_size=2)
OBJECTS, PATCHES = bodies(SCALARS, st.nothing()), bodies(SCALARS | st.none(), st.just({"$patch": "delete"}))


def test_named_items_merge_and_other_lists_are_replaced():
    live = {"env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}, {"name": "C"}], "args": ["x", "y"]}
    patch = {"env": [{"name": "D"}, {"name": "C", "$patch": "delete"}, {"name": "A", "value": "3"}], "args": ["z"]}
    assert merged(live, patch) == {
        "env": [{"name": "A", "value": "3"}, {"name": "B", "value": "2"}, {"name": "D"}],
        "args": ["z"],
    }
    assert "B" not in str(reversed_patch(live, patch))


def test_taking_back_a_first_annotation_spares_later_ones():
    patch = {"metadata": {"annotations": {"ours": "1"}}}
    assert reversed_patch({"metadata": {}}, patch) == {"metadata": {"annotations": {"ours": None}}}


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(OBJECTS, PATCHES)
def test_the_server_gets_the_result_that_was_judged_and_the_reverse_restores_the_object(live, patch):
    result = merged(live, patch)
    assert merge_patched(live, as_merge_patch(live, patch)) == result
    # A named item that the patch removed comes back at the end of its list.
    assert all(each.is_reorder for each in diff_values(live, merged(result, reversed_patch(live, patch))))
