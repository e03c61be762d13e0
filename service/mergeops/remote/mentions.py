"""Tells from the text of some files whether they name a remote source. Nothing is parsed or rendered.

An address counts where a source could stand: in a file that deploys things, outside a comment, as an item of a list or
under a key such as `repoURL` or `source`. A chart's name is written apart from its repository's address, and a template
may put an address together, so those are looked for in two parts.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress

from mergeops.core.recent import Recent
from mergeops.remote.errors import NotFetchedError
from mergeops.remote.sources import MODULE_REGISTRY, RemoteSource
from mergeops.repo.commands import GitError, git
from mergeops.repo.snapshot import Snapshot, decode

DEPLOYING_FILE = re.compile(
    r"(\.(ya?ml|json|tf|tofu|tfvars|hcl|jsonnet|libsonnet|gotmpl|tpl|lock|env|gitmodules)|(^|/)Kustomization)$"
)
COMMENT = re.compile(r"(?:^|(?<=\s))(?:#|//\s).*|^[ \t]*//.*", re.MULTILINE)
WORD = re.compile(r"[\w.~%+@:/-]+")
SOURCE_KEY = r"(?:url|repo|repository|source|chart|registry|base|remote|git)\w{0,20}[\"']?[ \t]*[:=]"
LIST_ITEM = r"^[ \t]*(?:-[ \t]|(?=[\"']))|\[|,(?=[^\[\n]{0,500}\])"
# The value may have an anchor, or stand on the next line.
SOURCE_VALUE = re.compile(
    rf"(?:{SOURCE_KEY}|{LIST_ITEM})[ \t]*(?:&\S+[ \t]+|(?:[>|]-?[ \t]*)?\r?\n[ \t]*(?!-))?[\"']?(?=({WORD.pattern}))",
    re.MULTILINE,
)
CHART_VALUE = re.compile(r"""\bchart["']?[ \t]*[:=][ \t]*(?:&\S+[ \t]+)?["']?([^\s"',}]+)""")
ANCHOR = re.compile(r"""&([\w-]+)[ \t]+["']?([^\s"',]+)""")
PLAIN_NAME = re.compile(r"[\w./-]+")

_found = Recent[list[str]](max_entries=256, max_size=16_000_000)


class Mentions(ABC):
    """Addresses are compared without regard to case."""

    @abstractmethod
    def texts_with(self, word: str) -> list[str]:
        """The files that hold a word, in lower case and without their comments."""

    def addresses_in(self, text: str) -> list[str]:
        return SOURCE_VALUE.findall(text)

    def spells(self, word: str) -> bool:
        return any(word.lower() in text for text in self.texts_with(word.lower()))

    def names(self, source: RemoteSource, *, any_chart: bool = False) -> bool:
        """With `any_chart`, to name a chart repository is to name each chart in it."""
        wanted = source.path.lower()
        if wanted.count("/") == 2 and self._names_registry_module(source.host, wanted):
            return True
        for text in self.texts_with(source.host.partition(":")[0]):
            for written in set(_paths_on(source.host, self.addresses_in(text), text)):
                if written == wanted or (wanted and written.startswith(f"{wanted}/")):
                    return True
                if written and not wanted.startswith(f"{written}/"):
                    continue
                rest = wanted.removeprefix(written).lstrip("/")
                is_sibling = any_chart and rest == source.chart.lower() and "/" not in rest
                if rest and (is_sibling or _names_rest(text, rest) or self._names_chart_apart(source, rest)):
                    return True
        return False

    def _names_registry_module(self, host: str, name: str) -> bool:
        """Terraform leaves out the host of its own registry, and Terragrunt has a scheme of its own."""
        default = r'|source\s*=\s*"|"tfr:///' if host == MODULE_REGISTRY else ""
        address = re.compile(rf'(?:"tfr://{re.escape(host)}/{default}){re.escape(name)}(?:["?]|//)')
        return any(map(address.search, self.texts_with(name)))

    def _names_chart_apart(self, source: RemoteSource, rest: str) -> bool:
        """A HelmRelease or a helmfile names its chart in one file, and the repository may be in another."""
        if not source.chart:
            return False
        texts = (text for text in self.texts_with(rest) if "repourl" not in text)
        return any(rest in (each, each.partition("/")[2]) for text in texts for each in _charts_in(text))


class CommitMentions(Mentions):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def texts_with(self, word: str) -> list[str]:
        key = self._snapshot.directory, self._snapshot.commit, word
        return _found.get(key, lambda: self._search(word), lambda texts: sum(map(len, texts)))

    def spells(self, word: str) -> bool:
        return word in self._snapshot.submodules.values() or super().spells(word)

    def _search(self, word: str) -> list[str]:
        snapshot = self._snapshot
        try:
            listed = git(
                snapshot.directory, "grep", "-l", "-z", "-i", "-F", "--no-full-name", "-e", word, snapshot.commit
            )
        except GitError:  # This is also how it says that nothing matched.
            return []
        paths = (each.partition(":")[2] for each in listed.split("\0"))
        files = [snapshot.files[path] for path in paths if DEPLOYING_FILE.search(path) and path in snapshot.files]
        return [_code(content) for _, content in snapshot.scan(files)]


class FileMentions(Mentions):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._contents = [content for path, content in files.items() if DEPLOYING_FILE.search(path)]

    def texts_with(self, word: str) -> list[str]:
        return [_code(content) for content in self._contents if word.encode() in content.lower()]


class TextMentions(Mentions):
    """In a person's request, an address may end a sentence."""

    def __init__(self, text: str) -> None:
        self._text = re.sub(r"[.:](?=\s|$)", "", text.lower())

    def texts_with(self, word: str) -> list[str]:
        return [self._text] if word in self._text else []

    def addresses_in(self, text: str) -> list[str]:
        return WORD.findall(text)


def _code(content: bytes) -> str:
    return COMMENT.sub("", decode(content).lower())


def _paths_on(host: str, words: list[str], text: str) -> Iterator[str]:
    """The path of each address on a host. A host's name alone, as in an Ingress, is none, except to Argo CD."""
    name = host.partition(":")[0]
    for word in {word for word in words if name in word}:
        # What follows the repository is a folder in it, a tag or a digest.
        address = re.sub(r"(?<!:)//.*|@sha256:.*", "", word)
        address = re.sub(r"(?<=[^/]/)([^/:@]+)[:@][^/]*$", r"\1", address)
        with suppress(NotFetchedError):
            written = RemoteSource.of(address)
            if written.host == host and (
                written.name or "://" in word or re.search(rf"repourl\W+{re.escape(word)}", text)
            ):
                yield written.name.partition(".git/")[0]


def _charts_in(text: str) -> list[str]:
    """The values of its `chart` keys, with YAML's aliases resolved."""
    anchored = dict(ANCHOR.findall(text))
    return [anchored.get(each[1:], each) if each.startswith("*") else each for each in CHART_VALUE.findall(text)]


def _names_rest(text: str, rest: str) -> bool:
    """A file that spells out its charts names only those. In any other, the rest may be any word."""
    charts = _charts_in(text)
    if charts and all(map(PLAIN_NAME.fullmatch, charts)):
        return any(rest in (each, each.partition("/")[2]) for each in charts)
    words = (word.partition("//")[0].strip("/:").removesuffix(".git") for word in WORD.findall(text) if rest in word)
    return rest in words
