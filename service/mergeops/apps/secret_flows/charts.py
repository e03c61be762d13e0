"""Which values a chart's templates write into a Secret, even hashed or cut up, and so which keys are secret."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

from mergeops.apps.chart_archives import unpacked
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import File, Snapshot, decode, is_within
from mergeops.secrets.flows import Keys
from mergeops.secrets.names import names_a_reference
from mergeops.secrets.patterns import lazily
from mergeops.secrets.places import VALUE_KEYS

DOCUMENT_START = lazily(r"^---", re.MULTILINE)
MAY_BE_A_SECRET = re.compile(rb"""kind: *["']?Secret\b""")
SECRET_KIND = lazily(r"""^kind: *["']?Secret\b""", re.MULTILINE)
DATA = lazily(r"^(?:data|stringData):.*?(?=^[a-z]\w*:(?<!data:)(?<!Data:)|\Z)", re.MULTILINE | re.DOTALL)
ACTION = lazily(r"\{\{-?\s*(.{0,2000}?)\}\}", re.DOTALL)
CONDITION = lazily(r"(?:else +)?if\b")
ASSIGNMENT = lazily(r"(\$\w+) *:?=")
OPENS_BLOCK = lazily(r"(?:if|with|range|define|block)\b")
DEFINITION = lazily(r'\{\{-?\s*define\s+"([^"]+)"')
INCLUDE = lazily(r'\b(?:include|template)\s+"([^"]+)"')
VALUE = lazily(r'(index +\$?)?\.Values((?:\.\w+)*)(?(1)((?: +"[^"]+")+))')
RELATIVE = lazily(r"(?<![\w$).])\.(?=[a-z])")
ALIAS = lazily(r"(\$\w+) *:?= *\$?(\.Values[\w.]*) *-?$")

ARCHIVE = re.compile(r"(?:^|/)charts/(?P<chart>[^/]+?)(?:-v?\d+\.[^/]*)?\.tgz$")


class ChartFlows:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._keys: dict[str, set[Keys]] = {}

    def keys_for(self, path: str) -> frozenset[Keys]:
        """A file outside every chart can be given to any of them, by a controller or by a script."""
        around = [chart for chart in self._templates if is_within(path, chart)]
        if not around:
            return self._keys_of_all
        chart = max(around, key=len)
        inside = [each for each in self._templates if is_within(each, chart)]
        return frozenset((*self._with_subcharts(inside), *self._in_archives(chart)))

    @cached_property
    def _templates(self) -> dict[str, list[File]]:
        """By the chart's folder."""
        files = self._snapshot.files
        charts: dict[str, list[File]] = {
            posixpath.dirname(path): [] for path in files if posixpath.basename(path) == "Chart.yaml"
        }
        for path, file in files.items():
            chart, is_template, _ = f"/{path}".rpartition("/templates/")
            if is_template and chart[1:] in charts:
                charts[chart[1:]].append(file)
        return charts

    @cached_property
    def _keys_of_all(self) -> frozenset[Keys]:
        return frozenset((*self._with_subcharts(list(self._templates)), *self._in_archives("")))

    @cached_property
    def _archives(self) -> list[str]:
        return [path for path in self._snapshot.files if ARCHIVE.search(path)]

    def _in_archives(self, folder: str) -> Iterator[Keys]:
        """The keys of the packaged charts in a folder, each under its chart's name."""
        for path in (each for each in self._archives if is_within(each, folder)):
            if path not in self._keys:
                self._keys[path] = self._read_archive(path)
            yield from self._keys[path]

    def _read_archive(self, path: str) -> set[Keys]:
        found = ARCHIVE.search(path)
        assert found
        try:
            files = unpacked(self._snapshot.content(path))
        except InputError:
            return set()  # Helm cannot read it either.
        templates = {name: content for name, content in files.items() if "templates/" in name}
        return {(found["chart"], *_as_in_a_place(keys)) for keys in written_into_secrets(templates)}

    def _with_subcharts(self, charts: list[str]) -> Iterator[Keys]:
        """A chart that another depends on takes its values from under its own name."""
        self._read([chart for chart in charts if chart not in self._keys])
        for chart in charts:
            for keys in self._keys[chart]:
                yield from (keys, (posixpath.basename(chart), *keys))

    def _read(self, charts: list[str]) -> None:
        scanned = self._snapshot.scan([file for chart in charts for file in self._templates[chart]])
        contents = {file.path: content for file, content in scanned}
        for chart in charts:
            templates = {file.path: contents.get(file.path, b"") for file in self._templates[chart]}
            self._keys[chart] = set(map(_as_in_a_place, written_into_secrets(templates)))


def _as_in_a_place(keys: Keys) -> Keys:
    """There, a `value` goes by the key above it."""
    return keys[:-1] if len(keys) > 1 and keys[-1] in VALUE_KEYS else keys


def written_into_secrets(templates: Mapping[str, bytes]) -> set[Keys]:
    with_secrets = (decode(content) for content in templates.values() if MAY_BE_A_SECRET.search(content))
    documents = (each for text in with_secrets for each in DOCUMENT_START.split(text))
    texts = (decode(content) for content in templates.values() if b"define" in content)
    actions = [action for each in documents if SECRET_KIND.search(each) for action in _feeding_data(each)]
    paths = {path for action in _with_included(actions, texts) for path in _values_in(action)}
    return {path for path in paths if path and not names_a_reference(path[-1])}


def _values_in(action: str) -> Iterator[Keys]:
    for _, dotted, indexed in VALUE.findall(action):
        yield (*dotted.split(".")[1:], *re.findall(r'"([^"]+)"', indexed))


def _feeding_data(document: str) -> Iterator[str]:
    """The actions that print the data, and those that set a variable which they use."""
    data = [each.span() for each in DATA.finditer(document)]
    actions = list(_resolved(document))
    printing = [action for position, action in actions if any(start <= position < end for start, end in data)]
    used = set(re.findall(r"\$\w+", " ".join(printing)))
    yield from printing
    for _, action in reversed(actions):
        if (assigned := ASSIGNMENT.match(action)) and assigned[1] in used:
            used.update(re.findall(r"\$\w+", action))
            yield action


def _resolved(template: str) -> Iterator[tuple[int, str]]:
    """The actions that may print, each with its offset. Inside `with .Values.a`, `.b` is spelled `.Values.a.b`."""
    scopes: list[str] = [""]
    aliases: dict[str, str] = {}
    for found in ACTION.finditer(template):
        action = re.sub(r"\$\w+", lambda name: aliases.get(name[0], name[0]), found[1]).rstrip(" -")
        if scopes[-1]:
            action = RELATIVE.sub(f"{scopes[-1]}.", action)
            action = re.sub(r"(?<!\S)\.(?![\w.])", scopes[-1], action)
        if alias := ALIAS.match(action):
            aliases[alias[1]] = alias[2]
        elif subject := re.fullmatch(r"with \$?(\.Values[\w.]*)", action):
            scopes.append(subject[1])
        elif action == "end":
            scopes = scopes[:-1] or [""]
        else:
            if OPENS_BLOCK.match(action):
                scopes.append(scopes[-1] if CONDITION.match(action) else "")
            if not CONDITION.match(action):
                yield found.start(), action


def _with_included(actions: list[str], texts: Iterable[str]) -> Iterator[str]:
    """Also the actions of the named templates that these include, however deep."""
    definitions: dict[str, str] = {}
    for text in texts if any(map(INCLUDE.search, actions)) else ():
        _, *parts = DEFINITION.split(text)
        definitions |= zip(parts[::2], parts[1::2], strict=True)
    pending = list(actions)
    while pending:
        action = pending.pop()
        yield action
        for name in INCLUDE.findall(action):
            pending += (each for _, each in _resolved(definitions.pop(name, "")))
