"""A pod may repeat a secret from its own spec in its events and its logs."""

from collections.abc import Iterable
from contextlib import suppress

from mergeops.apps.display import guarding
from mergeops.core.errors import MergeopsError
from mergeops.kube.cluster import Reader
from mergeops.secrets.redactor import Redactor

# For more pods of one namespace, one listing is quicker than a request for each.
MAX_SINGLE_READS = 5


def guarding_pods(redactor: Redactor, reader: Reader, pods: Iterable[tuple[str, str]]) -> Redactor:
    """Also hides the secrets that these pods spell out. Each is given as its namespace and its name.

    A pod that is gone, or that may not be read, tells nothing.
    """
    by_namespace: dict[str, set[str]] = {}
    for namespace, name in pods:
        by_namespace.setdefault(namespace, set()).add(name)
    for namespace, names in sorted(by_namespace.items()):
        with suppress(MergeopsError):
            if len(names) > MAX_SINGLE_READS:
                found = [each for each in reader.list("Pod", namespace) if each["metadata"]["name"] in names]
            else:
                found = list(filter(None, (reader.get_named("Pod", name, namespace) for name in sorted(names))))
            redactor = guarding(redactor, *found)
    return redactor
