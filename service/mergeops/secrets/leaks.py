"""The secrets that a review reports: those that show a confident sign, each once."""

import hashlib
from collections.abc import Iterable

from mergeops.core.severity import Severity
from mergeops.secrets.literals import is_stand_in
from mergeops.secrets.signs import Secret, Sign

RULE = "secrets/clear-text"


def leaks_among(secrets: Iterable[Secret]) -> list[Secret]:
    """A token under a telling key is recognised twice, by its form and by its name. The form says more."""
    leaks: list[Secret] = []
    confident = (each for each in secrets if each.sign is Sign.CONFIDENT)
    for secret in sorted(confident, key=lambda each: (not each.is_issued, each.end - each.start)):
        if not any(secret.start < other.end and other.start < secret.end for other in leaks):
            leaks.append(secret)
    return sorted(leaks)


def severity_of(leak: Secret) -> Severity:
    if is_stand_in(leak.value):
        return "medium"
    return "critical" if leak.is_issued else "high"


def message_for(leak: Secret) -> str:
    if is_stand_in(leak.value):
        return f"{leak.description} is a well-known stand-in, which anyone can guess if it is deployed."
    return f"{leak.description} is in clear text, so whoever can read the repository or its history has it."


def subject_of(leak: Secret) -> str:
    """A changed secret is a new leak, so the subject needs the value, but must not hold it."""
    digest = hashlib.sha256(leak.value.encode(errors="replace")).hexdigest()[:6]
    return f"{leak.description}:{digest}"
