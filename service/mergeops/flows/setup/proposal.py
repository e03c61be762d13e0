"""A config for a repository, from its catalog. As proposed it changes no result: every suggestion is a comment."""

import math
import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import yaml
from pydantic import BaseModel

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import Target
from mergeops.apps.tree import Tree
from mergeops.core.environments import USUAL_NAMES, Environments
from mergeops.core.errors import InputError
from mergeops.core.settings import Settings
from mergeops.flows.setup.decisions import Decision, deployable, open_decisions
from mergeops.repo.config import CONFIG_PATHS, load_config
from mergeops.repo.snapshot import Snapshot

WIDTH = 116
# Enough to show the pattern, and to keep the file far below the config's limit.
MAX_SUGGESTIONS = 200
POLICY = """\
access:
  deny: []                # logins that may not ask
approval:
  min_permission: write   # the lowest role whose merge applies a plan
  # second_person: high   # from this risk up, someone who did not ask must approve or merge
review:
  fail_on: high           # the check fails at this severity or above
"""


class Proposal(BaseModel):
    summary: str
    decisions: list[Decision]
    text: str | None
    """None if the repository has a config already."""
    written_to: Path | None = None


def propose(snapshot: Snapshot, settings: Settings, *, write: bool = False) -> Proposal:
    catalog = Catalog(Tree(snapshot), load_config(snapshot), settings.chart_hosts)
    targets = deployable(catalog)
    decisions = [replace(each, text=snapshot.redactor.text(each.text)) for each in open_decisions(catalog)]
    summary = _summary(targets)
    if any(path in snapshot.files for path in CONFIG_PATHS):
        return Proposal(summary=summary, decisions=decisions, text=None)
    sections = (
        _comment(f"mergeops reads this file from the default branch. {summary}")
        + _comment("It is valid as it is. To take a suggestion, remove the single # before it, and before its key."),
        POLICY.splitlines(),
        _environments(targets, catalog.environments, decisions),
        _apps(decisions),
        *(_asking(each) for each in decisions if not each.apps and not each.environments),
    )
    text = "\n\n".join(filter(None, map("\n".join, sections))) + "\n"
    return Proposal(
        summary=summary, decisions=decisions, text=text, written_to=_write(snapshot, text) if write else None
    )


def _write(checkout: Snapshot, text: str) -> Path:
    """Into the work tree. It never overwrites, and may be repeated."""
    path, other_spelling = (checkout.directory / each for each in CONFIG_PATHS)
    try:
        if path.is_file() and path.read_bytes() == text.encode():
            return path
        if taken := next((each for each in (path, other_spelling) if os.path.lexists(each)), None):
            raise InputError(f"{taken} exists, and is never overwritten. Leave out --write.")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def _summary(targets: Sequence[Target]) -> str:
    deliveries = Counter("Terraform" if each.is_terraform else each.delivery for each in targets)
    counts = ", ".join(f"{count} {name}" for name, count in deliveries.most_common())
    return f"Apps found: {len({each.app for each in targets})}. Targets: {counts or 'none'}."


def _environments(targets: Sequence[Target], known: Environments, decisions: Sequence[Decision]) -> Iterator[str]:
    """Only the usual names are listed. Listing any other, even `prod-eu`, would stop it counting as production."""
    found = {known.classify(each.environment) for each in targets}
    yield "environments:"
    for name in [each for each in USUAL_NAMES if each in found] or ["production"]:
        yield f"  {name}:"
        yield "    aliases: []           # your other words for it"
        yield "    # cluster: NAME       # one of the server's, if the repository is bound to several"
    for decision in (each for each in decisions if each.environments):
        yield from _asking(decision, "  ")
        yield from _suggestions({name: {}} for name in decision.environments)


def _apps(decisions: Sequence[Decision]) -> Iterator[str]:
    if about_apps := [each for each in decisions if each.apps]:
        yield "# apps:"
    for decision in about_apps:
        yield from _asking(decision, "  ")
        yield from _suggestions([entry] for entry in decision.apps)


def _asking(decision: Decision, indent: str = "") -> list[str]:
    return _comment(f"DECIDE: {decision.text}", indent)


def _suggestions(values: Iterable[object]) -> list[str]:
    lines = [yaml.safe_dump(each, default_flow_style=None, sort_keys=False, width=math.inf) for each in values]
    rest = _comment(f"And {len(lines) - MAX_SUGGESTIONS} more like these.", "  ") if lines[MAX_SUGGESTIONS:] else []
    return [f"  # {line}" for each in lines[:MAX_SUGGESTIONS] for line in each.splitlines()] + rest


def _comment(text: str, indent: str = "") -> list[str]:
    """A name from the repository may hold a line break, which would end the comment."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    prefix = f"{indent}## "
    return textwrap.wrap(printable, WIDTH, initial_indent=prefix, subsequent_indent=prefix, break_on_hyphens=False)
