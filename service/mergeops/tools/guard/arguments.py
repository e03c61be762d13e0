"""Splits a program's arguments into subcommand, flags and operands as it would, and refuses all that is not listed."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from mergeops.tools.guard.refusal import RefusedError, Why, by_name

# Like `refused` below, these only improve the reason.
REFUSED_VERBS = by_name(
    {
        Why.WRITES: """
            add annotate apply associate attach authorize autoscale cancel change cordon create deallocate delete
            deploy deregister detach disable drain edit enable expose import invoke label mb modify mv patch pause
            publish purge put rb reboot register remove replace reset resize restart restore resume revoke rm run
            scale send set start stop tag taint terminate uncordon undo untag update upgrade upload""",
        Why.RUNS: "ssh scp interactive",
        Why.DOWNLOADS: "install",
    }
)


@dataclass(frozen=True)
class ParsedArguments:
    operands: list[str] = field(default_factory=list)
    values: list[tuple[str, str]] = field(default_factory=list)
    switches: list[str] = field(default_factory=list)
    """The flags that were given no value."""

    def values_of(self, *flags: str) -> list[str]:
        return [value for flag, value in self.values if flag in flags]


class Flags:
    """Names are separated by white space. `refused` only improves the reason: what is not listed is refused anyway."""

    def __init__(
        self,
        *,
        switches: str = "",
        valued: str = "",
        pairs: str = "",
        lists: str = "",
        refused: Mapping[Why, str] | None = None,
        dashed_values: bool = False,
    ) -> None:
        arities = {switches: 0, valued: 1, pairs: 2, lists: 1}
        self.arity = {name: count for names, count in arities.items() for name in names.split()}
        self.refused = by_name(refused or {})
        self._lists = frozenset(lists.split())
        # getopt takes whatever follows as the value. The cloud programs may see a flag there instead.
        self._dashed_values = dashed_values

    def parse(self, words: Sequence[str]) -> ParsedArguments:
        arguments, rest = ParsedArguments(), deque(words)
        while rest:
            if is_flag(word := rest.popleft()):
                (*before, flag), attached = self._split(word)
                values = self._values(flag, attached, rest)
                arguments.values.extend((flag, value) for value in values)
                arguments.switches.extend(before if values else [*before, flag])
            else:
                arguments.operands.append(word)
        return arguments

    def _split(self, word: str) -> tuple[list[str], list[str]]:
        """The flags, of which a cluster such as `-nk2` has several, and any value attached to the last."""
        if word.startswith("--"):
            flag, *attached = word.split("=", 1)
            return [self._listed(flag)], attached
        flags = []
        for end, letter in enumerate(word[1:], start=2):
            flags.append(self._listed(f"-{letter}"))
            if self.arity[flags[-1]]:
                return flags, [word[end:].removeprefix("=")] if word[end:] else []
        return flags, []

    def _values(self, flag: str, attached: list[str], rest: deque[str]) -> list[str]:
        values = list(attached)
        while len(values) < self.arity[flag]:
            if not rest or (is_flag(rest[0]) and not self._dashed_values):
                raise RefusedError(flag, Why.NO_VALUE)
            values.append(rest.popleft())
        while flag in self._lists and not attached and rest and not is_flag(rest[0]):
            values.append(rest.popleft())
        return values

    def _listed(self, flag: str) -> str:
        if flag in self.arity:
            return flag
        # argparse and getopt accept abbreviations, so `--endp` is `--endpoint-url`.
        abbreviated = (why for name, why in self.refused.items() if flag != "--" and name.startswith(flag))
        raise RefusedError(flag, self.refused.get(flag) or next(abbreviated, Why.UNLISTED))


def is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


class Subcommands:
    def __init__(
        self,
        program: str,
        *,
        reads: Mapping[str, str],
        refused: Mapping[Why, str],
        flags: Flags,
        global_flags: str,
    ) -> None:
        """`reads` maps groups, separated by commas, to their verbs. `refused` holds prefixes, also with commas."""
        self.program, self.flags = program, flags
        self.reads = frozenset(
            (*group.split(), verb)
            for groups, verbs in reads.items()
            for group in groups.split(",")
            for verb in verbs.split()
        )
        self.refused = {tuple(each.split()): why for why, prefixes in refused.items() for each in prefixes.split(",")}
        self._global_flags = frozenset(global_flags.split())

    def parse(self, words: Sequence[str]) -> tuple[str, ParsedArguments]:
        start = self._start(words)
        path = tuple(takewhile(lambda word: not is_flag(word), words[start:]))
        prefixes = [path[:length] for length in range(len(path), 0, -1)]
        if read := next((prefix for prefix in prefixes if prefix in self.reads), None):
            return " ".join(read), self.flags.parse([*words[:start], *words[start + len(read) :]])
        reasons = [
            *(self.refused.get(prefix) for prefix in prefixes),
            *(REFUSED_VERBS.get(word.partition("-")[0]) for word in reversed(path)),
        ]
        raise RefusedError(" ".join([self.program, *path]), next(filter(None, reasons), Why.UNLISTED))

    def _start(self, words: Sequence[str]) -> int:
        """Only global flags may precede the subcommand: of any other, the program may take the next word as a value."""
        start = 0
        while start < len(words) and is_flag(word := words[start]):
            flag, equals, _ = word.partition("=")
            if flag not in self._global_flags:
                self.flags.parse(words[start:])
                raise RefusedError(word, Why.MISPLACED)
            start += 1 if equals else 1 + self.flags.arity[flag]
        self.flags.parse(words[:start])
        return start
