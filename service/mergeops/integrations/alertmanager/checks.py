"""Checks that Alertmanager mutes, unmutes or routes alerts as the plan says."""

from collections.abc import Sequence
from typing import Literal

from mergeops.contracts.check import Check, CheckContext, Observation
from mergeops.contracts.run import Run
from mergeops.integrations.alertmanager.client import PLAN_LABEL, ScopedAlerts
from mergeops.integrations.alertmanager.matchers import Matcher, parse_matcher, with_labels


class AlertmanagerCheck(Check):
    needs_kubernetes = False


class SilenceActive(AlertmanagerCheck):
    type: Literal["alertmanager.silenced"] = "alertmanager.silenced"
    matchers: list[str]

    @property
    def name(self) -> str:
        return f"The silence is active, and mutes every alert with {', '.join(self.matchers)}"

    def observe(self, context: CheckContext) -> Observation:
        alertmanager = ScopedAlerts.through(context.reader)
        matchers = with_labels(list(map(parse_matcher, self.matchers)), alertmanager.cluster_labels)
        ours = (each for each in alertmanager.silences() if each.created_by == author(context.run))
        silence = max(
            (each for each in ours if set(each.matchers) == set(matchers)), key=lambda e: e.ends_at, default=None
        )
        if not silence:
            return Observation("unready", "Alertmanager does not have it.")
        if silence.has_ended:
            return Observation("superseded", f"The silence {silence.id} has ended since.")
        if silence.state != "active":
            return Observation("unready", f"The silence {silence.id} is {silence.state}.")
        alerts = alertmanager.alerts(matchers)
        if loud := [each for each in alerts if not each.is_silenced_by(silence.id)]:
            return Observation("unready", f"The silence {silence.id} does not mute {counted(loud, 'matching alert')}.")
        return Observation(
            "ok", f"It mutes {counted(alerts, 'firing alert')}, until {silence.ends_at:%Y-%m-%d %H:%M} UTC."
        )


class SilenceEnded(AlertmanagerCheck):
    type: Literal["alertmanager.expired"] = "alertmanager.expired"
    silence: str

    @property
    def name(self) -> str:
        return f"The silence {self.silence} has expired, and mutes nothing"

    def observe(self, context: CheckContext) -> Observation:
        alertmanager = ScopedAlerts.through(context.reader)
        if not (silence := next((each for each in alertmanager.silences() if each.id == self.silence), None)):
            return Observation("ok", "Alertmanager no longer has it.")
        alerts = alertmanager.alerts(silence.matchers)
        if not silence.has_ended or any(each.is_silenced_by(self.silence) for each in alerts):
            return Observation("unready", "It is still in force.")
        muted = sum(each.is_suppressed for each in alerts)
        rest = f" Something else still mutes {muted} of them." if muted else ""
        return Observation("ok", f"It has expired, and no longer mutes {counted(alerts, 'firing alert')}.{rest}")


class AlertReceived(AlertmanagerCheck):
    type: Literal["alertmanager.received"] = "alertmanager.received"
    labels: dict[str, str]

    @property
    def name(self) -> str:
        return f"{self.labels.get('alertname')} is firing, is not muted, and is routed to a receiver that notifies"

    def observe(self, context: CheckContext) -> Observation:
        alertmanager = ScopedAlerts.through(context.reader)
        labels = {**self.labels, **alertmanager.cluster_labels, PLAN_LABEL: context.run.plan_id}
        found = alertmanager.alerts([Matcher(name, "=", value) for name, value in labels.items()])
        if not (alert := next((each for each in found if each.labels == labels), None)):
            return Observation("undelivered", "Alertmanager does not have it, or it has already ended.")
        if alert.is_suppressed:
            return Observation(
                "failed", "It arrived, but is silenced, inhibited or muted by the hour, so nobody is told."
            )
        routing = alertmanager.routing()
        receivers = ", ".join(routing.described(name) for name in dict.fromkeys(each.name for each in alert.receivers))
        if not any(routing.receivers.get(each.name) for each in alert.receivers):
            return Observation("failed", f"It arrived, but goes only to {receivers}.")
        return Observation(
            "ok", f"It is firing, and goes to {receivers}. Only they can say that the notification came."
        )


def author(run: Run) -> str:
    return f"mergeops (plan {run.plan_id})"


def counted(items: Sequence[object] | int, noun: str) -> str:
    number = items if isinstance(items, int) else len(items)
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
