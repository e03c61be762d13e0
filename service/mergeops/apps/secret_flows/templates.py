"""Which values a chart's templates write into a Secret. This finds one that is hashed or cut up on the way."""

import re
from collections.abc import Iterable, Iterator, Mapping

from mergeops.repo.snapshot import decode
from mergeops.secrets.flows import Keys
from mergeops.secrets.names import names_a_reference
from mergeops.secrets.patterns import lazily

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
