"""Tells whether something besides Helm may read a key of a values file."""

import re
from collections.abc import Sequence

from mergeops.apps.catalog.layout import Layout
from mergeops.core.caching import cached_property

PROGRAM = re.compile(
    r"\.(py|sh|bash|go|rb|[cm]?[jt]s|tf|mk|rego|jsonnet|gotmpl|jinja2?|j2|groovy)$"
    r"|(^|/)(Makefile|[Jj]ustfile|Jenkinsfile|Tiltfile|Taskfile\.ya?ml|\.gitlab-ci\.yml)$"
    r"|^\.github/(workflows|actions)/|(^|/)(bin|scripts|hack)/[^./]+$"
)


class Programs:
    """The scripts and programs of one commit that speak of values. They are read only once a key is in doubt."""

    def __init__(self, layout: Layout) -> None:
        self._tree = layout.tree

    def may_read(self, keys: Sequence[str]) -> bool:
        """Whether one of them has all of these keys, also as `snake_case`."""
        spellings = (re.sub(r"(?<=[a-z])(?=[A-Z])", "_?", re.escape(key)) for key in keys)
        patterns = [re.compile(rf"\b{each}\b".encode(), re.IGNORECASE) for each in spellings]
        return any(all(each.search(text) for each in patterns) for text in self._texts)

    @cached_property
    def _texts(self) -> list[bytes]:
        files = [file for path, file in self._tree.snapshot.files.items() if PROGRAM.search(path)]
        return [text for _, text in self._tree.snapshot.scan(files) if b"values" in text.lower()]
