"""Writes the files of a new chart."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mergeops.apps.yaml_text import as_yaml

FILES = Path(__file__).with_name("files")
# Helm's own templates are full of Jinja's braces, so in them only this is replaced.
NAME_MARK = b"<CHART>"


def write_chart(name: str, facts: Mapping[str, Any]) -> dict[str, bytes]:
    import jinja2

    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True, trim_blocks=True)
    environment.globals["entry"] = lambda **fields: as_yaml(fields)
    files = {}
    for file in sorted(each for each in FILES.rglob("*") if each.is_file()):
        path, content = file.relative_to(FILES).as_posix(), file.read_bytes()
        if path.endswith(".jinja"):
            text = environment.from_string(content.decode()).render(facts, name=name)
            files[path.removesuffix(".jinja")] = text.encode()
        else:
            files[path] = content.replace(NAME_MARK, name.encode())
    return files
