"""Gets what a benchmark needs, or says why it cannot be had."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from tests import postgres
from tests.harness import PROJECT

HERE = Path(__file__).parent
CHECKOV = "checkov==3.4.5"
MOTO = "moto[server]~=5.2"
OPENTOFU = ("opentofu=1.11", "terraform-provider-aws=6.46")
INSTALL_SECONDS = 1800


class UnavailableError(Exception):
    pass


def pinned_commits():
    """Of each public repository, the commit that its labels were written for."""
    asked = yaml.safe_load((HERE / "questions/tuning.yaml").read_text())
    edited = yaml.safe_load((HERE / "edit_requests.yaml").read_text()).values()
    planted = [yaml.safe_load(path.read_text()) for path in HERE.glob("plants/*.yaml")]
    return {repo: each["commit"] for repo, each in asked.items()} | {
        each["source"].removeprefix("github.com/"): each["commit"] for each in (*edited, *planted)
    }


class Needs:
    def __init__(self, scratch, cache=PROJECT / ".cache"):
        self._clones, self._cache, self._failures = scratch / "clones", cache, {}

    def clones(self, *repos):
        """A folder with each of them under its name."""
        for repo in repos:
            self.clone(repo)
        return self._clones

    def history(self, repo):
        """For a repository of which only past commits are read. Its folder is named `OWNER+NAME`."""
        return self._kept_clone(repo, repo.replace("/", "+"))

    def clone(self, repo):
        """At its pinned commit. It borrows the objects of a kept clone, whose own HEAD is left alone."""
        name, commit = repo.partition("/")[2], pinned_commits()[repo]
        if not (clone := self._clones / name).exists():
            kept = self._kept_clone(repo, name)
            self._run(
                f"{kept} lacks the commit {commit[:7]}", "git", "-C", kept, "cat-file", "-e", f"{commit}^{{tree}}"
            )
            self._run(f"cannot read {kept}", "git", "clone", "--quiet", "--shared", "--no-checkout", kept, clone)
            self._run(f"cannot read {kept}", "git", "-C", clone, "update-ref", "--no-deref", "HEAD", commit)
        return clone

    def checkov(self):
        return self._python_program("checkov", CHECKOV, "CHECKOV")

    def moto(self):
        return self._python_program("moto_server", MOTO, "MOTO_SERVER")

    def tofu(self):
        """In a conda environment with the AWS provider, which takes 1.3 GB."""
        if given := os.environ.get("TOFU"):
            return Path(self.program(given)).absolute()
        if not (program := self._cache / "opentofu/bin/tofu").exists():
            print(f"Installing OpenTofu in {program.parents[1]}", file=sys.stderr, flush=True)
            create = (self.program("micromamba"), "create", "-q", "-y", "-p", program.parents[1], "-c", "conda-forge")
            self._run("cannot install OpenTofu; set TOFU to its program", *create, *OPENTOFU)
        return program

    def _python_program(self, name, requirement, variable):
        """In an environment of its own, since its pins conflict with ours."""
        if given := os.environ.get(variable):
            return Path(self.program(given)).absolute()
        environment = self._cache / re.sub(r"(\[.*\])?[=~]=", "-", requirement)
        if not (environment / "installed").exists():
            print(f"Installing {requirement} in {environment}", file=sys.stderr, flush=True)
            failure = f"cannot install {requirement}; set {variable} to its program"
            self._run(failure, sys.executable, "-m", "venv", environment)
            self._run(failure, environment / "bin/pip", "install", "--quiet", requirement)
            (environment / "installed").touch()
        return environment / "bin" / name

    def program(self, name):
        if not (found := shutil.which(name)):
            raise UnavailableError(f"the program {name} is missing")
        return found

    def postgres(self):
        try:
            postgres.programs()
        except AssertionError as missing:
            raise UnavailableError("it needs PostgreSQL: apt-get install postgresql") from missing

    def _kept_clone(self, repo, name):
        if given := os.environ.get("CLONES"):
            if not (kept := Path(given, name).expanduser().absolute()).is_dir():
                raise UnavailableError(f"CLONES has no clone of {repo} at {kept}")
            return kept
        if not (kept := self._cache / "clones" / name).exists():
            print(f"Cloning {repo} into {kept}", file=sys.stderr, flush=True)
            # Under another name until it is whole.
            partial = kept.with_name(f"{name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            failure = f"cannot clone {repo}; set CLONES to a folder that holds it"
            self._run(failure, "git", "clone", "--quiet", "--bare", f"https://github.com/{repo}.git", partial)
            partial.rename(kept)
        return kept

    def _run(self, failure, *command):
        """What failed for one benchmark is not tried again for the next."""
        if failure not in self._failures:
            try:
                environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
                done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=INSTALL_SECONDS)
            except (OSError, subprocess.TimeoutExpired) as error:
                self._failures[failure] = str(error)
            else:
                if not done.returncode:
                    return
                self._failures[failure] = done.stderr.strip().rpartition("\n")[2]
        raise UnavailableError(f"{failure} ({self._failures[failure]})")
