"""Writes to Alertmanager. It takes a `Writer` to open this, and only `apply` builds one."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from pydantic import BaseModel, Field, TypeAdapter

from mergeops.core.errors import MergeopsError
from mergeops.core.http_api import WritingApi
from mergeops.integrations.alertmanager.matchers import Labels, Matcher, with_labels
from mergeops.kube.writer import Writer


class _Created(BaseModel):
    id: str = Field(alias="silenceID")


_CREATED = TypeAdapter(_Created)
_NOTHING: TypeAdapter[None] = TypeAdapter(None)


class AlertmanagerWriter:
    def __init__(self, writer: Writer) -> None:
        read, endpoint = writer.settings.alertmanager, writer.settings.alertmanager_for_writing
        if not read or not endpoint:
            raise MergeopsError(f"The cluster {writer.name} has no Alertmanager that mergeops may write to.")
        read.require_usable("Alertmanager")
        self._api, self._cluster_labels = WritingApi("Alertmanager", endpoint), read.labels

    def silence(self, matchers: Sequence[Matcher], length: timedelta, author: str, comment: str) -> str:
        """Gives the new silence's id. It mutes only the alerts of this cluster."""
        listed = [
            {"name": each.name, "value": each.value, "isRegex": each.is_regex, "isEqual": each.is_positive}
            for each in with_labels(matchers, self._cluster_labels)
        ]
        body = {"matchers": listed, "createdBy": author, "comment": comment, **_from_now(length)}
        return self._api.send("POST", "/api/v2/silences", body, _CREATED).id

    def expire(self, silence: str) -> None:
        self._api.send("DELETE", f"/api/v2/silence/{quote(silence, safe='')}", None, _NOTHING)

    def fire(self, labels: Labels, annotations: Labels, length: timedelta) -> None:
        alert = {"labels": {**labels, **self._cluster_labels}, "annotations": annotations, **_from_now(length)}
        self._api.send("POST", "/api/v2/alerts", [alert], _NOTHING)


def _from_now(length: timedelta) -> dict[str, str]:
    now = datetime.now(UTC)
    return {"startsAt": now.isoformat(), "endsAt": (now + length).isoformat()}
