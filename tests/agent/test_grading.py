import pytest

from mergeops.agent.grading import states


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        *(("14", text) for text in ("14", "It is 14.", "a 14-day window", "days = 14", "(14)", "14, or so", "**14**")),
        ("14 days", "**14**\xa0Days"),
        ("1.10", "at `1.10`."),
        ("2.15.0", "checkout:2.15.0"),
        ("@acme/data", "Ask @acme/data."),
        ("0 3 * * *", "at `0 3 * * *`"),
        ("doesn't", "It doesn\u2019t"),
        ("caf\xe9", "cafe\u0301"),
    ],
)
def test_a_fact_that_is_there(fact, text):
    assert states(text, fact)


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        *(("14", text) for text in ("140", "114", "14.5", "2.14.1", "0.14", "14,000", "-14", "db-14", "14Gi", "10:14")),
        ("14", "2026-01-14"),
        ("400", "1,400"),
        ("1.1", "1.10"),
        ("1.10", "1x10"),
        ("2.15.0", "2.15.0-rc1"),
        ("no", "not known"),
        ("checkout", "checkout-v2"),
        ("shop.example.com", "checkout.shop.example.com"),
        ("0 3 * * *", "0 3 1 * *"),
    ],
)
def test_a_part_of_something_else_is_not_the_fact(fact, text):
    assert not states(text, fact)
