"""Checks that the programs which mergeops starts are there, and run."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from functools import partial

from mergeops.apps.render import sandbox
from mergeops.core.errors import MergeopsError
from mergeops.core.extension_settings import CommandSettings, ScannerSettings
from mergeops.core.programs import ESSENTIAL, PROGRAMS, MissingProgramError, find_program
from mergeops.flows.doctor.diagnostics import Diagnostic, DiagnosticResult, failed, ok, warning
from mergeops.review.scanners import scanner_named
from mergeops.tools.guard.filters import FILTERS

TIMEOUT_SECONDS = 30
VERSION_ARGUMENTS = {"helm": ("version", "--short"), "kustomize": ("version",), "kubectl": ("version", "--client")}
# An older git ignores the environment's config, which carries the token.
OLDEST = {"git": (2, 31), "helm": (3, 13), "helmfile": (1, 3)}
TRY_TO_READ = "import sys\ntry: open(sys.argv[1])\nexcept PermissionError: print('refused')"
VERSION = re.compile(r"(\d+)\.(\d+)(?:\.\d+)?")


def checks(commands: Mapping[str, CommandSettings]) -> Iterator[Diagnostic]:
    for name in ESSENTIAL:
        yield Diagnostic(name, partial(_check_program, name))
    yield Diagnostic("helmfile", _check_helmfile)
    for name in sorted({name for each in commands.values() for name in each.programs}):
        yield Diagnostic(name, partial(_check_guarded, name))
    if commands:
        yield Diagnostic("filters", _check_filters)


def check_confinement() -> Iterator[DiagnosticResult]:
    """Has a confined program try to read a file that is not among its inputs."""
    consequence = "Until then, Helmfile, Jsonnet and scanners do not run, and helm and kustomize run unconfined."
    with tempfile.NamedTemporaryFile(prefix="mergeops-") as outside:
        command = [sys.executable, "-I", "-S", "-c", TRY_TO_READ, outside.name]
        try:
            is_confined = sandbox.run(command, {}, needs_confinement=True, is_lasting=False).strip() == "refused"
        except MergeopsError as error:
            yield warning("confinement", str(error), f"Correct that, or move to another machine. {consequence}")
            return
    if is_confined:
        yield ok("confinement", "Landlock and seccomp keep renderers to their inputs, with no network")
    else:
        yield failed("confinement", "A confined program could read another file.", "Please report this as a bug.")


def check_scanner(name: str, settings: ScannerSettings) -> Iterator[DiagnosticResult]:
    try:
        yield ok(f"scanner {name}", scanner_named(name, settings).probe())
    except MergeopsError as error:
        fix = "Install it or correct its settings. Until then, reviews list what it would scan as not reviewed."
        yield failed(f"scanner {name}", str(error), fix)


def _check_program(name: str) -> Iterator[DiagnosticResult]:
    try:
        command = [find_program(name), *VERSION_ARGUMENTS.get(name, ["--version"])]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS)
    except MissingProgramError:
        yield failed(name, "It is not installed, or not on the PATH.", PROGRAMS[name])
        return
    except (OSError, subprocess.TimeoutExpired) as error:
        yield failed(name, f"It does not run: {error}", PROGRAMS[name])
        return
    said = " ".join((done.stdout + done.stderr).decode(errors="replace").split())
    version = VERSION.search(said)
    if done.returncode:
        yield failed(name, f"{command[0]} exits with {done.returncode}: {said[:200]}", PROGRAMS[name])
    elif not version:
        yield warning(name, f"{command[0]} does not say its version: {said[:200]}", PROGRAMS[name])
    elif (int(version[1]), int(version[2])) < (oldest := OLDEST.get(name, (0, 0))):
        yield failed(name, f"{command[0]} is {version[0]}, older than {oldest[0]}.{oldest[1]}.", PROGRAMS[name])
    else:
        yield ok(name, f"{version[0]}, at {command[0]}")


def _check_helmfile() -> Iterator[DiagnosticResult]:
    for each in _check_program("helmfile"):
        fix = f"{each.fix} Only repositories with a helmfile need it."
        yield warning("helmfile", each.detail, fix) if each.status == "failed" else each


def _check_guarded(name: str) -> Iterator[DiagnosticResult]:
    """All are allowed by default, and few teams use every cloud."""
    for each in _check_program(name):
        fix = f"{each.fix} Or leave it out of the guarded commands' `programs`."
        yield warning(name, each.detail, fix) if each.status == "failed" else each


def _check_filters() -> Iterator[DiagnosticResult]:
    for name in FILTERS:
        try:
            find_program(name)
        except MissingProgramError:
            yield warning(name, "It is not on the PATH, so no guarded command can be piped to it.", PROGRAMS[name])
