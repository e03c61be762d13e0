"""Names the targets that a change or a finding reaches: production first, and by their numbers if they are many."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mergeops.apps.own_names import with_placeholders
from mergeops.core.environments import production_first
from mergeops.core.wording import counted, listed

MAX_NAMED_TARGETS = 5
MAX_NAMED_APPS = 8
MAX_NAMED_SITES = 30
MAX_LINES = 10


class AppSite(NamedTuple):
    """A target. `site` is its cluster and environment, or empty if it has neither."""

    app: str
    site: str

    @classmethod
    def of(cls, label: str) -> "AppSite":
        return cls(*label.partition(" in ")[::2])

    @property
    def label(self) -> str:
        return f"{self.app} in {self.site}" if self.site else self.app

    def without_own_names(self, text: str) -> str:
        cluster, _, environment = self.site.rpartition("/")
        return with_placeholders(text, app=self.app, environment=environment, cluster=cluster)


def in_order(places: Iterable[AppSite]) -> list[AppSite]:
    return sorted(set(places), key=lambda each: (production_first(each.site), each))


def in_few_words(labels: Iterable[str]) -> list[str]:
    """Some targets by name, or else how many there are in each site."""
    places = in_order(map(AppSite.of, labels))
    if len(places) <= MAX_NAMED_TARGETS:
        return [each.label for each in places]
    named = [each.label for each in places[:MAX_NAMED_TARGETS]]
    by_site = Counter(each.site or "no environment" for each in places)
    if len(places) <= 2 * MAX_NAMED_TARGETS or len(by_site) > MAX_NAMED_TARGETS:
        return [*named, f"and {len(places) - len(named)} more"]
    if len(by_site) == 1:
        return [in_numbers(places)]
    return [f"{len(places)} targets: {', '.join(f'{count} in {site}' for site, count in by_site.items())}"]


def spelled_out(places: Sequence[AppSite]) -> list[str]:
    """A line for each group of apps that share their sites, as in `api, web in production, staging`."""
    sites_by_app: dict[str, list[str]] = {}
    for app, site in in_order(places):
        sites_by_app.setdefault(app, []).append(site)
    apps_by_sites: dict[tuple[str, ...], list[str]] = {}
    for app, sites in sites_by_app.items():
        apps_by_sites.setdefault(tuple(sites), []).append(app)

    lines = []
    for shared_sites, apps in apps_by_sites.items():
        named = [site or "no environment" for site in shared_sites]
        where = f" in {listed(named, MAX_NAMED_SITES)}" if any(shared_sites) else ""
        lines.append(listed(apps, MAX_NAMED_APPS) + where)
    return lines


def in_lines(places: Sequence[AppSite]) -> list[str]:
    """As `spelled_out`, but never more than a few."""
    if len(lines := spelled_out(places)) <= MAX_LINES:
        return lines
    apps, sites = sorted({each.app for each in places}), [each.site for each in in_order(places) if each.site]
    return [f"Apps: {listed(apps, MAX_NAMED_SITES)}", f"Among: {listed(sites, MAX_NAMED_SITES)}"]


def in_numbers(places: Sequence[AppSite]) -> str:
    apps, sites = {each.app for each in places}, {each.site for each in places}
    who = next(iter(apps)) if len(apps) == 1 else counted(len(apps), "app")
    return AppSite(who, next(iter(sites)) if len(sites) == 1 else counted(len(places), "target")).label
