"""Finds the secrets among the values of a text's outline, by the place of each."""

import re
from collections.abc import Iterator

from mergeops.secrets.entries import QUOTED, TextEntry, unquoted
from mergeops.secrets.expressions import is_config, is_expression, is_sentence, literals_in
from mergeops.secrets.flows import Flow
from mergeops.secrets.in_value import is_encrypted, secret_sign
from mergeops.secrets.literals import is_filled_in
from mergeops.secrets.names import Meaning, meaning_of
from mergeops.secrets.outline import outline
from mergeops.secrets.patterns import lazily
from mergeops.secrets.places import Place, Storage
from mergeops.secrets.signs import Secret, Sign

LINE_CONTENT = lazily(r"\S(?:[^\r\n]*\S)?")
ASSIGNMENT = lazily(rf"""["']?([\w./-]+)=(?:{QUOTED}|.)""")
# An `/etc/passwd` holds no passwords.
ACCOUNTS = lazily(r"\w+:x:\d+:")
MAX_NESTED_BLOCKS = 5


class TextFields:
    def __init__(self, text: str, place: Place, flow: Flow, nesting: int = 0) -> None:
        self.secrets: list[Secret] = []
        self.public: list[tuple[int, int]] = []
        """The spans of values that may look random, but whose keys say that they are no secrets."""
        self._text, self._flow, self._nesting = text, flow, nesting
        for root in outline(text):
            self._read_members(root, place)

    def _read_members(self, parent: TextEntry, place: Place) -> None:
        members = parent.members or []
        by_key = {each.key: each for each in members}

        def sibling(key: str) -> str:
            return unquoted(self._written(by_key[key])) if key in by_key else ""

        previous = ""
        for entry in members:
            if entry.labels or entry.key == "locals":
                self._read_members(entry, _block_place(entry))
            elif entry.key is not None:
                self._read(entry, self._following_flow(place.member(entry.key, sibling)))
            elif not entry.is_loose:
                self._read(entry, place.item(None if unquoted(self._written(entry)).startswith("--") else previous))
                previous = unquoted(self._written(entry))
            elif not entry.is_comment and (place.storage or (parent.key and parent.sign.strip() == ":")):
                self._read(entry, place)  # A value that goes on, or starts, below its key.

    def _following_flow(self, place: Place) -> Place:
        if self._flow.keys and place.storage is not Storage.STORED and self._flow.takes(place.keys):
            return place._replace(storage=Storage.FEEDS, depth_in_flow=0)
        return place

    def _read(self, entry: TextEntry, place: Place) -> None:
        if entry.end:
            if is_encrypted(place) or meaning_of(place.key) is Meaning.IDENTIFIER:
                self.public.append((entry.start, entry.end))
            (self._read_block if entry.is_block else self._read_value)(entry, place)
        if entry.members:
            self._read_members(entry, place)

    def _read_value(self, entry: TextEntry, place: Place) -> None:
        written, start = self._written(entry), entry.start
        if place.storage and entry.key is None and (assignment := ASSIGNMENT.match(written)) and written[-1] != "=":
            # As in `literals: ["LOGIN=x"]`.
            inner = unquoted(written)[len(assignment[1]) + 1 :]
            self._judge(place.member(assignment[1]), start + assignment.end(1) + 1, inner)
        elif not secret_sign(place, unquoted(written)) and not is_filled_in(unquoted(written)):
            return
        elif is_expression(written, entry.sign, place.key):
            for offset, literal in literals_in(written):
                self._judge(place, start + offset, literal)
        elif place.storage is Storage.STORED or not is_sentence(written, place.key, is_comment=entry.is_comment):
            self._judge(place, start, written)

    def _read_block(self, entry: TextEntry, place: Place) -> None:
        written = self._written(entry)
        lines = list(LINE_CONTENT.finditer(written))
        if place.storage is Storage.FEEDS and is_config(written):
            place = place._replace(storage=Storage.PART)
        is_named = meaning_of(place.key) is Meaning.SECRET and not ACCOUNTS.match(written)
        is_secret = place.storage >= Storage.FEEDS or is_named or len(lines) == 1
        spelled_out = "\n".join(each[0] for each in lines if not is_filled_in(each[0]))
        if is_secret and (sign := secret_sign(place, spelled_out)):
            self.secrets += _lines_of(lines, entry.start, sign, place.key)
        if self._nesting < MAX_NESTED_BLOCKS:
            # It is often a config file. Its first line is indented again, to stand level with the others.
            margin = entry.start - self._text.rfind("\n", 0, entry.start) - 1
            inner = TextFields(" " * margin + written, place, self._flow, self._nesting + 1)
            shift = entry.start - margin
            self.secrets += (each._replace(start=each.start + shift, end=each.end + shift) for each in inner.secrets)
            self.public += ((start + shift, end + shift) for start, end in inner.public)

    def _judge(self, place: Place, start: int, written: str) -> None:
        if sign := secret_sign(place, unquoted(written)):
            self.secrets.append(Secret(start, start + len(written), unquoted(written), sign, described(place.key)))

    def _written(self, entry: TextEntry) -> str:
        return self._text[entry.start : entry.end]


def described(key: str) -> str:
    return f"The value of `{key}`"


def _lines_of(lines: list[re.Match[str]], start: int, sign: Sign, key: str) -> Iterator[Secret]:
    for line in lines:
        if not is_filled_in(line[0]):
            yield Secret(start + line.start(), start + line.end(), line[0], sign, described(key))


def _block_place(block: TextEntry) -> Place:
    """An HCL block starts anew: its arguments go by its type, and a variable or an output by its name."""
    if block.key in ("variable", "output", "dynamic"):
        return Place(block.labels[:1])
    return Place(kind=block.labels[0] if block.key == "resource" else "")
