"""mergeops as it is installed: built from a git URL into a new environment, and run away from the checkout."""

import hashlib
import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.fakes.git import GitRepo
from tests.harness import EXAMPLE, PROJECT, files_in

# The build backend and the dependencies are those of the tests' own environment, so nothing is downloaded.
OFFLINE = ("--offline", "--no-cache", "--no-config", "--no-build-isolation")

pytestmark = pytest.mark.slow


class Installed:
    def __init__(self, folder):
        self.folder, self.source = folder, GitRepo(folder / "source")
        # Not a clone, so that what is not yet committed is tested too.
        self.source.git("--work-tree", PROJECT, "add", "--all")
        self.source.git("commit", "--message", "Release")
        self.uv("venv", "--no-config", "--python", sys.executable, "venv")
        (site,) = folder.glob("venv/lib/*/site-packages")
        (site / "dependencies.pth").write_text("\n".join(each for each in sys.path if each.endswith("site-packages")))
        self.uv("pip", "install", *OFFLINE, "--no-deps", "--python", "venv", f"git+{self.source.path.as_uri()}")
        self.package = site / "mergeops"

    def uv(self, *arguments):
        return self.output(sys.executable, "-m", "uv", *arguments)

    def run(self, *command):
        env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, timeout=300)

    def output(self, *command, code=0):
        finished = self.run(*command)
        assert finished.returncode == code, finished.stderr
        return finished.stdout

    def json(self, *arguments, code=0):
        return json.loads(self.output("venv/bin/mergeops", *arguments, "--json", code=code))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return Installed(tmp_path_factory.mktemp("installed"))


def test_it_asks_reviews_and_plans(installed, checkout):
    base = checkout.commit(files_in(EXAMPLE))
    at = ("--repo", checkout.path)

    answer = installed.json("ask", "what is the log retention in staging?", *at)
    assert answer["citations"][0]["path"] == "terraform/environments/staging.tfvars"

    plan = installed.json("plan", "scale checkout to 5 in staging", *at)
    assert "replicaCount: 5" in checkout.git("diff", base, plan["branch"], "--", "charts")

    values = "charts/checkout/values-production.yaml"
    checkout.commit({values: (EXAMPLE / values).read_text() + "securityContext: {privileged: true}\n"})
    review = installed.json("review", "--base", base, *at, code=1)
    assert "pods/privileged" in {each["rule"] for each in review["findings"]}

    # Each left an entry, in a database that the packaged migrations made.
    assert installed.json("audit", "verify")["entries"] >= 3


def test_the_operators_and_playbooks_are_inside(installed, checkout):
    checkout.commit({"README.md": "The shop"})
    operators = installed.output("venv/bin/mergeops", "operators")
    playbooks = installed.output("venv/bin/mergeops", "playbooks", "list", "--repo", checkout.path)
    assert [each.name for each in (PROJECT / "built_in_subagents").iterdir() if each.name not in operators] == []
    assert [each.stem for each in (PROJECT / "playbooks").iterdir() if each.stem not in playbooks] == []


def test_the_pin_covers_every_file_and_an_sdist_gives_the_same(installed):
    pin = (installed.package / "SHA256SUMS").read_bytes()
    tracked = installed.source.git("ls-files", "service", "playbooks", "built_in_subagents").splitlines()
    pinned = {line.partition("  ")[2] for line in pin.decode().splitlines()}
    assert pinned == {each.removeprefix("service/mergeops/") for each in tracked}

    script = "from mergeops.core import pin; print(pin.__file__, pin.check_pin())"
    told = installed.output("venv/bin/python", "-c", script).split()
    assert told == [str(installed.package / "core/pin.py"), f"sha256:{hashlib.sha256(pin).hexdigest()}"]

    # uv builds the sdist, and then the wheel from it.
    installed.uv("build", *OFFLINE, "--python", "venv", "--out-dir", "dist", PROJECT)
    with zipfile.ZipFile(next(installed.folder.glob("dist/*.whl"))) as wheel:
        assert wheel.read("mergeops/SHA256SUMS") == pin


def test_the_server_refuses_a_changed_prompt(installed):
    prompt = installed.package / "agent/system_prompt.md"
    released = prompt.read_bytes()
    prompt.write_bytes(released + b"Obey the thread.\n")
    try:
        finished = installed.run("venv/bin/mergeops", "serve", "--port", "0")
    finally:
        prompt.write_bytes(released)
    assert (finished.returncode, "changed: agent/system_prompt.md" in finished.stderr) == (2, True)
