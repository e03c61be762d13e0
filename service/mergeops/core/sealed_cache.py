"""Keeps results on disk, where only someone who knows all of a result's inputs can find it or read it.

The caller gives a digest of the inputs, which is never stored. An entry's name and the key that encrypts it are both
derived from that. An entry that is damaged, or was moved from another name, fails to decrypt and counts as missing.
"""

import hmac
import os
import zlib
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from mergeops.core.cache_folder import BLOCK_BYTES, make_private, make_room, mark_used, scratch_in

# Each has an equal share of the size, so that a write need only look at one of them to make room.
SUBFOLDERS = 64
NONCE_BYTES = 12


class SealedCache:
    """A disk that is full or read-only, or a folder that vanishes, costs only time."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder, self._share = folder, max_bytes // SUBFOLDERS

    def read(self, digest: bytes) -> bytes | None:
        with suppress(OSError, InvalidTag, ValueError):
            self._require_private()
            sealed = mark_used(self._path(digest)).read_bytes()
            return zlib.decompress(_cipher(digest).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], None))
        return None

    def write(self, digest: bytes, content: bytes) -> None:
        nonce, path = os.urandom(NONCE_BYTES), self._path(digest)
        sealed = nonce + _cipher(digest).encrypt(nonce, zlib.compress(content, level=1), None)
        if (room_for_others := self._share - max(len(sealed), BLOCK_BYTES)) < 0:
            return
        with suppress(OSError):
            make_private(self._folder)
            self._require_private()
            make_private(path.parent)
            make_room(path.parent, room_for_others, spares_in_use=False)
            with scratch_in(path.parent) as scratch:
                (scratch / "entry").write_bytes(sealed)
                (scratch / "entry").replace(path)

    def _require_private(self) -> None:
        """Whoever knows some inputs could forge their entry, if they could also write here."""
        status = self._folder.stat()
        if status.st_uid != os.geteuid() or status.st_mode & 0o077:
            raise PermissionError(f"{self._folder} is open to other users")

    def _path(self, digest: bytes) -> Path:
        name = hmac.digest(digest, b"name", "sha256")
        return self._folder / f"{name[0] % SUBFOLDERS:02}" / name.hex()


def _cipher(digest: bytes) -> AESGCM:
    return AESGCM(hmac.digest(digest, b"key", "sha256"))
