"""The words of every file of a commit, so that a question reads only the files that may answer it.

The files are dealt into shards by their paths, and each shard is cached under the content of its files. A new commit
therefore reads only the shards that it changes.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from mergeops.core import results
from mergeops.core.caching import cached_property
from mergeops.core.recent import Recent
from mergeops.core.shipped import code_digest
from mergeops.repo.search.words import stems, words
from mergeops.repo.snapshot import File, Snapshot

FILES_PER_SHARD = 128
CRD = b"kind: CustomResourceDefinition"
# A longer run of letters and digits is encoded data.
MAX_WORD_BYTES = 80
HYPHENATED = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)+")
PUNCTUATION_TO_SPACE = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


class IndexedFile(NamedTuple):
    file: File
    path_stems: str
    content_stems: str
    """In both, each stem has a space before and after it."""
    is_crd: bool


class Index:
    """Its methods name files by their position in `files`."""

    def __init__(self, files: list[IndexedFile]) -> None:
        self.files = files
        self.positions = {each.file.path: position for position, each in enumerate(files)}
        self.in_content = lru_cache(maxsize=512)(self._in_content)
        self.in_path = lru_cache(maxsize=512)(self._in_path)

    @cached_property
    def path_words(self) -> list[str]:
        """The commonest first. A name such as `cert-manager` is there too."""
        paths = (each.file.path.lower() for each in self.files)
        counts = Counter(word for path in paths for word in (*words(path), *HYPHENATED.findall(path)))
        return [word for word, _ in counts.most_common()]

    def _in_content(self, stem: str) -> list[int]:
        word = f" {stem} "
        return [position for position, each in enumerate(self.files) if word in each.content_stems]

    def _in_path(self, stem: str) -> list[int]:
        # Names are run together in paths (`ucmerced`), but a short stem would be found inside anything.
        word = stem if len(stem) >= 5 else f" {stem} "
        return [position for position, each in enumerate(self.files) if word in each.path_stems]


_indexes = Recent[Index](max_entries=16, max_size=64_000_000)


def index_of(snapshot: Snapshot) -> Index:
    return _indexes.get(
        (snapshot.directory, snapshot.commit),
        lambda: _build(snapshot),
        size_of=lambda index: sum(len(each.content_stems) + 500 for each in index.files),
    )


def _build(snapshot: Snapshot) -> Index:
    # A power of two, so that the shards stay the same until the repository doubles.
    count = 2 ** (len(snapshot.files) // FILES_PER_SHARD).bit_length()
    shards = defaultdict(list)
    for file in snapshot.files.values():
        shards[zlib.crc32(file.path.encode()) % count].append(file)
    indexed = []
    for files in shards.values():
        inputs = ("search index", code_digest(), files)
        for row in results.remembered(inputs, partial(_shard_text, snapshot, files)).split("\n")[:-1]:
            position, is_crd, path_stems, content_stems = row.split("\t")
            indexed.append(IndexedFile(files[int(position)], path_stems, content_stems, bool(is_crd)))
    return Index(sorted(indexed))


def _shard_text(snapshot: Snapshot, files: Sequence[File]) -> str:
    """One row for each file that is text."""
    positions, rows = {file: position for position, file in enumerate(files)}, []
    for file, content in snapshot.scan(files):
        runs = dict.fromkeys(content.translate(PUNCTUATION_TO_SPACE).split())
        in_content = " ".join([_stems_of(run) for run in runs if len(run) <= MAX_WORD_BYTES])
        is_crd = "crd" if CRD in content[:2000] else ""
        rows.append(f"{positions[file]}\t{is_crd}\t {' '.join(stems(file.path))} \t {in_content} \n")
    return "".join(rows)


@lru_cache(maxsize=50_000)
def _stems_of(run: bytes) -> str:
    return " ".join(stems(run.decode(errors="replace")))
