"""The values that an install or an upgrade deploys: which of the release's it keeps, and how secrets stay out of them.

Helm's `--reuse-values` would also keep a key that was since removed from a values file, so that reverting the commit
which added it would repair nothing. Here, what came from the files follows the files, and the rest is kept.

The values that an action carries are committed with its plan, so a secret among them is refused.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from mergeops.apps.display import is_secret_field
from mergeops.apps.documents import load_mapping
from mergeops.apps.fields import spell, steps_to
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, Resource, leaves
from mergeops.integrations.helm.release_secrets import MIN_PART_CHARS, SecretContents, as_word, outside_secrets
from mergeops.repo.commands import git, read_blobs
from mergeops.repo.snapshot import Snapshot, decode
from mergeops.secrets.in_data import as_text
from mergeops.secrets.known import MIN_SPREADING_CHARS
from mergeops.secrets.redactor import Redactor

MAX_COMMITS = 50
# Valid as a name and as base64, and long enough for a schema that asks for a strong password.
STAND_IN = "redacted" * 4

NAME = re.compile(r"[a-z]+([.-][a-z]+)*")


def kept_values(existing: dict[str, Any], earlier_files: Sequence[Any]) -> dict[str, Any]:
    kept = {}
    for key, value in existing.items():
        written = [each[key] for each in earlier_files if isinstance(each, dict) and key in each]
        if isinstance(value, dict) and value:
            if rest := kept_values(value, written):
                kept[key] = rest
        elif value not in written:
            kept[key] = value
    return kept


def with_stand_ins(values: dict[str, Any], running: Sequence[Resource]) -> dict[str, Any]:
    """For a chart that is not merged yet, which could put any value in a name or an error message."""
    resource, redactor = Resource("values", "HelmValues", "", values), Redactor()
    contents, public = SecretContents(running), outside_secrets(running)

    def hidden(value: Any, path: FieldPath) -> Any:
        if isinstance(value, dict):
            return {key: hidden(each, (*path, key)) for key, each in value.items()}
        if isinstance(value, list):
            return [hidden(each, (*path, index)) for index, each in enumerate(value)]
        if isinstance(value, str) and (
            is_secret_field(resource, steps_to(values, path), value)
            or redactor.text(value) != value
            # A stand-in for what other objects hold too, such as a name, would change what the plan shows.
            or (_is_hidden_in(contents, value) and value not in public)
        ):
            return STAND_IN if value else value
        return value

    return dict(hidden(values, ()))


def earlier_versions(snapshot: Snapshot, paths: Sequence[str]) -> Iterator[dict[str, Any]]:
    if not paths:
        return
    options = ["--raw", "--no-abbrev", "--format=", "--first-parent", "-m", f"--max-count={MAX_COMMITS}"]
    rows = git(snapshot.directory, "log", *options, snapshot.commit, "--", *paths).splitlines()
    blobs = {blob for row in rows if row.startswith(":") for blob in row.split()[2:4] if blob.strip("0")}
    for content in read_blobs(snapshot.directory, sorted(blobs)):
        with suppress(InputError):
            yield load_mapping(decode(content))


def refuse_secret_values(values: dict[str, Any], rendered: Sequence[Resource]) -> None:
    contents, names = SecretContents(rendered), " ".join(f"{each.name} {each.namespace}" for each in rendered)
    for path, value in leaves(values):
        text, key = as_text(value), spell(steps_to(values, path))
        if text and is_secret_field(Resource("values", "HelmValues", "", values), steps_to(values, path), value):
            raise _refusal(f"{key} is a secret")
        is_whole = text in contents.whole and (isinstance(value, str) or len(text) >= MIN_PART_CHARS)
        if (is_whole or _is_hidden_in(contents, value)) and not re.search(as_word(text), names):
            raise _refusal(f"The chart puts {key} into a Secret")


def _is_hidden_in(contents: SecretContents, value: object) -> bool:
    """Some charts keep their whole config in a Secret. A setting such as `warning` is no secret for that."""
    text = as_text(value)
    return len(text) >= MIN_SPREADING_CHARS and not NAME.fullmatch(text) and contents.holds(value)


def _refusal(reason: str) -> InputError:
    return InputError(
        f"{reason}, and its value would be committed with the plan. "
        "Leave it out, and point the chart at an existing Secret."
    )
