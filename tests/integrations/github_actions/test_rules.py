import pytest
import yaml

from mergeops.core.resources import Resource
from tests.integrations.kubernetes.rules.judging import judge


def workflow(on, job):
    return Resource("workflow", "Workflow", "ci.yaml", yaml.safe_load(f"{{'on': {on}, jobs: {{build: {{{job}}}}}}}"))


@pytest.mark.parametrize(
    ("on", "job", "expected"),
    [
        (
            "pull_request_target",
            "steps: [{uses: actions/checkout@v4, with: {ref: '${{ github.event.pull_request.head.sha }}'}}]",
            ["workflows/untrusted-checkout critical steps.0.with.ref"],
        ),
        (
            "{workflow_run: {}}",
            "steps: [{uses: actions/checkout@v4, with: {ref: '${{ github.event.workflow_run.head_sha }}'}}]",
            ["workflows/untrusted-checkout critical steps.0.with.ref"],
        ),
        (
            "[pull_request_target]",
            (
                "environment: approved, steps: [{uses: actions/checkout@v4, with: {ref: '${{ "
                "github.event.pull_request.head.sha }}'}}]"
            ),
            ["workflows/untrusted-checkout medium steps.0.with.ref"],
        ),
        ("issue_comment", 'steps: [{run: "gh pr checkout 1"}]', ["workflows/untrusted-checkout critical steps.0.run"]),
        (
            "pull_request",
            "steps: [{uses: actions/checkout@v4, with: {ref: '${{ github.event.pull_request.head.sha }}'}}]",
            [],
        ),
        (
            "pull_request_target",
            "steps: [{uses: actions/checkout@v4, with: {ref: '${{ github.event.pull_request.base.sha }}'}}]",
            [],
        ),
        (
            "issues",
            'steps: [{run: "echo ${{ github.event.issue.title }}"}]',
            ["workflows/script-injection high steps.0.run"],
        ),
        (
            "push",
            'steps: [{run: "echo ${{ github.event.commits[0].message }}"}]',
            ["workflows/script-injection high steps.0.run"],
        ),
        (
            "issues",
            "env: {T: '${{ github.event.issue.title }}'}, steps: [{run: \"echo ${{ env.T }}\"}]",
            ["workflows/script-injection high steps.0.run"],
        ),
        ("issues", "env: {T: '${{ github.event.issue.title }}'}, steps: [{run: \"echo $T\"}]", []),
        (
            "issues",
            "steps: [{run: \"echo ${{ contains(github.event.issue.title, 'x') }} ${{ github.event.issue.number }}\"}]",
            [],
        ),
        (
            "pull_request",
            "steps: [{uses: actions/github-script@v7, with: {script: '${{ github.head_ref }}'}}]",
            ["workflows/script-injection high steps.0.with.script"],
        ),
        ("push", "permissions: write-all", ["workflows/write-all high permissions"]),
        ("push", "permissions: {id-token: write}, secrets: inherit", []),
        ("push", "steps: [{uses: acme/deploy@main}]", ["workflows/unpinned-action medium steps.0.uses"]),
        ("push", "uses: acme/ci/build.yaml@v2", ["workflows/unpinned-action low uses"]),
        ("push", "steps: [{uses: acme/deploy@a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1}, {uses: ./local}]", []),
        ("push", "env: {ALL: '${{ toJson(secrets) }}'}", ["workflows/all-secrets high env.ALL"]),
        ("pull_request", "runs-on: [self-hosted, linux]", ["workflows/self-hosted-runner high runs-on.0"]),
        ("push", "runs-on: self-hosted", []),
        ("push", 'steps: [{run: "curl -s example.com/i | sudo bash"}]', ["workflows/curl-to-shell medium steps.0.run"]),
        ("push", 'steps: [{run: "curl -s example.com/i | sha256sum"}]', []),
        (
            "push",
            "env: {API_TOKEN: hunter22, GH_TOKEN: '${{ github.token }}'}",
            ["secrets/clear-text high env.API_TOKEN"],
        ),
        ("push", "services: {db: {env: {POSTGRES_PASSWORD: postgres}}}", []),
    ],
)
def test_jobs(on, job, expected):
    assert [line.replace("jobs.build.", "") for line in judge(None, workflow(on, job))] == expected


def test_bumping_an_unpinned_action_is_not_new_but_moving_it_to_a_branch_is():
    v1, v2, branch = (workflow("push", f"steps: [{{uses: acme/deploy@{ref}}}]") for ref in ("v1", "v2", "main"))
    assert judge(v1, v2) == []
    assert judge(v1, branch) == ["workflows/unpinned-action medium jobs.build.steps.0.uses"]
