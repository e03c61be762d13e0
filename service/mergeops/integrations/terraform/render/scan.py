"""A quick look at files without parsing them, for finding roots in a large repository. It may see too much."""

import re
from dataclasses import dataclass, field

from mergeops.apps.facts import fact
from mergeops.apps.hcl import file_names
from mergeops.apps.hcl.limits import MAX_SOURCE_BYTES
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError

COMMENT = re.compile(r"\n[ \t]*+(?:(?:#|//)[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
LOCAL_SOURCE = re.compile(r'source[ \t]*=[ \t]*"(\.[^"\n]{0,500})"')
VARIABLE = re.compile(r'variable[ \t]+"?([\w-]+)')
DEPLOYING_BLOCK = re.compile(r'^[ \t]*(?:resource|module|data|output|import|removed)\b[ \t]*[\w"{]', re.MULTILINE)
BACKEND = re.compile(r'\bbackend[ \t]+"\w+"[ \t]*\{|\bterraform[ \t]*\{\s*cloud[ \t]*\{')
FILE_READ = re.compile(
    r"file(?P<function>exists|set|md5|(?:base64)?(?:sha\d+)?)\(\s*+"
    r'(?:"(?:\$\{path\.(?P<base>module|root|cwd)\}/?)?(?P<path>[^"$%\n]{0,500})(?P<closed>")?)?'
)
ASSIGNED = re.compile(r'^(?:([\w-]++)[ \t]*=|[ \t]{0,4}"([\w-]++)"[ \t]*:)', re.MULTILINE)


@dataclass(frozen=True)
class Read:
    """A file that a module reads, or a folder if it could be any file in it."""

    path: str
    is_folder: bool
    is_from_root: bool


@dataclass
class Outline:
    files: list[str]
    calls: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    reads: set[Read] = field(default_factory=set)
    has_backend: bool = False
    deploys: bool = False
    """False for a folder that only declares variables or versions, as some teams keep for linting."""

    @property
    def only_declares_variables(self) -> bool:
        """Whether there is nothing to apply: no resource, no state, and no file that it reads."""
        return bool(self.variables) and not (self.deploys or self.has_backend or self.reads)

    def add(self, tree: Tree, folder: str, text: str) -> None:
        """Takes in the text of one file of the module in `folder`."""
        text = COMMENT.sub("", "\n" + text)
        called = (file_names.locate(tree, folder, source) for source in LOCAL_SOURCE.findall(text))
        self.calls.update(target for target in called if target is not None)
        self.variables.update(VARIABLE.findall(text))
        self.has_backend |= bool(BACKEND.search(text))
        self.deploys |= bool(DEPLOYING_BLOCK.search(text))
        self.reads.update(map(_read, FILE_READ.finditer(text)))


@fact
def outline(tree: Tree, folder: str) -> Outline:
    found = Outline(file_names.configuration_files(tree, folder))
    for path in found.files:
        found.add(tree, folder, _text(tree, path))
        found.deploys |= path.endswith(".json")
    return found


@fact
def assigned_names(tree: Tree, path: str) -> set[str]:
    return {bare or quoted for bare, quoted in ASSIGNED.findall(_text(tree, path))}


def _read(call: re.Match[str]) -> Read:
    path = call["path"] or ""
    is_from_root = call["base"] != "module" and bool(call["base"] or path)
    if not call["closed"]:
        return Read(path.rpartition("/")[0], True, is_from_root)
    return Read(path, call["function"] == "set", is_from_root)


def _text(tree: Tree, path: str) -> str:
    try:
        return tree.text(path)[:MAX_SOURCE_BYTES]
    except InputError:
        return ""  # Evaluation reports it.
