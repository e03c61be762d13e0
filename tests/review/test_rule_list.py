from mergeops.review.engine import rule_descriptions
from tests.harness import PROJECT, assert_matches_file


def test_the_published_list_is_current():
    rows = (f"| `{rule}` | {description} |" for rule, description in sorted(rule_descriptions().items()))
    page = "\n".join(
        ["# Rules", "", "The ids that findings and waivers use.", "", "| rule | finds |", "|---|---|", *rows]
    )
    assert_matches_file(page, PROJECT / "docs/rules.md")
