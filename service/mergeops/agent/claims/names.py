"""Finds names, hosts and versions in text, whole: `1.2.3` is not in `1.2.30`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mergeops.agent.claims.entries import Entry
from mergeops.agent.claims.times import WEEKDAYS, schedule_in_words
from mergeops.repo.search.words import words

# Plain words of which a setting holds one, so that saying another is a mistake.
ALTERNATIVES = [
    frozenset(each.split())
    for each in (
        "trace debug info warn",
        "hourly daily weekly monthly",
        "tcp udp",
        "spot demand",
        "clusterip nodeport loadbalancer externalname",
        "recreate rolling",
        "postgres mysql mariadb mongodb",
        "amd64 arm64",
        "nginx traefik haproxy",
        " ".join(WEEKDAYS),
    )
]
SPELLINGS = {"warning": "warn", "nightly": "daily", "postgresql": "postgres"} | {f"{day}s": day for day in WEEKDAYS}
HASH = re.compile(r"(?:^|[-:@])(?=[a-f]*\d)[0-9a-f]{7,}$")


def has_name(text: str, name: str) -> bool:
    """A hash may be cut short."""
    end = "" if HASH.search(name) else r"(?![^\W_])"
    return name.lower() in text.lower() and bool(re.search(rf"(?<![^\W_]){re.escape(name)}{end}", text, re.IGNORECASE))


def has_hash(text: str, start: str) -> bool:
    """The start of a hash may be all digits, and so look like a number."""
    hashes = re.findall(r"\b(?=\d*[a-f])[0-9a-f]{12,}\b", text)
    return bool(HASH.match(start)) and any(each.startswith(start) for each in hashes)


def has_version(text: str, version: str) -> bool:
    """`1.29` is a true name for `v1.29.3`."""
    return bool(re.search(rf"(?<![\d.]){re.escape(version.lower().removeprefix('v'))}(?!\d)", text.lower()))


def has_host(text: str, host: str, *, as_domain: bool = False) -> bool:
    host = re.sub(r"^\w+://", "", host)
    # A dash between addresses makes a range, and is no part of either.
    text = re.sub(r"(?<=\d)-(?=\d+(?:\.\d+){3})", " ", text) if "-" not in host else text
    start = r"(?<![\w-])" if as_domain else r"(?<![\w-])(?<!\w\.)"
    return bool(re.search(rf"{start}{re.escape(host)}(?![\w-]|\.\w)", text, re.IGNORECASE))


def parts_of(name: str, evidence: str) -> list[str]:
    """The pieces in which a file may keep it: an image and its tag, the keys of a path, or a template and its input."""
    name = re.sub(r"^\w+://", "", name)
    for dot in re.finditer(r"\.", name):
        if re.search(rf"(?<![\w.-]){re.escape(name[: dot.end()])}(?:\{{\{{|\$)", evidence):
            return [name[: dot.start()], name[dot.end() :]]
    return [each for each in re.split(r"[:@/]", name) if each]


def has_term(text: str, term: str) -> bool:
    """`self-heal` is in `selfHeal`."""
    return "".join(words(term)).removesuffix("s") in "".join(words(text))


def near_misses(term: str, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Entries whose value is spelled like the term but for one part, as `gp2` is like `gp3`."""
    said = _pieces(term)
    for entry in entries:
        written = _pieces(entry.scalar) if re.fullmatch(r"[\w-]+", entry.scalar) else []
        if len(said) == len(written) > 1 and sum(a != b for a, b in zip(said, written, strict=True)) == 1:
            yield entry


def other_alternative(sentence: str, entries: Sequence[Entry]) -> tuple[str, Entry] | None:
    """A word of the sentence that the evidence lacks, and the entry that has its alternative instead."""
    said, settings = _choices(sentence), [each for each in entries if not each.is_remark]
    everything = " ".join(part for each in settings for part in (each.key, each.value, each.location, *each.above))
    for entry in settings:
        written = _choices(entry.value)
        for group in ALTERNATIVES:
            if group & written - said and (wrong := group & said - _choices(everything)):
                return min(wrong), entry
    return None


def _choices(text: str) -> set[str]:
    found = re.findall(r"\w+", " ".join([text.lower(), *schedule_in_words(text)]))
    return {SPELLINGS.get(each, each) for each in (*found, *words(text))}


def _pieces(name: str) -> list[str]:
    return [piece for word in words(name) for piece in re.findall(r"\d+|\D+", word)]
