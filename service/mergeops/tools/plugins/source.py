"""Where a plugin's files are: in a directory, or in the data directory's copy of a commit."""

import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from mergeops.core.errors import InputError
from mergeops.core.extension_settings import PluginSettings
from mergeops.repo.commands import git

FULL_COMMIT = re.compile(r"[0-9a-f]{40}")
# A server that has not yet restarted with the new settings may be running one of these.
SPARE_CHECKOUTS = 5


def plugin_folder(settings: PluginSettings, data_dir: Path) -> Path:
    if settings.git:
        checkout = _checkout(settings.git, (settings.commit or "").lower(), _cache(data_dir)).resolve()
        folder = (checkout / (settings.directory or "")).resolve()
        if not folder.is_relative_to(checkout):
            raise InputError(f"{settings.directory} is outside its git repository.")
    elif settings.directory and not settings.commit:
        folder = settings.directory.expanduser().resolve()
    else:
        raise InputError("give it a `directory`, or `git` and `commit`.")
    if not folder.is_dir():
        raise InputError(f"there is no directory {settings.directory}.")
    return folder


def drop_old_checkouts(plugins: Iterable[PluginSettings], data_dir: Path) -> None:
    """Keeps those of these plugins, and the last few others that were fetched."""
    named, cache = {each.commit.lower() for each in plugins if each.git and each.commit}, _cache(data_dir)
    if not named or not cache.is_dir():
        return
    with _lock(cache), tempfile.TemporaryDirectory(dir=cache) as trash:
        others = (each for each in cache.iterdir() if each.is_dir() and each.name not in (*named, Path(trash).name))
        for each in sorted(others, key=lambda each: -each.stat().st_mtime)[SPARE_CHECKOUTS:]:
            each.rename(Path(trash, each.name))  # Half deleted under its own name, it would pass for whole.


def _cache(data_dir: Path) -> Path:
    return data_dir / "plugins"


def _lock(cache: Path) -> FileLock:
    return FileLock(cache / "checkouts.lock")


def _checkout(url: str, commit: str, cache: Path) -> Path:
    if not FULL_COMMIT.fullmatch(commit):
        raise InputError("`commit` must be all 40 digits of a commit, since a branch or a tag can move.")
    cache.mkdir(parents=True, exist_ok=True)
    with _lock(cache):
        if not (cache / commit).is_dir():
            # It takes its name only when it is whole.
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                git(Path(scratch), "init", "--quiet", "--template=", "checkout")
                work = Path(scratch, "checkout")
                git(work, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, commit)
                git(work, "checkout", "--quiet", "--detach", commit)
                shutil.rmtree(work / ".git")
                work.rename(cache / commit)
    return cache / commit
