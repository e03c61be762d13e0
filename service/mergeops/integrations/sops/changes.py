"""Which of a SOPS file's keys a change adds, removes or gives another value.

`sops edit` and `sops set` keep the data key, and the ciphertext of each value that stays the same. `sops rotate`, or
decrypting and encrypting again, gives every value a new ciphertext. Then only a new length proves a new value.
"""

from collections.abc import Sequence

from mergeops.core.caching import cached_property
from mergeops.integrations.sops.files import CIPHERTEXT, Document, Value, by_label

MAX_NAMED = 8


def listed(labels: Sequence[str]) -> str:
    rest = len(labels) - MAX_NAMED
    return ", ".join(labels[:MAX_NAMED]) + (f" and {rest} more" if rest > 0 else "")


class FileChange:
    def __init__(self, before: list[Document], after: list[Document]) -> None:
        self.before, self.after = before, after
        with_names = max(len(before), len(after)) > 1
        self.was, self.now = (by_label(each, with_names=with_names) for each in (before, after))
        self._old_ciphertexts = {each.text for each in self.was.values() if each.is_encrypted}

    def keeps_data_key(self, document: Document) -> bool:
        """A ciphertext, or a recipient's copy of the key, that is in both versions proves it."""
        return not self._old_proofs.isdisjoint(_proofs_of_key(document))

    @cached_property
    def _old_proofs(self) -> set[str]:
        return set[str]().union(*map(_proofs_of_key, self.before))

    def summary(self) -> str:
        was, now = self.was, self.now
        edited = {value for each in self.after if self.keeps_data_key(each) for value in each.values}
        both = [(label, was[label], now[label]) for label in now if label in was]
        differing = [(label, old, new) for label, old, new in both if old.text != new.text]
        changed = [label for label, old, new in differing if self._is_changed(old, new, is_edit=new in edited)]
        certain = set(changed)
        groups = {
            "adds": [label for label, each in now.items() if label not in was and (each.is_encrypted or was)],
            "removes": [label for label in was if label not in now],
            "changes": changed,
        }
        known = "; ".join(f"{verb} {listed(labels)}" for verb, labels in groups.items() if labels)
        sentences = [f"The change {known}."] if known else []
        if unsure := [label for label, _, _ in differing if label not in certain]:
            sentences.append(f"It encrypts {listed(unsure)} anew, which does not show whether a value changed.")
        return " ".join(sentences) or "No value's ciphertext changes."

    def _is_changed(self, old: Value, new: Value, *, is_edit: bool) -> bool:
        if not old.is_encrypted and not new.is_encrypted:
            return not CIPHERTEXT.search(new.text)  # It may hold a whole SOPS file.
        if old.is_encrypted != new.is_encrypted:
            return old.size != new.size
        # Equal values under the same keys, as in a list, come to share one ciphertext.
        return old.size != new.size or (is_edit and new.text not in self._old_ciphertexts)


def _proofs_of_key(document: Document) -> set[str]:
    copies = (each.text for each in document.metadata if each.path[-1] == "enc")
    return {*copies, *(each.text for each in document.values if each.is_encrypted)}
