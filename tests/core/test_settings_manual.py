"""The manual's table of settings is generated. UPDATE_EXPECTED=1 rewrites it."""

import re
import typing

from pydantic import BaseModel

from mergeops.core.settings import Settings
from tests.harness import PROJECT, assert_matches_file

PAGE = PROJECT / "docs/configuration.md"
HEADING = "| variable | default | meaning |\n|---|---|---|\n"


def row(name, field):
    default = "~/.local/share/mergeops" if field.default_factory else field.default
    shown = f"`{default}`" if isinstance(default, str) else default if isinstance(default, int | float) else ""
    assert field.description, name
    return f"| `{'' if field.validation_alias else 'MERGEOPS_'}{name.upper()}` | {shown} | {field.description} |\n"


def keys_within(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield name
            yield from keys_within(field.annotation)
    for each in typing.get_args(annotation):
        yield from keys_within(each)


def test_the_table_is_what_the_settings_say():
    table = HEADING + "".join(row(name, field) for name, field in Settings.model_fields.items())
    page, found = re.subn(re.escape(HEADING) + r"(?:\|.*\n)+", lambda _: table, PAGE.read_text())
    assert found == 1
    assert_matches_file(page.removesuffix("\n"), PAGE)


def test_every_key_of_a_table_is_in_the_manual():
    words = set(re.findall(r"\w+", "".join(page.read_text() for page in (PROJECT / "docs").glob("*.md"))))
    assert {key for field in Settings.model_fields.values() for key in keys_within(field.annotation)} - words == set()
