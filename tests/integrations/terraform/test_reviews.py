"""Whole reviews of Terraform, where moves and modules decide what counts as a change."""

import pytest

from tests.review.test_reviews import found

BUCKET = 'resource "aws_s3_bucket" "a" {{\n  {}\n  bucket = "logs"\n}}\n'


def moved(old, new):
    return f"moved {{\n  from = {old}\n  to = {new}\n}}\n"


def call(name, source, more=""):
    return f'module "{name}" {{\n  source = "{source}"\n  {more}\n}}\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (BUCKET.format(""), BUCKET.format("count = 1") + moved("aws_s3_bucket.a", "aws_s3_bucket.a[0]")),
        (
            BUCKET.format(""),
            BUCKET.format('for_each = toset(["x"])') + moved("aws_s3_bucket.a", 'aws_s3_bucket.a["x"]'),
        ),
        (call("m", "./logs"), call("m", "./logs", "count = 1") + moved("module.m", "module.m[0]")),
    ],
    ids=["count", "for_each", "a module's count"],
)
def test_a_move_counts_once_however_long_its_block_stays(reviewed, before, after):
    assert reviewed({"main.tf": before, "logs/main.tf": BUCKET.format("")}, {"main.tf": after}).changes == []
    assert reviewed({}, {"main.tf": f"# Logs\n{after}"}).changes == []


def test_a_move_to_one_instance_leaves_the_others_where_they_are(reviewed):
    text = BUCKET.format('for_each = toset(["x", "y"])') + moved("aws_s3_bucket.a", 'aws_s3_bucket.a["x"]')
    review = reviewed({"main.tf": text}, {"main.tf": text.replace(', "y"', "")})
    assert [(each.name, each.change) for each in review.changes] == [('aws_s3_bucket.a["y"]', "removed")]


def test_an_instance_that_was_moved_can_be_moved_on(reviewed):
    first = moved("aws_s3_bucket.a", "aws_s3_bucket.a[0]")
    renamed = BUCKET.format("").replace('"a"', '"b"') + first + moved("aws_s3_bucket.a[0]", "aws_s3_bucket.b")
    assert reviewed({"main.tf": BUCKET.format("count = 1") + first}, {"main.tf": renamed}).changes == []


def test_a_broken_call_is_no_remote_module_whatever_its_name(reviewed):
    text = BUCKET.format("")
    review = reviewed({"main.tf": text}, {"main.tf": text + call("remote_state", "./missing")})
    assert [rule for rule, _ in found(review)] == ["render/broken"]
    assert review.changes == []
    assert "no module in this repository" in review.not_reviewed[0].reason


def test_a_remote_module_inside_a_local_one_is_listed(reviewed):
    base = {"main.tf": call("net", "./net"), "net/main.tf": call("vpc", "acme/vpc/aws", 'version = "1.0.0"')}
    review = reviewed(base, {"net/main.tf": base["net/main.tf"].replace("1.0.0", "2.0.0")})
    reason = "is a remote module, and only its arguments were read: MERGEOPS_FETCH turns downloads off."
    assert [(each.path, each.reason) for each in review.not_reviewed] == [
        ("net/main.tf", f"module.net.module.vpc {reason}")
    ]


@pytest.mark.parametrize(
    ("old", "new", "source", "destination", "is_missed"),
    [
        ("count = 1", "", "a", "b", True),
        ("", "count = 1", "a", "b", True),
        ("count = 1", "", "a[0]", "b", False),
        ("", "count = 1", "a", "b[0]", False),
        ("count = 1", "count = 2", "a", "b", False),
    ],
)
def test_a_move_that_also_adds_or_drops_count_must_name_the_instance(
    reviewed, old, new, source, destination, is_missed
):
    after = BUCKET.format(new).replace('"a"', '"b"') + moved(f"aws_s3_bucket.{source}", f"aws_s3_bucket.{destination}")
    findings = reviewed({"main.tf": BUCKET.format(old)}, {"main.tf": after}).findings
    found = [(each.rule, after.split("\n")[each.line - 1]) for each in findings]
    assert found == [("terraform/missed-move", "  to = aws_s3_bucket.b")] * is_missed


def test_running_out_of_time_is_no_fault_of_the_change(reviewed, monkeypatch):
    monkeypatch.setattr("mergeops.integrations.terraform.render.limits.MAX_SECONDS", -1)
    review = reviewed({"README.md": "a"}, {"main.tf": BUCKET.format("")})
    assert review.findings == []
    assert "seconds" in review.not_reviewed[0].reason
