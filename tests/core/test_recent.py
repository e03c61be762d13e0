import pytest

from mergeops.apps.documents import load
from mergeops.core.recent import Recent


@pytest.mark.parametrize(
    ("asked", "computed"),
    [
        ("a b c a d a b", "a b c d b"),
        ("aaaaaa b cccc b aaaaaa", "aaaaaa b cccc aaaaaa"),
        ("a far-too-large a far-too-large", "a far-too-large far-too-large"),
    ],
    ids=["too many", "too large together", "too large alone"],
)
def test_what_was_used_longest_ago_is_computed_again(asked, computed):
    recent, calls = Recent(max_entries=3, max_size=10), []
    for key in asked.split():
        assert recent.get(key, lambda key=key: calls.append(key) or key.upper(), len) == key.upper()
    assert calls == computed.split()


def test_large_documents_do_not_pile_up():
    first, *others = (f"a: {letter * 3_000_000}" for letter in "xbc")
    parsed = load(first)
    assert load(first) is parsed
    for text in others:
        load(text)
    assert load(first) is not parsed
