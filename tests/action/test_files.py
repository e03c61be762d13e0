"""What a team copies or calls: the issue forms, the example workflows, and action.yml's own shell."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from mergeops.flows.commands import parse_command
from mergeops.flows.parsing import find_request
from mergeops.github.webhooks import as_typed
from tests.harness import PROJECT

EXAMPLES = PROJECT / "infra/action"
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())


def submitted(form, *values, line_end="\n"):
    """The body that GitHub writes. With no values, each field holds its placeholder."""
    fields = [
        each["attributes"] for each in yaml.safe_load((EXAMPLES / f"ISSUE_TEMPLATE/{form}.yaml").read_text())["body"]
    ]
    values = values or [each.get("placeholder") for each in fields]
    sections = (
        f"### {each['label']}\n\n{value or '_No response_'}" for each, value in zip(fields, values, strict=True)
    )
    return "\n\n".join(sections).replace("\n", line_end)


class TestForms:
    @pytest.mark.parametrize(
        ("form", "said"),
        [("ask", "log_retention_days = 14"), ("investigate", "No cluster")],
    )
    def test_each_gets_its_reply(self, runner, repo, form, said):
        issue = repo.open_issue("maintainer", "From a form", submitted(form))
        runner.succeeds(issue.opened)
        (reply,) = issue.replies
        assert said in reply

    def test_they_work_with_the_server_too_and_keep_the_reason(self, bot, repo):
        issue = repo.open_issue("maintainer", "Sale", submitted("change", "scale checkout to 5 in staging", "A sale."))
        bot.deliver(issue.opened)
        assert "A sale." in repo.pulls[0].body

    @pytest.mark.parametrize("line_end", ["\n", "\r\n"])
    @pytest.mark.parametrize(
        ("form", "values", "command"),
        [
            ("ask", ["Who owns it?"], "Who owns it?"),
            ("ask", ["/mergeops Who owns it?"], "Who owns it?"),
            ("ask", [None], ("help", {})),
            ("change", ["add a cache to the shop", None], "add a cache to the shop"),
            ("change", [None, None], ("help", {})),
            (
                "investigate",
                ["api in staging", "/mergeops cancel"],
                ("investigate", {"name": "api", "place": "staging"}),
            ),
            ("investigate", [None, "It is slow."], ("investigate", {})),
        ],
    )
    def test_however_they_are_filled_in(self, form, values, command, line_end):
        request = find_request(as_typed(submitted(form, *values, line_end=line_end)), "bot")
        assert (parse_command(request) or request) == command

    @pytest.mark.parametrize(
        "body", ["### Log\n\n```\n### /mergeops\n\ncancel\n```", "Notes\n\n### /mergeops\n\ncancel"]
    )
    def test_a_heading_elsewhere_is_no_request(self, body):
        assert find_request(as_typed(body), "bot") is None


def test_our_own_review_finds_only_that_the_examples_name_a_tag(reviewed):
    workflows = {f".github/workflows/{each.name}": each.read_text() for each in (EXAMPLES / "workflows").iterdir()}
    review = reviewed({"README.md": "x\n"}, workflows)
    assert {(each.rule, each.severity) for each in review.findings} == {("workflows/unpinned-action", "low")}
    assert ({each.path for each in review.findings}, review.not_reviewed) == (set(workflows), [])


def test_the_examples_run_only_the_action_and_give_only_its_inputs():
    for path in (EXAMPLES / "workflows").iterdir():
        workflow = yaml.safe_load(path.read_text())
        assert workflow["permissions"] == {}
        for job in workflow["jobs"].values():
            (step,) = job["steps"]
            assert step["uses"].startswith("OWNER/mergeops@")
            assert step.get("with", {}).keys() <= ACTION["inputs"].keys()
            assert job["timeout-minutes"] > int(ACTION["inputs"]["minutes"]["default"])


def test_no_expression_is_pasted_into_the_actions_shell():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def step_named(name):
    return next(each for each in ACTION["runs"]["steps"] if each.get("name") == name)


def test_both_steps_let_python_find_its_library_as_a_self_hosted_runner_needs(tmp_path):
    (python := tmp_path / "tool cache/bin/python").parent.mkdir(parents=True)
    (tmp_path / "mergeops/bin").mkdir(parents=True)
    for program in (python, tmp_path / "mergeops/bin/python", tmp_path / "mergeops/bin/mergeops"):
        program.write_text(f"#!/bin/sh\ntest \"$LD_LIBRARY_PATH\" = '{tmp_path}/tool cache/lib'\n")
        program.chmod(0o755)
    for step in map(step_named, ("Install mergeops", "Run mergeops")):
        environment = {name: str(python) if name == "PYTHON" else "" for name in step["env"]}
        shell = ["bash", "-eo", "pipefail", "-c", step["run"]]
        subprocess.run(shell, cwd=tmp_path, env={"PATH": os.environ["PATH"], **environment}, check=True)


@pytest.mark.slow
def test_the_actions_shell_step_hands_its_inputs_on_as_text_and_leaves_no_key_behind(as_app, github, issue):
    environment = as_app.environment(issue.comment("maintainer", "/mergeops switch to the blue cluster"))
    temp = Path(environment["RUNNER_TEMP"])
    (temp / "mergeops").symlink_to(Path(sys.executable).parents[1])
    given = {
        "cache": "true",
        "app-id": str(github.app_id),
        "app-private-key": github.private_key.strip(),
        "settings": "# $(touch ran) `touch ran` '\n[clusters.blue.reader]\n[bindings.'acme/infra']\nclusters = ['*']",
    }
    values = {f"inputs.{name}": given.get(name, each.get("default", "")) for name, each in ACTION["inputs"].items()}
    values["steps.python.outputs.python-path"] = sys.executable
    values["github.token"] = environment.pop("GITHUB_TOKEN")
    step = next(each for each in ACTION["runs"]["steps"] if each.get("name") == "Run mergeops")
    environment |= {name: values[expression.strip("${ }")] for name, expression in step["env"].items()}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MERGEOPS_")}
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    subprocess.run(shell, cwd=temp, env=inherited | environment, check=True)
    (reply,) = issue.replies
    assert "now uses the cluster blue" in reply
    assert any("access_tokens" in path for _, path in github.requests)
    assert {each.name for each in temp.iterdir()} == {"event.json", "summary.md", "mergeops"}
