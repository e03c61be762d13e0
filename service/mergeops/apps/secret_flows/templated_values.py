"""Which values of an environment a `.gotmpl` values file passes on to a secret key, as Helmfile's do."""

import re

from mergeops.apps.source_lines import rows_of
from mergeops.repo.snapshot import Snapshot, decode, split_lines
from mergeops.secrets.flows import Flow, Keys
from mergeops.secrets.names import is_secret_name

REFERENCE = re.compile(r"""\.(?:State)?Values\.([\w.]+)|\bget(?:OrNil)? +"([\w.-]+)\"""")


def passed_to_secrets(snapshot: Snapshot, secret_keys: frozenset[Keys]) -> frozenset[Keys]:
    """`secret_keys` are those that a chart writes into a Secret."""
    flow, found = Flow(secret_keys), set[Keys]()
    for file, content in snapshot.scan([file for path, file in snapshot.files.items() if path.endswith(".gotmpl")]):
        for row in (each for each in rows_of(file.path, split_lines(decode(content))) if "{{" in each.text):
            keys = tuple(row.keys)
            if is_secret_name(row.line.key) or any(flow.takes(keys[: end + 1]) for end in range(len(keys))):
                found.update(tuple((dotted or quoted).split(".")) for dotted, quoted in REFERENCE.findall(row.text))
    return frozenset(found)
