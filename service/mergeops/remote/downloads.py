"""Downloads a page through the cache."""

import hashlib

from mergeops.remote.cache import Cache
from mergeops.remote.errors import FetchError
from mergeops.remote.session import Page, Session


def pinned_page(session: Session, cache: Cache, url: str, digest: str, accept: str = "*/*") -> Page:
    """Content that is known by its SHA-256 is downloaded once."""
    digest = digest.removeprefix("sha256:").lower()
    if (kept := cache.read(digest)) is not None and hashlib.sha256(kept).hexdigest() == digest:
        return Page(kept, {}, url)
    page = session.get(url, {"Accept": accept})
    if hashlib.sha256(page.body).hexdigest() != digest:
        raise FetchError("the download does not match its digest")
    cache.write(digest, page.body)
    return page


def current_page(session: Session, cache: Cache, url: str, accept: str = "*/*") -> Page:
    """The host is always asked, but need not send again what has not changed, such as a large index."""
    tag, _, kept = (cache.read(url) or b"").partition(b"\n")
    page = session.get(url, {"Accept": accept} | ({"If-None-Match": tag.decode()} if tag else {}))
    if tag and page.is_unchanged:
        return page._replace(body=kept)
    if page.body and (new_tag := page.headers.get("etag", "")) and new_tag.isascii():
        cache.write(url, new_tag.encode() + b"\n" + page.body)
    return page
