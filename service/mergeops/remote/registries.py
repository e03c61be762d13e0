"""Reads one repository of an OCI registry."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urljoin

from mergeops.core.versions import newest_first, newest_matching
from mergeops.remote.cache import Cache
from mergeops.remote.downloads import pinned_page
from mergeops.remote.errors import FetchError
from mergeops.remote.session import LOOPBACK, Session

MAX_TAG_PAGES = 50
MANIFESTS = "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json"
DIGEST = re.compile(r"sha256:[0-9a-f]{64}")
TAG = re.compile(r"\w[\w.-]{0,127}", re.ASCII)
VERSION_TAG = re.compile(r"v?\d+\.\d+\.\d+[\w.-]*")
PARTIAL_VERSION = re.compile(r"v?[\dxX]+(\.[\dxX]+){0,2}")


class Registry:
    """A tag cannot hold the `+` of a version, so Helm and Flux write `_`."""

    def __init__(self, session: Session, cache: Cache) -> None:
        self._session, self._cache, source = session, cache, session.source
        scheme = "http" if source.host.partition(":")[0] in LOOPBACK else "https"
        self._url = f"{scheme}://{source.api_host}/v2/{source.path}"

    def versions(self) -> list[str]:
        """Other tags, such as those of signatures, are left out."""
        url, tags = f"{self._url}/tags/list", list[str]()
        with _expecting_registry():
            for _ in range(MAX_TAG_PAGES):
                page = self._session.get(url)
                tags += json.loads(page.body)["tags"] or []
                if not (following := re.search(r'<([^>]+)>; *rel="?next', page.headers.get("link", ""))):
                    return [tag.replace("_", "+") for tag in tags if VERSION_TAG.fullmatch(tag)]
                url = urljoin(page.url, following[1])
        raise FetchError(f"its tags fill more than {MAX_TAG_PAGES} pages")

    def layer(self, version: str, media_type: str) -> bytes:
        """The first layer of that type, or with no type, the first of all."""
        with _expecting_registry():
            layers = json.loads(self._manifest(version))["layers"]
            digests = [each["digest"] for each in layers if media_type in ("", each["mediaType"])]
            if not digests or not DIGEST.fullmatch(digests[0]):
                raise FetchError(f"it has no layer of the type {media_type}" if media_type else "it has no layer")
        return pinned_page(self._session, self._cache, f"{self._url}/blobs/{digests[0]}", digests[0]).body

    def _manifest(self, version: str) -> bytes:
        if DIGEST.fullmatch(digest := version.rpartition("@")[2]):
            return pinned_page(self._session, self._cache, f"{self._url}/manifests/{digest}", digest, MANIFESTS).body
        tag = version.replace("+", "_")
        if not VERSION_TAG.fullmatch(tag) and (PARTIAL_VERSION.fullmatch(tag) or not TAG.fullmatch(tag)):
            tag = self._newest(version)
        return self._session.get(f"{self._url}/manifests/{tag}", {"Accept": MANIFESTS}).body

    def _newest(self, wanted: str) -> str:
        """`1.2` is a range, unless no version is in it: then it may be a tag."""
        available = self.versions()
        if found := newest_matching(wanted, available):
            return found.replace("+", "_")
        if re.fullmatch(r"v?\d+(\.\d+)?", wanted):
            return wanted
        known = f"; its newest are {', '.join(newest_first(available)[:5])}" if available else ""
        raise FetchError(f"its repository has no version {wanted or 'that is released'}{known}")


@contextmanager
def _expecting_registry() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise FetchError("its host did not answer as a registry does") from error
