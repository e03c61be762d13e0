"""What other files say about the secrets in one file."""

from dataclasses import dataclass
from typing import Protocol

from mergeops.secrets.places import Storage

Keys = tuple[str, ...]

# Below these keys, a file holds the input of a chart or of a Terraform module.
INPUT_SECTIONS = frozenset({"values", "valuesObject", "valuesInline", "inputs"})


@dataclass(frozen=True)
class Flow:
    """The parts of a file that end in a Secret, a secret store or a sensitive variable."""

    keys: frozenset[Keys] = frozenset()
    storage: Storage = Storage.NONE
    """That of all its values, as for a `secretGenerator`'s env file."""
    every_line: bool = False
    """As for a key file that a `secretGenerator` reads."""

    def takes(self, keys: Keys) -> bool:
        """Whether the value under these keys flows, with all that is below it."""
        if keys in self.keys:
            return True
        return any(key in INPUT_SECTIONS and keys[index + 1 :] in self.keys for index, key in enumerate(keys))


NO_FLOW = Flow()


class Flows(Protocol):
    """What one commit says about the secrets in each of its files."""

    def flow(self, path: str, text: str) -> Flow: ...

    def is_secret(self, word: str) -> bool:
        """Whether some file holds it as a secret. The first such question reads every file."""
