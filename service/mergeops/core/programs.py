"""The programs that mergeops starts, and how to get each."""

import shutil

from mergeops.core.errors import UnreachableError

ESSENTIAL = ("git", "helm", "kustomize")
"""The others are started only by guarded commands, or as scanners."""

PROGRAMS: dict[str, str] = {
    "git": "Get it from https://git-scm.com/downloads, or with `apt install git` or `brew install git`.",
    "helm": "Get version 3.13 or later from https://helm.sh/docs/intro/install/, or with `brew install helm`.",
    "kustomize": "Get it from https://github.com/kubernetes-sigs/kustomize/releases, or with `brew install kustomize`.",
    "helmfile": "Get version 1.3 or later from https://github.com/helmfile/helmfile, or with `brew install helmfile`.",
    "kubectl": "Get it from https://kubernetes.io/docs/tasks/tools/, or with `brew install kubectl`.",
    "aws": "Get it from https://aws.amazon.com/cli/, or with `brew install awscli`.",
    "az": "Get it from https://learn.microsoft.com/cli/azure/install-azure-cli, or with `brew install azure-cli`.",
    "gcloud": "Get it from https://cloud.google.com/sdk, or with `snap install google-cloud-cli --classic`.",
    "checkov": "Get it with `pipx install checkov`, or give its path as the scanner's `program`.",
    "jq": "Get it from https://jqlang.org/download/, or with `apt install jq` or `brew install jq`.",
    "grep": "Get it with `apt install grep`.",
    "column": "Get it with `apt install bsdextrautils`.",
    **dict.fromkeys(
        ("cut", "head", "nl", "sort", "tac", "tail", "tr", "uniq", "wc"),
        "Get it with `apt install coreutils` or `brew install coreutils`.",
    ),
}


class MissingProgramError(UnreachableError):
    pass


def find_program(name: str, path: str | None = None) -> str:
    """Where it is on `path`, which is the PATH by default."""
    if program := shutil.which(name, path=path):
        return program
    advice = PROGRAMS.get(name, "Install it where mergeops runs.")
    raise MissingProgramError(f"{name} is not installed, or not on the PATH. {advice}")
