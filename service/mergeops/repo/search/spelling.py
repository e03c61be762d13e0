"""Corrects a slip of the finger in a question, such as `verison`."""

import re
from collections.abc import Sequence

from mergeops.repo.search.index import index_of
from mergeops.repo.search.vocabulary import STOP_WORDS, USUAL_SUBJECTS
from mergeops.repo.search.words import stem
from mergeops.repo.snapshot import Snapshot

# A shorter word is too near to too many others.
PLAIN_WORD = re.compile(r"(?<![\w./-])[A-Za-z][a-z]{4,19}(?![\w/-]|\.\w)")
MAX_WORDS = 40


def corrections(question: str, snapshots: Sequence[Snapshot]) -> dict[str, str]:
    """For each word that no file has, a word of the paths or a usual subject that is one slip away."""
    indexes, found = list(map(index_of, snapshots)), {}
    for word in list(dict.fromkeys(PLAIN_WORD.findall(question)))[:MAX_WORDS]:
        typed = word.lower()
        if typed not in STOP_WORDS and not any(each.in_content(stem(typed)) for each in indexes):
            known = (*USUAL_SUBJECTS, *indexes[0].path_words)
            if meant := next((each for each in known if _is_slip(typed, each)), None):
                found[word] = meant
    return found


def corrected(question: str, fixes: dict[str, str]) -> str:
    return PLAIN_WORD.sub(lambda word: fixes.get(word[0], word[0]), question)


def _is_slip(typed: str, meant: str) -> bool:
    """One character is missing or extra, or two are swapped. A wrong letter would too often make another word."""
    if typed[0] != meant[0] or abs(len(typed) - len(meant)) > 1 or typed == meant:
        return False
    shorter, longer = sorted((typed, meant), key=len)
    if len(shorter) < len(longer):
        return any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))
    return any(typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] == meant for at in range(len(typed) - 1))
