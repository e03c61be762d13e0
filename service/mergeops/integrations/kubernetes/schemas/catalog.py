"""Reads the catalog of schemas that the server names: a folder or an address that has `GROUP/kind_VERSION.json`."""

import json
import re
from pathlib import Path
from time import monotonic

from mergeops.core.errors import UnreachableError
from mergeops.core.recent import Recent
from mergeops.integrations.kubernetes.schemas.built_in import Schema

MAX_SCHEMA_BYTES = 8_000_000
TIMEOUT_SECONDS = 5
# An answer is reused for this long, and so is the lack of one.
REUSE_SECONDS = 600
# A PR chooses the group and the kind. Only plain names become a path.
PLAIN_PATH = r"[a-z0-9][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)+/[a-z0-9]+_[a-z0-9-]+\.json"
MAX_PATH_CHARS = 250

_downloads = Recent[bytes](max_entries=1024, max_size=32_000_000)
_failures = Recent[str](max_entries=8, max_size=8)


def schema_in_catalog(catalog: str, api_version: str, kind: str) -> Schema | None:
    """None if the catalog lacks it. Raises UnreachableError if the catalog cannot be read."""
    group, _, version = api_version.rpartition("/")
    path = f"{group}/{kind.lower()}_{version}.json"
    if len(path) > MAX_PATH_CHARS or not re.fullmatch(PLAIN_PATH, path):
        return None
    content = _downloaded(catalog, path) if "://" in catalog else _read(Path(catalog), path)
    if len(content) > MAX_SCHEMA_BYTES:
        raise UnreachableError(f"{path} is larger than {MAX_SCHEMA_BYTES // 1_000_000} MB")
    try:
        schema = json.loads(content) if content else None
    except (ValueError, RecursionError):
        raise UnreachableError(f"{path} is not JSON") from None
    return schema if isinstance(schema, dict) else None


def _read(folder: Path, path: str) -> bytes:
    if not folder.is_dir():
        raise UnreachableError("its folder does not exist")
    try:
        with (folder / path).open("rb") as file:
            return file.read(MAX_SCHEMA_BYTES + 1)
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise UnreachableError(f"{path}: {error.strerror}") from None


def _downloaded(address: str, path: str) -> bytes:
    """A catalog that is down is left alone for a minute, so that a review waits for it only once."""
    minute = address, monotonic() // 60
    if reason := _failures.find(minute):
        raise UnreachableError(reason)
    try:
        url = f"{address.rstrip('/')}/{path}"
        return _downloads.get((url, monotonic() // REUSE_SECONDS), lambda: _download(url), len)
    except UnreachableError as error:
        _failures.keep(minute, str(error), 1)
        raise


def _download(url: str) -> bytes:
    """It follows no redirect, and sends no credential."""
    import httpx2

    deadline, content = monotonic() + TIMEOUT_SECONDS, bytearray()
    try:
        with httpx2.stream("GET", url, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code == httpx2.codes.NOT_FOUND:
                return b""
            if response.status_code != httpx2.codes.OK:
                raise UnreachableError(f"it answered {response.status_code}")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_SCHEMA_BYTES:
                    break
                if monotonic() > deadline:
                    raise UnreachableError(f"it did not answer within {TIMEOUT_SECONDS} s")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise UnreachableError(f"it could not be reached ({type(error).__name__})") from None
    return bytes(content)
