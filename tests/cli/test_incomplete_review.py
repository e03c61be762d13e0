import pytest

from tests.samples import deployment

UNSEEN = {"k8s/prod/w.yaml.tpl": deployment()}
MEDIUM = {"k8s/prod/a.yaml": deployment(ports=[{"containerPort": 80, "hostPort": 80}])}


@pytest.fixture
def review(cli, checkout):
    def run(change, *options):
        checkout.commit({"k8s/prod/a.yaml": deployment()})
        checkout.commit(change)
        return cli("review", "--repo", checkout.path, "--base", "HEAD~1", *options)

    return run


@pytest.mark.parametrize(
    ("change", "options", "code", "complete"),
    [
        (UNSEEN, [], 3, False),
        (UNSEEN, ["--allow-incomplete"], 0, False),
        (UNSEEN | MEDIUM, [], 1, False),
        (UNSEEN | MEDIUM, ["--fail-on", "high"], 3, False),
        (MEDIUM, ["--fail-on", "HIGH"], 0, True),
        (MEDIUM, ["--fail-on", "medium"], 1, True),
        ({"CODEOWNERS": "* @platform\n"}, [], 0, True),
    ],
)
def test_the_exit_code(review, change, options, code, complete):
    done = review(change, "--json", *options)
    assert (done.code, done.json["complete"]) == (code, complete)


def test_sarif_has_a_result_for_each_unreviewed_file(review):
    (result,) = review(UNSEEN, "--sarif").json["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert (result["ruleId"], result["level"], place) == ("review/not-reviewed", "warning", "k8s/prod/w.yaml.tpl")


def test_it_says_what_it_left_out_of_the_work_tree(cli, checkout):
    checkout.commit({"k8s/prod/a.yaml": deployment()})
    assert cli("review", "--repo", checkout.path, "--json").json["notes"] == [
        "The base and the head are the same commit."
    ]
    (checkout.path / "k8s/prod/a.yaml").write_text(deployment(replicas=2))
    (checkout.path / "k8s/prod/b.yaml").write_text(deployment())
    assert "Uncommitted edits were left out: k8s/prod/a.yaml and 1 more" in cli("review", "--repo", checkout.path).err
