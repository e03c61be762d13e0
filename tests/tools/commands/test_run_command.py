"""`aws` and `gcloud` are stand-ins, in a folder that is the whole of their PATH. The filters are real."""

import json
import shutil
import sys
from dataclasses import replace

import anyio
import pytest

from mergeops.core.settings import load_settings
from mergeops.secrets.redactor import Redactor
from mergeops.tools.commands import process
from mergeops.tools.commands.tool import RunCommand
from mergeops.tools.extensions import InstalledExtensions
from mergeops.tools.toolbox import Toolbox
from tests.fakes.anthropic import call, say
from tests.lab.desk import cite_all
from tests.tools.processes import assert_all_ended

KEY = "plain-looking-key"
SUBNETS = {"Subnets": [{"CidrBlock": f"10.0.{n}.0/24", "Password": "hunter2"} for n in (2, 3, 1)]}
needs_jq = pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")


class Cloud:
    def __init__(self, tmp_path, monkeypatch, workspace):
        self.folder, self._monkeypatch, self._workspace = tmp_path / "stand-ins", monkeypatch, workspace
        self.folder.mkdir()
        self.pids = self.folder / "pids"
        monkeypatch.setenv("READER_KEY", KEY)
        self.configure()

    def configure(self, repo="acme/infra", **settings):
        env = {"PATH": str(self.folder), "AWS_SECRET_ACCESS_KEY": {"variable": "READER_KEY"}}
        self._monkeypatch.setenv("MERGEOPS_COMMANDS", json.dumps({repo: {"env": env, **settings}}))

    def install(self, name, code):
        """Like a real one, it starts a process of its own."""
        child = f"subprocess.Popen([{shutil.which('sleep')!r}, '600']).pid"
        noting = f"with open({str(self.pids)!r}, 'a') as file: print(os.getpid(), {child}, file=file)"
        (self.folder / name).write_text(f"#!{sys.executable} -S\nimport os, subprocess, sys, time\n{noting}\n{code}\n")
        (self.folder / name).chmod(0o755)

    async def call(self, command):
        settings = load_settings()
        self._workspace.main.redactor = Redactor(settings.secrets())
        extensions = InstalledExtensions.load(settings).for_repository("acme/infra", shows_live_data=True)
        toolbox = Toolbox(replace(self._workspace, extensions=extensions), [RunCommand])
        return await toolbox.call("run_command", {"command": command})

    def run(self, command):
        return anyio.run(self.call, command)

    def outputs(self, command):
        result = self.run(command)
        assert result.evidence, result.text
        return [each.excerpt for each in result.evidence]


@pytest.fixture
def cloud(tmp_path, monkeypatch, workspace_of):
    cloud = Cloud(tmp_path, monkeypatch, workspace_of({"README.md": "The shop.\n"}))
    cloud.install("aws", f"print({json.dumps(SUBNETS)!r})")
    cloud.install("gcloud", "sys.exit('Permission denied')")
    return cloud


def test_the_supervisor_has_it_only_where_the_settings_turn_it_on(cloud, bot, issue, model):
    model.script(call("run_command", command="aws ec2 describe-subnets | grep -o '10.0.3.0/24'"), cite_all)
    assert "10.0.3.0/24" in bot.ask(issue, "Which subnets are there?")
    cloud.configure("acme/other")
    model.script(call("run_command", command="aws ec2 describe-subnets"), say("I cannot."))
    bot.ask(issue, "And now?")
    assert model.tool_results()[0].startswith("There is no tool run_command")


@needs_jq
def test_a_pipeline_gives_evidence(cloud):
    command = "aws ec2 describe-subnets | jq -r '.Subnets[].CidrBlock' | sort | grep -v 0.2.0 | head -n 1"
    (evidence,) = cloud.run(command).evidence
    assert (evidence.type, evidence.source, evidence.excerpt) == ("output", command, "10.0.1.0/24")
    assert_all_ended(cloud.pids)


@needs_jq
def test_a_filter_never_sees_a_secret(cloud):
    assert cloud.outputs("aws ec2 describe-subnets | jq -r '.Subnets[0].Password' | tr a-z A-Z") == ["[REDACTED]"]


def test_a_program_gets_its_words_its_credentials_and_nothing_else(cloud):
    cloud.install("aws", "print(sys.argv[3:], os.listdir(), repr(sys.stdin.read()), *os.environ.items(), sep='\\n')")
    (output,) = cloud.outputs("aws ec2 describe-vpcs --query '$(id); *'")
    assert output.startswith("['--query', '$(id); *']\n[]\n''\n")
    assert "('AWS_SECRET_ACCESS_KEY', '[redacted]')" in output and "('AWS_EC2_METADATA_DISABLED', 'true')" in output
    assert not any(each in output for each in (KEY, "READER_KEY", "MERGEOPS_", "KUBECONFIG"))


def test_a_failed_read_is_not_filtered_into_an_answer(cloud):
    result = cloud.run("gcloud compute networks list | wc -l")
    assert (result.is_error, result.evidence[0].excerpt) == (True, "Exit status 1.\nPermission denied\n(no output)")


def test_conditions_work_as_in_a_shell(cloud):
    line = "gcloud projects list && aws ec2 describe-vpcs || aws s3 ls || aws iam list-roles; aws iam list-users"
    assert [each.source for each in cloud.run(line).evidence] == [
        "gcloud projects list",
        "aws s3 ls",
        "aws iam list-users",
    ]


@pytest.mark.parametrize(
    ("then", "reason"),
    [
        ("aws s3 ls --profile admin", "Refused: `--profile` changes the identity."),
        ("gcloud projects list", "gcloud is not turned on for this repository. These are: aws, kubectl"),
        ("kubectl get pods", "No cluster may be read from this repository."),
    ],
)
def test_if_one_part_is_refused_none_runs(cloud, then, reason):
    cloud.configure(programs=["aws", "kubectl"])
    result = cloud.run(f"aws s3 ls; {then}")
    assert (result.is_error, result.text, cloud.pids.exists()) == (True, reason, False)


def test_a_missing_program_is_named_in_the_answer(cloud):
    (told,) = cloud.run("az vm list").unavailable
    assert told.startswith("az is not installed, or not on the PATH. Get it from https://")


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("time.sleep(600)", "aws was stopped at the limit of 1.5 s."),
        ("print('a' * 9_000_000, flush=True); time.sleep(600)", "aws wrote more than 8 MB."),
        ("print('a line\\n' * 10_000)", "[Cut off at the size limit."),
    ],
)
def test_time_and_output_are_bounded(cloud, monkeypatch, code, told):
    if "limit of" in told:
        monkeypatch.setattr(process, "TIMEOUT_SECONDS", 1.5)
    cloud.install("aws", code)
    text = cloud.run("aws s3 ls").text
    assert told in text and len(text) < 25_000
    assert_all_ended(cloud.pids)


def test_it_ends_with_the_question(cloud):
    cloud.install("aws", "time.sleep(600)")

    async def give_up():
        async with anyio.create_task_group() as group:
            group.start_soon(cloud.call, "aws s3 ls")
            with anyio.fail_after(30):
                while not (cloud.pids.exists() and cloud.pids.read_text()):
                    await anyio.sleep(0.02)
            group.cancel_scope.cancel()

    anyio.run(give_up)
    assert_all_ended(cloud.pids)
