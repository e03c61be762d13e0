from mergeops.secrets.redactor import Redactor


def assert_problems(results, *expected):
    """All that is not in order. Each of `expected` is a status, and then pieces of what is said about it."""
    found = [each for each in results if each.status not in ("ok", "skipped")]
    assert [each.status for each in found] == [status for status, *_ in expected], found
    for each, (_, *pieces) in zip(found, expected, strict=True):
        assert each.fix, each
        assert all(piece in f"{each.name}: {each.detail} {each.fix}" for piece in pieces), each
        assert Redactor().json([each.detail, each.fix]) == [each.detail, each.fix], "advice is taken for a secret"
