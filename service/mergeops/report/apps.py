"""The list of a repository's targets, as GitHub and the terminal show it."""

import posixpath
from collections import Counter
from collections.abc import Sequence

from mergeops.apps.catalog.listing import AppList, ListedTarget
from mergeops.core.wording import counted
from mergeops.report.comments import render
from mergeops.report.split import fit_comment

MAX_DETAILED_TARGETS = 30
MAX_FILE_LINES = 4


def facts_about(target: ListedTarget) -> str:
    facts = [
        "production" if target.production else "not production",
        "deployed by your own pipeline" if target.delivery == "external" else f"deployed by {target.delivery}",
        f"namespace {target.namespace}" if target.namespace else None,
    ]
    return ", ".join(filter(None, facts))


def files_in_short(files: Sequence[str]) -> list[str]:
    """A few files by name, or else the folders that hold them."""
    if len(files) <= MAX_FILE_LINES:
        return list(files)
    folders = Counter(posixpath.dirname(path) or "." for path in files)
    lines = [f"{folder}/ ({counted(count, 'file')})" for folder, count in folders.items()]
    rest = len(lines) - MAX_FILE_LINES
    return lines[:MAX_FILE_LINES] + ([f"and {counted(rest, 'more folder')}"] if rest > 0 else [])


def apps_comment(listing: AppList) -> str:
    """In full for a few targets. For many, a row for each app."""
    by_app: dict[str, list[ListedTarget]] = {}
    for target in listing.targets:
        by_app.setdefault(target.app, []).append(target)
    body = render(
        "apps",
        listing=listing,
        headline=f"{counted(len(by_app), 'app')}, {counted(len(listing.targets), 'target')}",
        by_app=by_app,
        is_detailed=len(listing.targets) <= MAX_DETAILED_TARGETS,
        facts_about=facts_about,
        files_in_short=files_in_short,
    )
    return fit_comment(body, "The rest does not fit here. `mergeops apps` prints all of it.")
