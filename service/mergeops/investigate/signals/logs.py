"""Reads the end of a failing container's log."""

from contextlib import suppress

from mergeops.core.errors import MergeopsError
from mergeops.investigate.signals.container import Container
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import LOG_IS_GONE, Reader
from mergeops.kube.objects import name_of
from mergeops.secrets.redactor import Redactor

LOG_LINES = 60
MAX_LINE_CHARS = 300


def read_log(reader: Reader, container: Container, redactor: Redactor, *, has_crashed: bool) -> str:
    """Of the run that crashed, or else of the current one."""

    def read(previous: bool) -> str:
        namespace = container.pod["metadata"]["namespace"]
        text = reader.logs(namespace, name_of(container.pod), container.name, previous=previous, lines=LOG_LINES)
        if text.startswith(LOG_IS_GONE):
            raise ApiError(404, "The node no longer has this log.")
        # A secret that was cut in two would not be recognised.
        return "\n".join(line[:MAX_LINE_CHARS] for line in redactor.text(text).splitlines()[-LOG_LINES:])

    if has_crashed and not container.has_ended:
        with suppress(MergeopsError):
            return read(previous=True)
    return read(previous=False)
