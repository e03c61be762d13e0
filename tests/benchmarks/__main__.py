"""Runs every benchmark beside its baseline, or those that are named.

CLONES may name a folder with a clone of each public repository, and CHECKOV a checkov program. TOFU and MOTO_SERVER
name those programs. What is not named is fetched into .cache.

It exits 1 if a benchmark failed, and 3 if none could run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from tests.benchmarks.needs import Needs, UnavailableError
from tests.harness import PROJECT

ASKED = ("2i2c-org/infrastructure", "prometheus-community/helm-charts")
ASKED_EVERYDAY = (
    "alphagov/govuk-helm-charts",
    "cds-snc/notification-manifests",
    "cds-snc/notification-terraform",
    "ipni/storetheindex",
    "lsst-sqre/phalanx",
    "OCP-on-NERC/nerc-ocp-config",
    "vehagn/homelab",
    "xunholy/k8s-gitops",
)
CHANGED = (
    "vehagn/homelab",
    "xunholy/k8s-gitops",
    "prometheus-community/helm-charts",
    "ministryofjustice/cloud-platform-infrastructure",
)
PLANTED = (
    *CHANGED,
    "bjw-s-labs/home-ops",
    "cds-snc/notification-manifests",
    "cds-snc/notification-terraform",
    "lsst-sqre/phalanx",
    "redhat-appstudio/infra-deployments",
    "alphagov/govuk-helm-charts",
    "alphagov/govuk-infrastructure",
    "hmcts/sds-flux-config",
    "ipni/storetheindex",
    "OCP-on-NERC/nerc-ocp-config",
)
WITH_MANIFESTS = (
    "vehagn/homelab",
    "xunholy/k8s-gitops",
    "redhat-appstudio/infra-deployments",
    "ipni/storetheindex",
    "OCP-on-NERC/nerc-ocp-config",
)
WITH_ONE_LINE_CHANGES = (
    "vehagn/homelab",
    "OCP-on-NERC/nerc-ocp-config",
    "ipni/storetheindex",
    "lsst-sqre/phalanx",
    "redhat-appstudio/infra-deployments",
    "alphagov/govuk-helm-charts",
)
GENERATED = ("--generated=200", "--generated=2000")
# A repository, a chart that it bumps, the address of that chart's repository, and where the chart's source is.
BUMPED = (
    (
        "vehagn/homelab",
        "cloudnative-pg",
        "https://cloudnative-pg.github.io/charts",
        "cloudnative-pg/charts",
        "charts/cloudnative-pg",
    ),
    ("vehagn/homelab", "valkey", "https://valkey.io/valkey-helm", "valkey-io/valkey-helm", "valkey"),
    ("xunholy/k8s-gitops", "ollama", "https://helm.otwld.com", "otwld/ollama-helm", "."),
    ("xunholy/k8s-gitops", "vpa", "https://charts.fairwinds.com/stable", "FairwindsOps/charts", "stable/vpa"),
)
WITH_MISTAKES = (
    "vehagn/homelab",
    "xunholy/k8s-gitops",
    "lsst-sqre/phalanx",
    "redhat-appstudio/infra-deployments",
    "alphagov/govuk-helm-charts",
    "alphagov/govuk-infrastructure",
    "ipni/storetheindex",
    "OCP-on-NERC/nerc-ocp-config",
)
WITH_CLAIMS = (*WITH_MISTAKES, "cds-snc/notification-manifests", "cds-snc/notification-terraform")
RENDERERS = ("helm", "kustomize")
# checkov would otherwise ask its registry for a newer version, on the clock.
ENVIRONMENT = {"CKV_SKIP_PACKAGE_UPDATE_CHECK": "true", "MERGEOPS_FETCH": "false"}


def module(arguments=lambda needs: [], programs=(), postgres=False):
    def run(name, needs, scratch):
        for program in programs:
            needs.program(program)
        if postgres:
            needs.postgres()
        return _succeeds(sys.executable, "-m", f"tests.benchmarks.{name}", *arguments(needs))

    return run


def in_lab(name, needs, scratch):
    """The lab's script installs, starts and stops it. Where it cannot, pytest skips, and that is no success."""
    report = scratch / f"{name}.xml"
    if not _succeeds("tests/lab/run.sh", "-q", "-s", f"--junitxml={report}", f"tests/lab/benchmark_{name}.py"):
        return False
    for skipped in ElementTree.parse(report).iter("skipped"):
        raise UnavailableError(skipped.get("message"))
    return True


def in_lab_with_clones(name, needs, scratch):
    """The lab has no route out, so they are fetched beforehand."""
    needs.clones(*WITH_MANIFESTS)
    return in_lab(name, needs, scratch)


def bumped_charts(needs):
    for repo, chart, address, source, folder in BUMPED:
        yield from ("--bumps", needs.clone(repo), chart, address, needs.history(source), folder)


BENCHMARKS = {
    "answer_quality": module(lambda needs: [needs.clones(*ASKED_EVERYDAY)], RENDERERS),
    "search_quality": module(lambda needs: [needs.clones(*ASKED)]),
    "checked_claims": module(lambda needs: [needs.clones(*WITH_CLAIMS)]),
    "played_model": module(lambda needs: [needs.clones(*WITH_CLAIMS)], RENDERERS),
    "ask_speed": module(lambda needs: [needs.clones(*ASKED)]),
    "warm_speed": module(lambda needs: [needs.clones(*ASKED_EVERYDAY)], RENDERERS),
    "webhook_latency": module(lambda needs: [needs.clone(ASKED[0])]),
    "review_replay": module(lambda needs: list(map(needs.clone, PLANTED)), RENDERERS),
    "real_mistakes": module(lambda needs: list(map(needs.clone, PLANTED)), RENDERERS),
    "planted_changes": module(lambda needs: list(map(needs.clone, PLANTED)), RENDERERS),
    "planted_mistakes": module(lambda needs: list(map(needs.clone, WITH_MISTAKES)), RENDERERS),
    "fixed_commands": module(lambda needs: list(map(needs.clone, PLANTED)), RENDERERS),
    "chart_bumps": module(bumped_charts, RENDERERS),
    "terragrunt_agreement": module(programs=("terragrunt", "terraform")),
    "review_speed": module(lambda needs: [needs.checkov()], RENDERERS),
    "one_line_changes": module(lambda needs: [*GENERATED, *map(needs.clone, WITH_ONE_LINE_CHANGES)], RENDERERS),
    "wide_change": module(programs=RENDERERS),
    "terraform_plan": module(lambda needs: [needs.tofu(), needs.moto()]),
    "edit_requests": module(lambda needs: [needs.clones(*CHANGED)], RENDERERS),
    "plan_speed": module(lambda needs: list(map(needs.clone, WITH_ONE_LINE_CHANGES)), RENDERERS),
    "operator_start": module(),
    "pod_listing": module(),
    "chart_index": module(),
    "throughput": module(postgres=True),
    "waiting_receipts": module(),
    "fault_run": module(postgres=True),
    "sync": in_lab,
    "drift": in_lab,
    "investigation": in_lab,
    "briefing": in_lab,
    "verification": in_lab,
    "validity": in_lab_with_clones,
}


def _succeeds(*command):
    """With none of the developer's own keys, settings or clusters."""
    own = [name for name in os.environ if name.startswith(("MERGEOPS_", "ANTHROPIC_")) and "LAB" not in name]
    environment = {name: value for name, value in os.environ.items() if name not in own}
    return not subprocess.run(
        command, cwd=PROJECT, env=environment | ENVIRONMENT | {"KUBECONFIG": os.devnull}
    ).returncode


def main(arguments):
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args(arguments).names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    ran, failed, skipped = [], [], {}
    with tempfile.TemporaryDirectory() as scratch:
        needs = Needs(Path(scratch))
        for name in names:
            print(f"\n## {name}\n", flush=True)
            try:
                (ran if BENCHMARKS[name](name, needs, Path(scratch)) else failed).append(name)
            except UnavailableError as reason:
                skipped[name] = reason
                print("Skipped.")
    print(f"\n{len(ran)} ran, {len(failed)} failed, {len(skipped)} skipped.")
    for name in failed:
        print(f"FAILED {name}")
    for name, reason in skipped.items():
        print(f"skipped {name}: {reason}")
    return 1 if failed else 0 if ran else 3


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
