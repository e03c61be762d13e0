"""Finds secrets in clear text, anywhere in a resource."""

import hashlib
import re
from collections.abc import Iterator

from mergeops.apps.resources import Resource, leaves
from mergeops.apps.secret_data import decoded
from mergeops.core.severity import Severity
from mergeops.review.rule import RuleSet, Violation
from mergeops.review.rules.kubernetes.credentials import (
    Credential,
    credentials_in,
    is_credential,
    is_spelled_out,
    reads_like_a_name,
)
from mergeops.review.rules.kubernetes.nodes import Node, body

# Below these keys stand selectors, or the names of secrets and of their keys.
REFERENCES = re.compile(r"(?:refs?|secretkeys|keys?mapping|fromsecrets?|selector|labels)$|^existing", re.IGNORECASE)
SECRET_DATA_KEY = re.compile(r"(?:secret|key|auth|salt|credentials?)$", re.IGNORECASE)
PUBLIC_DATA_KEY = re.compile(
    r"(?:user|name|id|host|server|url|uri|endpoint|address|bucket|region|project|version|crt|cert|pub|public.?key)$",
    re.IGNORECASE,
)
REGISTRY_LOGIN = re.compile(r'"auth"\s{0,9}:\s{0,9}"([^"]{1,9000})"')
STAND_IN = re.compile(
    r"(?:(?:test|example|sample|dummy|fake|your|some)[a-z_-]{0,30})?(?:pass(?:word)?|pw|secret|token|key)(?:[_-]here)?"
    r"|(?:change|replace)[_-]?(?:me|it|this)|dummy|example|fake|placeholder|test|todo|unused|value|foo|bar",
    re.IGNORECASE,
)


def clear_text(resource: Resource) -> Iterator[Violation]:
    root, is_secret = body(resource), (resource.group, resource.kind) == ("", "Secret")
    # A schema only describes secrets, and its examples are none.
    scanned = root.at("metadata") if resource.kind == "CustomResourceDefinition" else root
    for path, value in leaves(scanned.value, scanned.path):
        leaf = Node(value, path)
        if not leaf.text or path[:1] == ("sops",) or (resource.kind == "SealedSecret" and "encryptedData" in path):
            continue
        is_data = is_secret and path[:1] in (("data",), ("stringData",))
        found = list(dict.fromkeys(_in_secret_data(leaf) if is_data else _in_field(root, leaf)))
        yield from (_violation(leaf, credential) for credential in _without_repeats(found))


def _without_repeats(found: list[Credential]) -> list[Credential]:
    """A token under a telling key is recognised twice, by its form and by its name."""
    certain = [credential for credential in found if credential.is_certain]
    return certain + [other for other in found if not any(known.value in other.value for known in certain)]


def _in_field(root: Node, leaf: Node) -> Iterator[Credential]:
    yield from credentials_in(leaf.text)
    name, value = _name_of(root, leaf), leaf.text.strip()
    is_reference = any(REFERENCES.search(str(step)) for step in leaf.path[-3:-1]) and reads_like_a_name(value)
    if not is_reference and is_credential(name, value):
        yield Credential(f"The value of `{name}`", value)


def _name_of(root: Node, leaf: Node) -> str:
    """A value is named by its key, by the `name` beside it, or by the flag before it."""
    parent, step = root.at(*leaf.path[:-1]), leaf.path[-1]
    if isinstance(parent.value, list) and isinstance(step, int):
        flag = parent.at(step - 1).text if step else ""
        is_argument = flag.startswith("-") and "=" not in flag and not leaf.text.startswith("-")
        return flag.lstrip("-") if is_argument else ""
    if step == "value":
        return parent.at("name").text or parent.key
    # An annotation's prefix, as in `checksum/secret`, says that this is a note about the thing.
    return "" if leaf.key.startswith("checksum") or leaf.key.endswith("/secret") else leaf.key


def _in_secret_data(leaf: Node) -> Iterator[Credential]:
    value = ((decoded(leaf.text) or leaf.text) if leaf.path[0] == "data" else leaf.text).strip()
    inside = list(credentials_in(value))
    logins = [Credential("A registry login", login) for login in REGISTRY_LOGIN.findall(value) if is_spelled_out(login)]
    yield from inside or logins
    is_word = len(value.split()) == 1 and not value.startswith(("{", "[")) and is_spelled_out(value)
    is_generated = len(value) >= 12 and not reads_like_a_name(value)
    is_secret = not PUBLIC_DATA_KEY.search(leaf.key) and (SECRET_DATA_KEY.search(leaf.key) or is_generated)
    if is_credential(leaf.key.upper(), value) or (is_word and is_secret and not inside):
        yield Credential(f"The value of `{leaf.key}`", value)


def _violation(leaf: Node, credential: Credential) -> Violation:
    severity: Severity = "critical" if credential.is_certain else "high"
    message = f"{credential.description} is in clear text, so whoever can read the repository or its history has it."
    if STAND_IN.fullmatch(credential.value):
        severity = "medium"
        message = f"{credential.description} is a well-known stand-in, which anyone can guess if it is deployed."
    # A changed secret is a new leak, so the subject needs the value, but must not hold it.
    digest = hashlib.sha256(credential.value.encode(errors="replace")).hexdigest()[:6]
    return Violation("secrets/clear-text", severity, leaf.path, message, f"{credential.description}:{digest}")


RULES = RuleSet("kubernetes", {"secrets/clear-text": "A secret is committed in clear text."}, state=[clear_text])
