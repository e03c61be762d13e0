"""Why a remote source could not be had. Each message is a clause that can follow "it was not rendered: "."""

from typing import Literal

from mergeops.core.errors import MergeopsError


class NotFetchedError(MergeopsError):
    """Nothing was downloaded, because fetching is off, the source is not trusted, or its host is not allowed."""


class FetchError(MergeopsError):
    """A download was tried, and failed."""


class HostDownError(FetchError):
    """The host could not be reached, or failed itself."""


def cause_of(error: MergeopsError) -> Literal["remote", "download"]:
    """The cause of the gap that a failed fetch leaves in a rendering."""
    return "remote" if isinstance(error, NotFetchedError) else "download"
