"""An analysis that compares a raw counter with a bound judges the pod's age, and not its health."""

import re
from collections.abc import Iterator
from contextlib import suppress

from mergeops.contracts.context import Context
from mergeops.contracts.rule import RuleSet, Violation, failure
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at

KINDS = ("AnalysisTemplate", "ClusterAnalysisTemplate")
ARGUMENT = re.compile(r"\{\{\s*args\.[\w.-]+\s*\}\}")


def raw_counters(resource: Resource, context: Context) -> Iterator[Violation]:
    for path, metric in items_at(resource.body, "spec", "metrics") if resource.kind in KINDS else ():
        if query := dig(metric, "provider", "prometheus", "query"):
            from mergeops.integrations.prometheus import promql
            from mergeops.integrations.prometheus.promql_counters import advice_by_name

            # An argument may stand where no word can, and such a query cannot be read before it runs.
            with suppress(InputError):
                for advice in advice_by_name(promql.parse(ARGUMENT.sub("argument", str(query)))):
                    yield failure(
                        "prometheus/raw-counter",
                        (*path, "provider"),
                        f"A query of {resource.label} uses a raw value: {advice}",
                        "medium",
                    )


RULES = RuleSet(
    "kubernetes",
    context=[raw_counters],
)
