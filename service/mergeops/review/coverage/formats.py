"""Kinds of infrastructure file that mergeops can recognise but not judge, so that it can say what each is."""

import re
from dataclasses import dataclass

MAX_SNIFFED_BYTES = 200_000
LIST_IT = "If something deploys it, list that under `apps` in the config."
READ_IT = "Read it yourself."


@dataclass(frozen=True)
class Unread:
    """Why a file was not reviewed."""

    reason: str
    deploys: bool = True


BY_NAME = {
    r"\.gotmpl$": Unread(f"It is a template for a tool that mergeops cannot run. {READ_IT}"),
    r"(^|/)(\.terraform\.lock\.hcl|\.(terraform|opentofu|terragrunt)-version)$": Unread(
        "It sets the versions that Terraform runs with, whose effect only a run could tell. Run a plan."
    ),
    r"(^|/)\.tflint\.hcl$": Unread("It configures a linter.", deploys=False),
    r"\.(hcl|tf\.json|tfbackend)$": Unread(f"This kind of HCL is not rendered or judged. {READ_IT}"),
    r"\.(tf|tofu|tfvars|tfvars\.json)$": Unread("No Terraform root that was found reads it. Run a plan."),
    r"\.(rego|sentinel|cedar)$": Unread(f"It is a policy, which is not evaluated. {READ_IT}"),
    r"(^|/)(Dockerfile|Containerfile)[^/]*$|\.[Dd]ockerfile$": Unread(
        "It builds an image, which is not judged. Nothing is deployed until something uses that image.", deploys=False
    ),
    r"(^|/)(action\.ya?ml|\.gitlab-ci\.yml|Jenkinsfile|azure-pipelines\.ya?ml|cloudbuild[^/]*\.ya?ml|\.drone\.yml)$"
    r"|^\.(circleci|buildkite|tekton|woodpecker|(forgejo|gitea)/workflows|github/actions)/": Unread(
        f"This kind of pipeline is not rendered or judged. {READ_IT}"
    ),
    r"^\.github/workflows/(?!.*\.md$)": Unread(f"A workflow may read it. {READ_IT}"),
    r"(^|/)(\.argocd-source[^/]*|\.sourceignore|\.gitmodules)$": Unread(
        f"It changes what a controller fetches or renders, and no app that was found reads it. {READ_IT}"
    ),
    r"(^|/)\.env(\.(?!example$|sample$|template$|dist$)[^/]+)?$": Unread(
        f"It sets variables for something that mergeops does not know. {READ_IT}"
    ),
}
BY_CONTENT = {
    rb"ENC\[AES256_GCM|^\$ANSIBLE_VAULT;": Unread("It is encrypted. Have someone with the key read the change."),
    rb"-----BEGIN [A-Z ]*PRIVATE KEY-----": Unread("It holds a private key. Take it out of git, and replace the key."),
    rb"AWSTemplateFormatVersion|\bType\"?: *\"?AWS::\w+::": Unread(
        "It is a CloudFormation template, which is not judged. Read its change set."
    ),
    rb"schema\.management\.azure\.com": Unread("It is an Azure template, which is not judged. Read its what-if."),
    rb"\bEffect\"?: *\"?(Allow|Deny)\b": Unread(f"It is a policy document that no Terraform here reads. {READ_IT}"),
    rb"^[- ] (hosts|become|gather_facts): ": Unread(f"It is an Ansible playbook, which is not run. {READ_IT}"),
}
NESTED_API_VERSION = re.compile(rb"""^[ \t-]*\{?["']?apiVersion["']?\s*:""", re.MULTILINE)
KIND = re.compile(rb"""["']?\bkind["']?\s*:""")
TEMPLATE = re.compile(r"\.(tpl|tmpl|template|j2|jinja2?|in|envsubst|erb)(\.ya?ml)?$")
SCRIPT = re.compile(r"\.(sh|bash|zsh|ps1|mk|just)$|(^|/)(Makefile|makefile|\.?[Jj]ustfile|Taskfile[^/]*|Tiltfile)$")
DEPLOYING_COMMAND = re.compile(
    rb"\b(kubectl|oc|helm|helmfile|kustomize|terraform|tofu|terragrunt|argocd|flux|pulumi|talosctl|eksctl"
    rb"|ansible-playbook|aws|gcloud|az) +[a-z$-]"
)


def format_by_name(path: str) -> Unread | None:
    return next((found for pattern, found in BY_NAME.items() if re.search(pattern, path)), None)


def format_by_content(path: str, content: bytes) -> Unread | None:
    start = content[:MAX_SNIFFED_BYTES]
    if SCRIPT.search(path) or start.startswith(b"#!"):
        script = Unread(f"It is a script that works on infrastructure, and is not run. {READ_IT}")
        return script if DEPLOYING_COMMAND.search(start) else None
    if found := next((each for pattern, each in BY_CONTENT.items() if re.search(pattern, start, re.MULTILINE)), None):
        return found
    if not (NESTED_API_VERSION.search(start) and KIND.search(start)) or path.endswith("catalog-info.yaml"):
        return None
    if TEMPLATE.search(path) or b"{{" in start:
        return Unread("It is a template of a manifest, and what fills it in is not known. Commit its output too.")
    return Unread(f"No app that was found reads it. {LIST_IT}")
