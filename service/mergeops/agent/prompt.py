"""What the model is told before it starts."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mergeops.contracts.extensions import Operator, Skill
from mergeops.contracts.output import Output
from mergeops.contracts.tool import describe_call
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import Answer, CommitRead
from mergeops.kube.live import Live
from mergeops.repo import history
from mergeops.repo.playbooks import Playbook
from mergeops.repo.search.findings import Findings
from mergeops.repo.snapshot import Snapshot, is_within
from mergeops.store.conversations import Exchange, Question, Turn
from mergeops.tools.files import show_findings
from mergeops.tools.investigations import show_investigation

if TYPE_CHECKING:
    from mergeops.investigate.result import Investigation

MAX_EARLIER_EXCHANGES = 6
MAX_POST_CHARS = 3000
MAX_PULL_PATHS = 50
BESIDE_BRIEFING = (
    "Code has investigated this, and its briefing is posted with your answer. Do not repeat it. Say what it means, "
    "and add only what you can cite. You cannot raise its confidence, and must offer no fix if it is unconfirmed."
)
# The blocks of the first message that code worked out, and that an answer may rest on as on a tool's result.
COMPUTED_BLOCKS = ("sources", "computed results", "the investigation")
OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:data|request)\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Post:
    """Something that a person wrote in the thread before the request."""

    origin: str
    text: str


def system_prompt(
    workspace: Workspace, operator: Operator | None, others: Sequence[Operator], unavailable: Sequence[str]
) -> list[dict[str, Any]]:
    """The same for every question in a repository, so it is cached together with the tools."""
    # A question with no model does not pay for importing the ops.
    from mergeops.tools.servers import can_read

    sections = [_written("system_prompt.md"), _index("Playbooks", workspace.playbooks.by_name.values())]
    if others:
        sections += [_index("Operators", others), _written("handoff_prompt.md")]
    if blind := [each.name for each in others if not can_read(each, workspace)]:
        sections += [f"These can read nothing here, so hand them only changes, and no questions: {', '.join(blind)}."]
    if operator:
        sections += [f"## You are the {operator.name}", _written("operator_prompt.md"), operator.instructions]
        sections += [operator.memory and f"## Your memory\n\n{workspace.main.redactor.text(operator.memory)}"]
        sections += [_index("Your skills", operator.skills.values()), *unavailable]
    return [{"type": "text", "text": "\n\n".join(filter(None, sections)), "cache_control": {"type": "ephemeral"}}]


def opening_turn(
    question: Question,
    workspace: Workspace,
    earlier: Sequence[Exchange],
    posts: Sequence[Post],
    findings: Findings,
    computed: Answer,
    investigation: "Investigation | None" = None,
) -> Turn:
    """Earlier questions come as a recap: their tool results may be from an older commit, and are costly."""
    thread, recap, worked, found, looked = (Output(workspace.main.redactor) for _ in range(5))
    for post in posts:
        thread.say(f"{post.origin}:\n{post.text[:MAX_POST_CHARS]}\n", post.origin)
    for each in earlier[-MAX_EARLIER_EXCHANGES:]:
        answer = each.answer.answer[:MAX_POST_CHARS] if each.answer else "(none)"
        recap.say(f"{each.question.asker} asked: {each.question.text[:800]}\nYou answered: {answer}\n")
    _show_computed(computed, workspace.main, worked)
    show_findings(findings, workspace.main, found)
    _mention_undeployed(question, findings, workspace, found)
    if investigation:
        show_investigation(investigation, looked)
    sections = [
        data_block("sources", _sources(workspace)),
        data_block("the thread so far", thread.text) if posts else "",
        data_block("earlier questions in this thread", recap.text) if earlier else "",
        data_block("computed results", worked.text) if computed.answer else "",
        data_block("search hits", found.text),
        f"{data_block('the investigation', looked.text)}\n\n{BESIDE_BRIEFING}" if investigation else "",
        f'<request from="{question.asker}">\n{inert(question.text)}\n</request>',
    ]
    return Turn(
        role="user",
        content=[{"type": "text", "text": "\n\n".join(filter(None, sections))}],
        reads=[*worked.reads, *found.reads, *looked.reads],
        evidence=looked.recorded,
        lookups=[*computed.searched, describe_call("search", question.query)],
        flagged=[*thread.flagged, *worked.flagged, *found.flagged, *looked.flagged],
    )


def _show_computed(computed: Answer, snapshot: Snapshot, output: Output) -> None:
    """With the lines and commits that it rests on, so that the model may cite them."""
    if not output.say("\n".join([*computed.searched, computed.answer, *computed.notes]), "the computed results"):
        return
    for each in computed.citations:
        output.say(f"== {each.path}")
        output.file_lines(snapshot, each.path, [each.start_line])
    output.reads += [CommitRead(source=each.source, commit=each.commit) for each in computed.commits]


def _mention_undeployed(question: Question, findings: Findings, workspace: Workspace, output: Output) -> None:
    """A file that declares an app speaks for its folder, if the question names that."""
    for orphan in workspace.feeds.undeployed if workspace.feeds else ():
        folder = posixpath.dirname(orphan.path)
        within = folder if posixpath.basename(folder) in re.findall(r"[\w-]+", question.query.lower()) else orphan.path
        if any(is_within(each.path, within) for each in findings.passages):
            output.say(f"{orphan.path} seems not to be deployed. {orphan.reason}")


def inert(text: str) -> str:
    """Keeps data from closing its own block or posing as a request."""
    return OUR_TAGS.sub("&lt;", text)


def data_block(about: str, text: str) -> str:
    return f'<data about="{about}">\n{inert(text)}\n</data>'


def _written(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8").strip()


def _index(title: str, entries: Iterable[Playbook | Operator | Skill]) -> str:
    listed = "\n".join(f"- {each.name}: {each.description}" for each in entries)
    return listed and f"## {title}\n\n{listed}"


def _clusters(live: Live) -> str:
    if not live.clusters:
        return "No cluster can be read."
    default = f" Unless the request names another, it means {live.default}." if live.default else ""
    binding = live.binding
    namespaces = [*binding.namespaces, *binding.read_only_namespaces] if binding else ["*"]
    scope = "" if "*" in namespaces else f" Only these namespaces are in scope: {', '.join(namespaces) or 'none'}."
    return f"Clusters: {', '.join(live.clusters)}.{default}{scope}"


def _sources(workspace: Workspace) -> str:
    lines = [f"Today is {datetime.now(UTC):%Y-%m-%d}. This repository is at commit {workspace.main.commit[:7]}."]
    lines.append(_clusters(workspace.live))
    lines += [f"A linked repository is under the prefix `{each.source}:`." for each in workspace.linked]
    if pull := workspace.pull:
        paths = history.changed_paths(history.merge_base(workspace.main, pull), pull)
        lines.append(
            f"This thread is a pull request. Its version of each file is under the prefix `{pull.source}:`, and "
            f"`diff` shows its changes. It changes {len(paths)} files: {', '.join(paths[:MAX_PULL_PATHS])}"
        )
    return pull.redactor.text("\n".join(lines)) if pull else "\n".join(lines)
