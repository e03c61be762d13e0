"""Reads what Alertmanager's webhook receiver sends. No I/O."""

import hashlib
import json
from datetime import datetime
from itertools import islice
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, NonNegativeInt
from pydantic.alias_generators import to_camel

from mergeops.core.alert_groups import Alert, AlertGroup, most_relevant
from mergeops.core.settings import AlertReceiver
from mergeops.secrets.redactor import Redactor

MAX_FIELDS = 60
MAX_NAME_CHARS = 100
MAX_VALUE_CHARS = 1000
LAST_TIME = 2.0**33


class _Payload(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Alert(_Payload):
    status: Literal["firing", "resolved"]
    labels: dict[str, str]
    annotations: dict[str, str] | None = None
    starts_at: AwareDatetime
    ends_at: AwareDatetime | None = None


class _Delivery(_Payload):
    version: Literal["4"]
    group_key: str
    group_labels: dict[str, str] | None = None
    truncated_alerts: NonNegativeInt | None = None
    alerts: list[_Alert] = Field(min_length=1)


def delivered_group(body: bytes, receiver: AlertReceiver, redactor: Redactor, now: float) -> AlertGroup:
    """Raises pydantic's ValidationError for broken JSON or the wrong shape."""
    delivery = _Delivery.model_validate_json(body)
    alerts = most_relevant({_digest(each.labels): _alert(each, now) for each in delivery.alerts})
    for alert in alerts.values():
        alert.labels, alert.annotations = _redacted(alert.labels, redactor), _redacted(alert.annotations, redactor)
    return AlertGroup(
        key=_digest([receiver.repo, receiver.cluster, delivery.group_key]),
        repo=receiver.repo,
        cluster=receiver.cluster,
        labels=_redacted(delivery.group_labels or {}, redactor),
        alerts=alerts,
        omitted=(delivery.truncated_alerts or 0) + len(delivery.alerts) - len(alerts),
        heard_at=now,
        changed_at=now,
    )


def _alert(sent: _Alert, now: float) -> Alert:
    alert = Alert(labels=sent.labels, annotations=sent.annotations or {}, started_at=_time(sent.starts_at))
    if sent.status == "resolved":
        alert.ended_at, alert.end_heard_at = max(alert.started_at, _time(sent.ends_at or sent.starts_at)), now
    return alert


def _time(moment: datetime) -> float:
    """Go writes an unset time as the year 1."""
    return min(max(moment.timestamp(), 0), LAST_TIME)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _redacted(fields: dict[str, str], redactor: Redactor) -> dict[str, str]:
    # A value is judged beside its name, which may be all that marks it as a secret.
    lines = (redactor.text(f"{name}: {value}") for name, value in islice(fields.items(), MAX_FIELDS))
    pairs = (line.partition(": ") for line in lines)
    return {name[:MAX_NAME_CHARS]: value[:MAX_VALUE_CHARS] for name, _, value in pairs}
