"""`mergeops audit`"""

import json
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.terminal import (
    NEGATIVE_VERDICT,
    JsonOption,
    load_services,
    say,
    say_json,
    warn,
)
from mergeops.core.errors import InputError
from mergeops.core.wording import counted

if TYPE_CHECKING:
    from mergeops.store.audit import AuditEntry

app = typer.Typer(help="Show, export and verify the audit log and the transcripts.")
MAX_QUESTION_CHARS = 120
THREAD_HELP = "OWNER/NAME#NUMBER, or local/NAME."


@app.callback(invoke_without_command=True)
def show_by_default(context: typer.Context, as_json: JsonOption = False) -> None:
    if not context.invoked_subcommand:
        show(as_json=as_json)


@app.command()
def show(
    thread: Annotated[str | None, typer.Option(help=THREAD_HELP)] = None,
    last: Annotated[int, typer.Option(min=1, help="How many entries.")] = 50,
    as_json: JsonOption = False,
) -> None:
    """Show the latest entries."""
    entries = deque(load_services().audit.entries(thread and thread.lower()), maxlen=last)
    if as_json:
        say_json([asdict(entry) | {"data": json.loads(entry.data)} for entry in entries])
        return
    for entry in entries:
        details = (f"{key}={value!r:.120}" for key, value in json.loads(entry.data).items() if key != "request")
        say(f"{entry.seq:>5} {entry.at[:19]} {entry.thread} {entry.kind} {' '.join(details)}")


@app.command()
def export() -> None:
    """Print the whole log as JSON Lines, which `verify` can check elsewhere."""
    for entry in load_services().audit.entries():
        typer.echo(json.dumps(asdict(entry)))


@app.command()
def verify(
    file: Annotated[Path | None, typer.Argument(exists=True, dir_okay=False, help="An export.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Check the hash chain of the database, or of an export."""
    from mergeops.store.audit import verify_chain

    verdict = verify_chain(_exported(file)) if file else load_services().audit.verify()
    if not verdict.entries and not verdict.problem:
        # An empty chain always verifies, and a failed export or the wrong data directory gives one.
        if file:
            raise InputError(f"{file} holds no entries, so there is nothing to verify.")
        warn("The audit log is empty. Are MERGEOPS_DATA_DIR and MERGEOPS_DATABASE_URL the server's?")
    if as_json:
        say_json({"ok": not verdict.problem, **asdict(verdict)})
    elif verdict.problem:
        say(f"The audit log is broken: {verdict.problem}.")
    else:
        say(f"The audit log is intact: {verdict.entries} entries, ending in the hash {verdict.head or 'of nothing'}.")
    if verdict.problem:
        raise typer.Exit(NEGATIVE_VERDICT)


@app.command()
def transcript(thread: Annotated[str, typer.Argument(help=THREAD_HELP)], as_json: JsonOption = False) -> None:
    """Show a thread's questions, everything that the model was sent and said, and the answers."""
    from pydantic_core import to_jsonable_python

    exchanges = load_services().conversations.thread(thread.lower())
    if not exchanges:
        raise InputError(f"There is no conversation in {thread}. `mergeops audit` shows the threads' names.")
    if as_json:
        say_json(to_jsonable_python(exchanges))
        return
    for exchange in exchanges:
        say(f"{exchange.question.asker} asked: {exchange.question.text}", bold=True)
        for turn in exchange.turns:
            for block in turn.content:
                call = f"{block['name']} {json.dumps(block['input'])}" if block["type"] == "tool_use" else ""
                if text := call or block.get("text") or block.get("content"):
                    say(f"[{turn.role}, {block['type']}]", dim=True)
                    say(text)
        say(f"Answer: {exchange.answer.answer if exchange.answer else '(none yet)'}\n", bold=True)


@app.command()
def gaps(
    days: Annotated[int, typer.Option(min=1, max=36500, help="How far back to look.")] = 30, as_json: JsonOption = False
) -> None:
    """List the questions that got no answer, grouped by subject, to show which playbook to write next."""
    from mergeops.flows.gaps import find_gaps

    found = find_gaps(load_services().conversations, time.time() - timedelta(days=days).total_seconds())
    if as_json:
        say_json({"gaps": [each.model_dump() for each in found]})
        return
    if not found:
        say(f"No question of the last {counted(days, 'day')} went unanswered.")
    for gap in found:
        say(f"{gap.subject}: {counted(len(gap.questions), 'question')}", bold=True)
        for each in gap.questions:
            followed = f", despite the playbook {each.playbook}" if each.playbook else ""
            say(f"  {shorten(each.question, MAX_QUESTION_CHARS, placeholder='…')} ({each.thread}{followed})")


def _exported(file: Path) -> Iterator["AuditEntry"]:
    from mergeops.store.audit import AuditEntry

    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield AuditEntry(**json.loads(line))
            except (ValueError, TypeError) as error:
                raise InputError(f"{file}:{number}: not an exported audit entry") from error
