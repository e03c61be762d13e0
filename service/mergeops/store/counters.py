"""Running totals, for the metrics and for allowances. They are stored, so they outlive a process and span replicas."""

import secrets
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from mergeops.store.database import Store
from mergeops.store.schema import tallies, usage

SPEND, DENIALS, APPLIES, LATENCY, LATENCY_SUM = "spend_usd", "denials", "applies", "latency", "latency_sum"
LATENCY_BOUNDS = (0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 180.0, 600.0, 3600.0, float("inf"))
ADDING = (
    "INSERT INTO tallies (name, label, total) VALUES {}"
    " ON CONFLICT (name, label) DO UPDATE SET total = tallies.total + excluded.total"
)
ADD = sa.text(ADDING.format("(:name, :label, :total)"))
ADD_LATENCY = sa.text(ADDING.format(f"('{LATENCY_SUM}', :kind, :seconds), ('{LATENCY}', :bucket, 1)"))
LONGEST_WINDOW_SECONDS = 24 * 3600


class Counters(Store):
    def add(self, name: str, label: str = "", amount: float = 1) -> None:
        self._database.write(ADD, {"name": name, "label": label, "total": amount})

    def add_latency(self, kind: str, seconds: float) -> None:
        bound = next(each for each in LATENCY_BOUNDS if seconds <= each)
        self._database.write(ADD_LATENCY, {"kind": kind, "seconds": seconds, "bucket": f"{kind}/{bound}"})

    def add_audited(self, kind: str, data: Mapping[str, Any]) -> None:
        match kind, data:
            case "gate", {"allowed": False, "rule": rule}:
                self.add(DENIALS, rule)
            case "plan", {"risk": {"denied": True}}:
                self.add(DENIALS, "policy")
            case "apply", {"status": status}:
                self.add(APPLIES, status)

    def totals(self) -> defaultdict[str, dict[str, float]]:
        """By name, then by label."""
        totals = defaultdict[str, dict[str, float]](dict)
        for row in self._database.rows(tallies.select()):
            totals[row.name][row.label] = row.total
        return totals


class Usage(Store):
    def within(self, resource: str, seconds: float, now: float) -> float:
        total = sa.select(sa.func.sum(usage.c.amount)).where(usage.c.resource == resource, usage.c.at > now - seconds)
        return float(self._database.scalar(total) or 0)

    def add(self, resource: str, now: float, amount: float = 1, key: str | None = None) -> None:
        """A key is counted once."""
        row = {"resource": resource, "key": key or secrets.token_hex(8), "at": now, "amount": amount}
        self._database.write(self._database.insert_new(usage).values(row))
        self._database.write(usage.delete().where(usage.c.at < now - LONGEST_WINDOW_SECONDS))

    def correct(self, resource: str, key: str, amount: float) -> None:
        self._database.write(usage.update().filter_by(resource=resource, key=key).values(amount=amount))
