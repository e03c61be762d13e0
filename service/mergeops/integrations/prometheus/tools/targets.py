"""Lists what Prometheus scrapes."""

from collections import Counter

from mergeops.contracts.output import table
from mergeops.integrations.prometheus.scoped import ScopedMetrics
from mergeops.integrations.prometheus.tools.base import PrometheusTool, Reading

MAX_TARGETS = 40
WORST_FIRST = {"down": 0, "up": 2}


class ListScrapeTargets(PrometheusTool):
    """Scrape targets, the unhealthy first, with their errors."""

    name = "list_scrape_targets"
    search: str = ""
    """Part of a pool's name or of a label's value."""

    def read(self, metrics: ScopedMetrics) -> Reading:
        wanted = self.search.lower()
        found = [
            each for each in metrics.targets() if wanted in " ".join([each.scrape_pool, *each.labels.values()]).lower()
        ]
        found.sort(key=lambda each: (WORST_FIRST.get(each.health, 1), each.scrape_pool))
        counts = ", ".join(f"{count} {health}" for health, count in Counter(each.health for each in found).items())
        rows = (
            (each.health, each.scrape_pool, *map(each.labels.get, ("job", "instance", "pod")), each.last_error)
            for each in found
        )
        text = f"{counts}.\n{table(('HEALTH', 'POOL', 'JOB', 'INSTANCE', 'POD', 'ERROR'), rows, MAX_TARGETS)}"
        nothing = "No target. A monitor that Prometheus does not select, or that matches no pod, has none."
        return Reading(f"targets {self.search}".strip(), text if found else nothing)
