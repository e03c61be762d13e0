"""Lists what is firing and what is silenced. The base class of every Alertmanager tool is here too."""

from abc import abstractmethod
from collections import Counter

from pydantic import Field

from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.text import REDACTED
from mergeops.integrations.alertmanager.client import ActiveAlert, ScopedAlerts
from mergeops.integrations.alertmanager.matchers import NAMESPACE, Labels, Matchers, matchers_from, spell_matchers
from mergeops.kube.cluster import Reader
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.places import Place

MAX_ALERTS = 50
WORST_FIRST = ("critical", "page", "error", "high", "warning", "medium", "low", "info", "none")
OWN_COLUMNS = ("alertname", "severity")
TIME = "%Y-%m-%d %H:%M"


class AlertmanagerTool(ClusterTool):
    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return any(each.alertmanager for each in workspace.live.clusters.values())

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        what, text = self.read(reader, ScopedAlerts.through(reader))
        output.evidence("alert", f"{reader.name}: {what}", text)

    @abstractmethod
    def read(self, reader: Reader, alertmanager: ScopedAlerts) -> tuple[str, str]:
        """What was read, and what it says."""


def spell_labels(labels: Labels) -> str:
    return ", ".join(f"{name}={value}" for name, value in sorted(labels.items()))


class ListFiringAlerts(AlertmanagerTool):
    """The alerts in Alertmanager now, worst first: their labels, their receivers, and what mutes them."""

    name = "list_firing_alerts"
    narrow_hint = "Give more `matchers`."
    matchers: Matchers = Field({})
    """Label to value, as in a silence. A value may start with `=~`, `!=` or `!~`."""

    def read(self, reader: Reader, alertmanager: ScopedAlerts) -> tuple[str, str]:
        matchers = matchers_from(self.matchers)
        for namespace in (value for each in matchers if each.name == NAMESPACE for value in each.values or ()):
            reader.require(namespace)
        alerts = sorted(alertmanager.alerts(matchers), key=_urgency)
        what = f"alerts {spell_matchers(matchers)}".removesuffix(" {}") + _where(alertmanager)
        if not alerts:
            return what, "None is firing."
        counts = ", ".join(f"{number} {name}" for name, number in Counter(map(_severity, alerts)).items())
        header = ("SEVERITY", "ALERT", "SINCE (UTC)", "MUTED BY", "RECEIVERS", "LABELS", "SUMMARY")
        muted = sum(each.is_suppressed for each in alerts)
        return what, f"Firing: {counts}. Muted: {muted}.\n{table(header, map(_row, alerts), MAX_ALERTS)}"


class ListSilences(AlertmanagerTool):
    """Silences, with their ids, and how many firing alerts each mutes."""

    name = "list_silences"
    narrow_hint = "Leave out the expired ones."
    with_expired: bool = False

    def read(self, reader: Reader, alertmanager: ScopedAlerts) -> tuple[str, str]:
        silences = alertmanager.silences()
        mutes = Counter(silence for each in alertmanager.alerts() for silence in each.status.silenced_by or ())
        rows = (
            (
                each.id,
                each.state,
                spell_matchers(each.matchers),
                f"{each.starts_at:{TIME}} to {each.ends_at:{TIME}}",
                mutes[each.id],
                each.created_by,
                each.comment,
            )
            for each in sorted(silences, key=lambda each: (each.has_ended, -each.starts_at.timestamp()))
            if self.with_expired or not each.has_ended
        )
        lines = [table(("ID", "STATE", "MATCHERS", "TIME (UTC)", "MUTES", "BY", "COMMENT"), rows)]
        lines += [
            f"The silence {each} reaches beyond this repository's namespaces, and mutes {mutes[each]} in them."
            for each in sorted(mutes.keys() - {silence.id for silence in silences})
        ]
        return f"silences{_where(alertmanager)}", "\n".join(lines)


def _row(alert: ActiveAlert) -> tuple[object, ...]:
    labels = {
        name: REDACTED if secret_sign(Place((name,)), value) else value
        for name, value in alert.labels.items()
        if name not in OWN_COLUMNS
    }
    muted_by = [
        *(f"silence {each}" for each in alert.status.silenced_by or ()),
        *(["another alert"] if alert.status.inhibited_by else []),
        *(f"time interval {each}" for each in alert.status.muted_by or ()),
    ]
    summary = alert.annotations.get("summary") or alert.annotations.get("description", "")
    receivers = ", ".join(each.name for each in alert.receivers)
    since = f"{alert.starts_at:{TIME}}"
    return _severity(alert), alert.name, since, ", ".join(muted_by), receivers, spell_labels(labels), summary


def _where(alertmanager: ScopedAlerts) -> str:
    return "" if alertmanager.sees_all else " in this repository's namespaces"


def _severity(alert: ActiveAlert) -> str:
    return alert.labels.get("severity", "").lower() or "unrated"


def _urgency(alert: ActiveAlert) -> tuple[int, bool, float]:
    severity = _severity(alert)
    rank = WORST_FIRST.index(severity if severity in WORST_FIRST else "medium")
    return rank, alert.is_suppressed, -alert.starts_at.timestamp()
