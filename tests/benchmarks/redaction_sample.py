"""Draws a seeded sample of what redaction hides in some checkouts, for someone to label.

    python -m tests.benchmarks.redaction_sample SEED COUNT CHECKOUT...

It prints the hidden values, so use it on public repositories only. Lines that are alike in a repository count once,
and each repository gives an equal share as far as it can, so that no generated file fills the sample.
"""

import random
import sys
from itertools import zip_longest
from pathlib import Path

from mergeops.apps.secret_flows.repository import RepositoryFlows
from mergeops.repo.snapshot import Snapshot, decode, split_lines
from mergeops.secrets.redactor import Redactor

SHOWN_CHARS = 130


def redactions(checkout):
    """Each line that redaction changes: where it is, as it is written, and as it is shown."""
    snapshot = Snapshot.local(checkout, Redactor())
    snapshot.follow_secrets(RepositoryFlows)
    found = {}
    for file, content in snapshot.scan(list(snapshot.files.values())):
        pairs = zip(split_lines(decode(content)), snapshot.redacted_lines(file.path, content), strict=False)
        for number, (written, shown) in enumerate(pairs, 1):
            if written != shown:
                found.setdefault(written.strip(), (f"{checkout.name}/{file.path}:{number}", written, shown))
    return list(found.values())


def from_first_difference(written, shown):
    start = next((index for index, pair in enumerate(zip(written, shown, strict=False)) if len(set(pair)) > 1), 0)
    start = max(0, start - SHOWN_CHARS // 2)
    return written[start:].strip()[:SHOWN_CHARS], shown[start:].strip()[:SHOWN_CHARS]


def main(seed, count, *checkouts):
    generator, shares = random.Random(int(seed)), []
    for checkout in map(Path, checkouts):
        found = redactions(checkout)
        print(f"{checkout.name}: {len(found)} distinct redacted lines")
        shares.append(generator.sample(found, len(found)))
    in_turns = [each for turn in zip_longest(*shares) for each in turn if each]
    for number, (place, written, shown) in enumerate(sorted(in_turns[: int(count)]), 1):
        print(number, place, *from_first_difference(written, shown), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
