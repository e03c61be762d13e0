import pytest

from tests.samples import dump

PATH = ".github/actions/deploy/action.yml"


def composite(*steps):
    return {PATH: dump({"name": "Deploy", "runs": {"using": "composite", "steps": list(steps)}})}


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ({"run": "make deploy", "shell": "bash"}, []),
        ({"run": "echo ${{ github.event.issue.title }}", "shell": "bash"}, ["workflows/script-injection high"]),
        ({"uses": "someone/setup@main"}, ["workflows/unpinned-action medium"]),
        ({"run": "gh pr checkout 1", "shell": "bash"}, ["workflows/untrusted-checkout medium"]),
    ],
)
def test_a_composite_action_is_judged_like_a_job(reviewed, step, expected):
    review = reviewed(composite(), composite(step))
    assert [f"{each.rule} {each.severity}" for each in review.findings] == expected
    assert (review.complete, review.reviewed) == (True, [PATH])


def test_an_action_that_runs_a_program_is_not_reviewed(reviewed):
    before, after = ({PATH: dump({"runs": {"using": "node24", "main": name}})} for name in ("a.js", "b.js"))
    assert [each.path for each in reviewed(before, after).not_reviewed] == [PATH]
