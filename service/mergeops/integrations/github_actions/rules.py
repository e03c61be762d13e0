"""Finds GitHub Actions workflows that let an outsider run code with the repository's token and secrets."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource, leaves
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules import secrets

# These run with secrets and a token that can write, even when a fork sets them off.
PRIVILEGED_TRIGGERS = {"pull_request_target", "workflow_run", "issue_comment"}
PULL_REQUEST_HEAD = re.compile(
    r"pull_request\.(?:head\.(?:sha|ref|repo)|merge_commit_sha)|github\.head_ref"
    r"|workflow_run\.head_(?:sha|branch|commit|repository)|\bpull/.{1,100}/(?:head|merge)"
)
CHECKOUT_COMMAND = re.compile(r"\bgit (?:checkout|switch|pull|merge|reset)\b")
# A condition that keeps forks out, or that waits for a maintainer.
TRUST_CHECK = re.compile(r"head(?:\.repo|_repository)\.(?:full_name|fork)|label|author_association|event ?== ?'push'")
# An atomic group, as Python before 3.11.5 gets a possessive one wrong.
EXPRESSION = re.compile(r"\$\{\{((?>(?:(?!\}\}|\$\{\{).)*))\}\}", re.DOTALL)
OUTSIDER_TEXT = re.compile(
    r"github\.(?:head_ref|event\.(?:"
    r"(?:issue|pull_request|discussion|comment|review|review_comment)\.(?:title|body)"
    r"|pull_request\.head\.(?:ref|label|repo\.(?:default_branch|description|homepage))"
    r"|(?:workflow_run\.)?(?:head_commit|commits[^ ]{1,8}?)\.(?:message|(?:author|committer)\.(?:name|email))"
    r"|workflow_run\.(?:head_branch|display_title|pull_requests[^ ]{1,8}?\.head\.ref)|pages[^ ]{1,8}?\.page_name"
    r"))\b|(?<=toJSON\()github(?:\.event(?:\.(?:issue|pull_request|comment))?)?(?=\))",
    re.IGNORECASE,
)
# What these give is true or false, whatever the text was.
TEST = re.compile(
    r"(?:contains|startsWith|endsWith)\([^()]{0,500}\)"
    r"|(?<![\w.])[\w.]++ *+[=!]=|[=!]= *+[\w.]++",
    re.IGNORECASE,
)
ALL_SECRETS = re.compile(r"toJSON\( *secrets *\)", re.IGNORECASE)
PIPED_DOWNLOAD = re.compile(
    r"\b(?:curl|wget)\b[^|\n]{0,500}\| *(?:sudo(?: -\w+)* )?(?:ba|z)?sh\b"
    r"|\b(?:ba|z)?sh (?:-c [\"']?\$|<)\( *(?:curl|wget)\b"
)
COMMIT = re.compile(r"[0-9a-f]{40}|sha256:[0-9a-f]{64}")
TAG = re.compile(r"v?\d[\w.+-]*")
FIRST_PARTY = ("./", "actions/", "github/")


def untrusted_checkout(workflow: Resource) -> Iterator[Violation]:
    triggers = sorted(_triggers(workflow) & PRIVILEGED_TRIGGERS)
    # An action runs on the triggers of whichever workflow uses it.
    if not triggers and workflow.kind != "Action":
        return
    for job, step in _steps(workflow):
        if cause := _head_checkout(step):
            is_gated = job.at("environment") or TRUST_CHECK.search(job.at("if").text + step.at("if").text)
            severity: Severity = "medium" if is_gated or not triggers else "critical"
            where = f" on `{triggers[0]}`, where" if triggers else ". In a workflow on `pull_request_target`,"
            message = f"{_named(job)} checks out a PR's code{where} that code can take the secrets."
            yield Violation("workflows/untrusted-checkout", severity, cause.path, message, job.key)


def _head_checkout(step: Node) -> Node | None:
    if step.at("uses").text.startswith("actions/checkout@"):
        inputs = (step.at("with", key) for key in ("ref", "repository"))
        return next((given for given in inputs if PULL_REQUEST_HEAD.search(given.text)), None)
    run = step.at("run")
    takes_head = CHECKOUT_COMMAND.search(run.text) and PULL_REQUEST_HEAD.search(run.text)
    return run if takes_head or "gh pr checkout" in run.text else None


def script_injection(workflow: Resource) -> Iterator[Violation]:
    for job, step in _steps(workflow):
        is_script = step.at("uses").text.startswith("actions/github-script@")
        script = step.at("with", "script") if is_script else step.at("run")
        # `${{ env.X }}` pastes the text in just as well; only the shell's own `$X` is safe.
        variables = {
            f"env.{entry.key}": entry.text for scope in (body(workflow), job, step) for entry in scope.at("env")
        }
        expressions = [expression.strip() for expression in EXPRESSION.findall(script.text)]
        expanded = (TEST.sub("", variables.get(expression, expression)) for expression in expressions)
        for context in dict.fromkeys(found for text in expanded for found in OUTSIDER_TEXT.findall(text)):
            message = f"{_named(job)} pastes `{context}` into a script, so whoever writes that text can run commands."
            yield Violation("workflows/script-injection", "high", script.path, message, f"{job.key}:{context}")


def write_all(workflow: Resource) -> Iterator[Violation]:
    for scope in (body(workflow), *body(workflow).at("jobs")):
        if (permissions := scope.at("permissions")).text == "write-all":
            message = "The token may write everything, so any step can push code and publish releases."
            yield Violation("workflows/write-all", "high", permissions.path, message, scope.key)


def unpinned_actions(workflow: Resource) -> Iterator[Violation]:
    for user in (*body(workflow).at("jobs"), *(step for _, step in _steps(workflow))):
        uses = user.at("uses")
        action, _, ref = uses.text.partition("@")
        if action.startswith("docker://") and not ref:
            image, _, ref = action.removeprefix("docker://").partition(":")
            action = f"docker://{image}"
        if action and not action.startswith(FIRST_PARTY) and not COMMIT.fullmatch(ref):
            severity: Severity = "low" if TAG.fullmatch(ref) else "medium"
            message = f"`{action}` is not pinned to a commit or digest, so its owner can change what runs here."
            yield Violation("workflows/unpinned-action", severity, uses.path, message, action)


def dumped_secrets(workflow: Resource) -> Iterator[Violation]:
    for path, value in leaves(workflow.body):
        if any(ALL_SECRETS.search(expression) for expression in EXPRESSION.findall(Node(value).text)):
            message = "`toJSON(secrets)` hands every secret of the repository and the organisation to the runner."
            yield Violation("workflows/all-secrets", "high", path, message, ".".join(map(str, path[:2])))


def self_hosted_runners(workflow: Resource) -> Iterator[Violation]:
    for job in body(workflow).at("jobs") if _triggers(workflow) & {"pull_request", "pull_request_target"} else ():
        runner = job.at("runs-on")
        for label in (runner, *runner, *(label for group in runner for label in group)):
            if label.text == "self-hosted":
                message = (
                    f"Job `{job.key}` runs pull requests on a self-hosted runner, so their authors can run code on it."
                )
                severity: Severity = "medium" if TRUST_CHECK.search(job.at("if").text) else "high"
                yield Violation("workflows/self-hosted-runner", severity, label.path, message, job.key)


def piped_downloads(workflow: Resource) -> Iterator[Violation]:
    for job, step in _steps(workflow):
        if PIPED_DOWNLOAD.search(step.at("run").text.replace("\\\n", " ")):
            message = f"{_named(job)} runs a download unchecked, so whoever controls that server runs code here."
            yield Violation("workflows/curl-to-shell", "medium", step.at("run").path, message, job.key)


def clear_text(workflow: Resource) -> Iterator[Violation]:
    for found in secrets.clear_text(workflow):
        # A service container lives for one job, and its password guards nothing.
        is_throwaway = found.field[2:3] == ("services",) and found.field[4:5] == ("env",)
        if found.severity == "critical" or not is_throwaway:
            yield found


def _triggers(workflow: Resource) -> set[str]:
    on = body(workflow).at("on")
    return {event.key for event in on} if isinstance(on.value, dict) else {on.text, *on.texts}


def _steps(workflow: Resource) -> Iterator[tuple[Node, Node]]:
    """Each with its job. A composite action's `runs` counts as one."""
    jobs = (*body(workflow).at("jobs"), body(workflow).at("runs"))
    return ((job, step) for job in jobs for step in job.at("steps"))


def _named(job: Node) -> str:
    return "The action" if job.path == ("runs",) else f"Job `{job.key}`"


RULES = RuleSet(
    "workflow",
    {
        "workflows/untrusted-checkout": "A privileged workflow checks out a pull request's code.",
        "workflows/script-injection": "Text that an outsider controls is pasted into a script.",
        "workflows/write-all": "A workflow's token may write everything.",
        "workflows/unpinned-action": "A third-party action is used by branch or tag.",
        "workflows/all-secrets": "All secrets are handed over at once.",
        "workflows/self-hosted-runner": "Pull requests run on a self-hosted runner.",
        "workflows/curl-to-shell": "A download is piped to a shell.",
        **secrets.RULES.ids,
    },
    state=[
        untrusted_checkout,
        script_injection,
        write_all,
        unpinned_actions,
        dumped_secrets,
        self_hosted_runners,
        piped_downloads,
        clear_text,
    ],
)
