"""Arranges rendered changes for people. A change that several targets share is told once, under all of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mergeops.apps.targets import target_label
from mergeops.apps.text_diff import line_diff
from mergeops.core.wording import counted, listed
from mergeops.report.change_rows import ChangeRow, merged, rows_of
from mergeops.review.result import Change

MAX_ROWS = 40
MAX_LABEL_CHARS = 100
MAX_LISTED_NAMES = 30
MAX_REACH_LINES = 10
MAX_CHARS = 30_000
MAX_SECTIONS = 20
MAX_UNSHOWN_NAMED = 60
# About what a row's Markdown adds to its text.
MARKUP_CHARS = 40


class AppSite(NamedTuple):
    """A target. `site` is its cluster and environment, or empty if it has neither."""

    app: str
    site: str


@dataclass(frozen=True)
class ChangeSection:
    """The changes that exactly these targets share."""

    places: tuple[AppSite, ...]
    rows: list[ChangeRow]
    more: int = 0
    """How many rows are left out."""

    @property
    def label(self) -> str:
        if not self.reach:
            return "; ".join(_spelled_out(self.places))
        apps, sites = Counter(each.app for each in self.places), {each.site for each in self.places}
        who = next(iter(apps)) if len(apps) == 1 else counted(len(apps), "app")
        if len(sites) == 1:
            return f"{who} in {next(iter(sites))}".removesuffix(" in ")
        return f"{who} in {counted(len(self.places), 'target')}"

    @property
    def reach(self) -> list[str]:
        """The targets by name, if they are too many for the label."""
        lines = _spelled_out(self.places)
        if len(self.places) == 1 or len("; ".join(lines)) <= MAX_LABEL_CHARS:
            return []
        if len(lines) <= MAX_REACH_LINES:
            return lines
        apps, sites = sorted({each.app for each in self.places}), sorted({each.site for each in self.places} - {""})
        return [f"Apps: {listed(apps, MAX_LISTED_NAMES)}", f"Among: {listed(sites, MAX_LISTED_NAMES)}"]


def sections(changes: Sequence[Change]) -> list[ChangeSection]:
    by_place: dict[AppSite, list[Change]] = {}
    for change in changes:
        site = target_label("", change.environment, change.cluster).removeprefix(" in ")
        label = " (supplied)" if change.supplied else ""
        place = AppSite(change.app, site + label) if site else AppSite(change.app + label, site)
        by_place.setdefault(place, []).append(change)

    occurrences: dict[ChangeRow, list[tuple[AppSite, ChangeRow]]] = {}
    for place, own in sorted(by_place.items()):
        for row in rows_of(own):
            occurrences.setdefault(_generalised(row, place.app), []).append((place, row))

    by_places: dict[tuple[AppSite, ...], list[ChangeRow]] = {}
    for found in occurrences.values():
        places = tuple(dict.fromkeys(place for place, _ in found))
        by_places.setdefault(places, []).append(merged([row for _, row in found]))

    arranged = []
    for places, rows in sorted(by_places.items(), key=lambda each: (-len(each[0]), each[0])):
        rows.sort(key=_importance)
        arranged.append(ChangeSection(places, rows[:MAX_ROWS], len(rows[MAX_ROWS:])))
    _without_repeated_bodies(arranged)
    return arranged


def _generalised(row: ChangeRow, app: str) -> ChangeRow:
    """Leave out what may differ between targets that have the same change: the namespace, and the app's name."""
    return replace(row.essence, resources=tuple(name.replace(app, "\0") for name in row.resources))


def _without_repeated_bodies(arranged: list[ChangeSection]) -> None:
    """Show an object that several targets add in much the same form once, and then only how the others differ."""
    first_seen: dict[tuple[str, ...], tuple[str, list[str]]] = {}
    for section in arranged:
        for index, row in enumerate(section.rows):
            # Of a body that is cut, it is not known that the rest is the same.
            if row.mark != "+" or not row.lines or "…" in row.lines:
                continue
            body = row.lines.split("\n")
            label, model = first_seen.setdefault(row.resources, (section.label, body))
            diff = line_diff(model, body, model, body)
            if diff and "…" not in diff and diff.count("\n") + 2 < len(body):
                section.rows[index] = replace(row, lines=f"@@ as under {label}, except:\n{diff}")


def _importance(row: ChangeRow) -> tuple[int, bool, int]:
    """What goes and comes, then the rarest changes: a version label on every object says least."""
    return "-+~".index(row.mark), row.mark == "~" and not row.path, len(row.resources)


def _spelled_out(places: Sequence[AppSite]) -> list[str]:
    """Return a line for each group of apps that share their sites, as in `api, web in production, staging`."""
    sites_by_app: dict[str, list[str]] = {}
    for app, site in places:
        sites_by_app.setdefault(app, []).append(site)
    apps_by_sites: dict[tuple[str, ...], list[str]] = {}
    for app, sites in sites_by_app.items():
        apps_by_sites.setdefault(tuple(sites), []).append(app)

    lines = []
    for shared_sites, apps in apps_by_sites.items():
        named = [site or "no environment" for site in shared_sites]
        where = f" in {listed(named, MAX_LISTED_NAMES)}" if any(shared_sites) else ""
        lines.append(listed(apps, MAX_LISTED_NAMES) + where)
    return lines


@dataclass(frozen=True)
class FittedChanges:
    sections: list[ChangeSection]
    unshown: list[ChangeSection]
    """Those for which there is room only to name their targets."""

    @property
    def unshown_labels(self) -> list[str]:
        return [each.label for each in self.unshown[:MAX_UNSHOWN_NAMED]]


def fitted_changes(changes: Sequence[Change]) -> FittedChanges:
    every = sections(changes)
    # A removal is what a reader can least afford to miss.
    by_urgency = sorted(range(len(every)), key=lambda index: every[index].rows[0].mark != "-")
    chosen, unshown = by_urgency[:MAX_SECTIONS], by_urgency[MAX_SECTIONS:]

    # Each section gets an equal share of what the smaller ones have left.
    fitted: dict[int, ChangeSection] = {}
    room = MAX_CHARS
    for index in sorted(chosen, key=lambda index: _section_size(every[index])):
        fitted[index] = _cut(every[index], room // (len(chosen) - len(fitted)))
        room -= _section_size(fitted[index])
    return FittedChanges([fitted[index] for index in sorted(fitted)], [every[index] for index in unshown])


def _cut(section: ChangeSection, room: int) -> ChangeSection:
    """Rows come before their lines: it is better to name ten changes than to show one whole."""
    room -= _section_size(replace(section, rows=[]))
    rows: list[ChangeRow] = []
    for row in section.rows:
        if rows and _heading_size(row) > room:
            break
        room -= _heading_size(row)
        rows.append(row)
    # The diffs of what exists go before the bodies of what is new.
    for index in sorted(range(len(rows)), key=lambda index: rows[index].mark == "+"):
        rows[index] = replace(rows[index], lines=_first_lines(rows[index].lines, room))
        room -= len(rows[index].lines)
    return replace(section, rows=rows, more=section.more + len(section.rows) - len(rows))


def _first_lines(text: str, room: int) -> str:
    if len(text) <= room or not text:
        return text
    kept = text[: max(0, room)].rpartition("\n")[0]
    return f"{kept}\n… no room for more".lstrip("\n")


def _section_size(section: ChangeSection) -> int:
    rows = sum(_heading_size(row) + len(row.lines) for row in section.rows)
    return MARKUP_CHARS + len(section.label) + sum(map(len, section.reach)) + rows


def _heading_size(row: ChangeRow) -> int:
    parts = (row.subject, row.path, row.what, row.where, row.ahead_of, *(row.sides or ()))
    return MARKUP_CHARS + sum(len(part) for part in parts if part)
