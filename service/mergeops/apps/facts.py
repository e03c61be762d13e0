"""Records what a piece of work reads from a tree, to tell later whether it would come out the same in another tree.

All that can be learned about a file's content goes through its blob id or its size, so watching those two misses
nothing. By default the work then depends on the whole file. A function that is marked as a `fact` narrows that: the
work depends only on its answer, and an edit that leaves the answer as it was does not count.

Which paths exist is not recorded. `edited_between` compares only trees that have the same ones.
"""

import re
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import wraps
from importlib import import_module
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from mergeops.apps.tree import Tree
from mergeops.repo.objects import File

P = ParamSpec("P")
T = TypeVar("T")

Question = tuple[str, tuple[Hashable, ...]]
"""The name of a fact, and its arguments."""
Answer = tuple[Any, tuple[str, ...]]
"""What a fact gave, and the files that it read for that."""

_facts: dict[str, Callable[..., Any]] = {}


def fact(work_out: Callable[Concatenate[Tree, P], T]) -> Callable[Concatenate[Tree, P], T]:
    """Marks a function whose answer depends only on a tree and on its other arguments, which are given by position.

    It starts no thread and no program. Its answer is plain data that nobody changes, and that most edits leave alone.
    """
    name = f"{work_out.__module__}:{work_out.__name__}"
    _facts[name] = work_out

    @wraps(work_out)
    def answer(tree: Tree, *arguments: Hashable) -> Any:
        return tree.answer((name, arguments)) if isinstance(tree, WatchedTree) else _facts[name](tree, *arguments)

    return cast(Callable[Concatenate[Tree, P], T], answer)


def edited_between(one: Tree, other: Tree) -> set[str] | None:
    """The files whose content differs. None if the trees differ in more than that."""
    if (one.files.keys(), one.submodules, one.mounts) != (other.files.keys(), other.submodules, other.mounts):
        return None
    edited = {path for path, file in one.files.items() if file != other.files[path]}
    has_same_modes = all(one.files[path].mode == other.files[path].mode for path in edited)
    return edited if has_same_modes and edited.isdisjoint(one.links) and one.unreadable == other.unreadable else None


@dataclass(frozen=True)
class Reads:
    whole_files: frozenset[str]
    answers: Mapping[Question, Answer]

    def hold_in(self, tree: Tree, edited: Set[str]) -> bool:
        """Whether the work would read the same in a tree in which some files are edited."""
        if not self.whole_files.isdisjoint(edited):
            return False
        doubtful = {question: answer for question, answer in self.answers.items() if not edited.isdisjoint(answer[1])}
        tree.preload({path for _, files in doubtful.values() for path in files})
        try:
            return all(_asked_again(tree, question) == value for question, (value, _) in doubtful.items())
        except Exception:
            return False  # It gave an answer before. Doing the work anew deals with the problem, or reports it.

    def answers_without(self, edited: Set[str]) -> dict[Question, Answer]:
        return {question: answer for question, answer in self.answers.items() if edited.isdisjoint(answer[1])}


def _asked_again(tree: Tree, question: Question) -> Any:
    name, arguments = question
    if name not in _facts and name.startswith("mergeops."):
        import_module(name.partition(":")[0])
    return _facts[name](tree, *arguments)


class _Notes(threading.local):
    """Each thread notes a file among the whole ones, or else among those of the fact that it is working out."""

    def __init__(self, whole_files: set[str]) -> None:
        self.whole_files = self.files = whole_files


class WatchedTree(Tree):
    """A tree that is made from this one holds the same watched files, so its reads are noted too."""

    def __init__(self, tree: Tree, known: Mapping[Question, Answer]) -> None:
        """`known` are answers that hold in this tree, and so need not be worked out."""
        self._plain, self._known, self._notes = tree, known, _Notes(set())
        self._answers: dict[Question, Answer] = {}
        super().__init__(tree.snapshot, _watched(tree.files, self._notes), tree._blobs, tree.mounts, tree.origin)
        # These follow from what `edited_between` requires to be the same.
        self.folders, self.links, self.unreadable = tree.folders, tree.links, tree.unreadable

    @property
    def is_as_committed(self) -> bool:
        return self._plain.is_as_committed

    def preload(self, paths: Iterable[str]) -> None:
        self._plain.preload(paths)

    def reads(self) -> Reads:
        return Reads(frozenset(self._notes.whole_files), dict(self._answers))

    def answer(self, question: Question) -> Any:
        answer = self._answers.get(question) or self._known.get(question) or self._worked_out(question)
        if self._notes.files is self._notes.whole_files:
            self._answers[question] = answer
        else:
            self._notes.files.update(answer[1])  # It is part of another fact.
        return answer[0]

    def _worked_out(self, question: Question) -> Answer:
        name, arguments = question
        outer, own = self._notes.files, set[str]()
        self._notes.files = own
        try:
            return _facts[name](self, *arguments), tuple(own)
        except Exception:
            outer |= own
            raise
        finally:
            self._notes.files = outer


def _watched(files: Mapping[str, File], notes: _Notes) -> dict[str, File]:
    def noting(read: Callable[..., T]) -> Callable[..., T]:
        def noted(file: File, *arguments: object) -> T:
            notes.files.add(file.path)
            return read(file, *arguments)

        return noted

    fields = {name: property(noting(vars(File)[name].__get__)) for name in ("blob", "size")}
    methods = {name: noting(getattr(File, name)) for name in ("__eq__", "__ne__", "__hash__", "__iter__", "__repr__")}
    watched = type("File", (File,), {"__slots__": (), **fields, **methods})
    return {path: tuple.__new__(watched, file) for path, file in files.items()}


@fact
def has_text(tree: Tree, path: str, pattern: re.Pattern[bytes]) -> bool:
    return bool(pattern.search(tree.content(path)))
