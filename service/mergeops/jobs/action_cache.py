"""Lets a run of the Action use a folder that an Actions cache carries from one run to the next.

Anyone who can open a pull request can read such a cache. So only a push to the default branch writes to the folder,
and that run reads nothing with a login. Any other run works on a copy, which ends with the run.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from mergeops.core import results
from mergeops.core.settings import Settings
from mergeops.github.jobs import Job, Push


def use_cache(folder: Path, job: Job | None, settings: Settings) -> None:
    """The data directory of the settings must be the run's own."""
    if isinstance(job, Push):
        results.keep_on_disk(folder, settings.cache_megabytes, is_shared=True)
        return
    # Until the first push, there is nothing to copy.
    with suppress(OSError):
        shutil.copytree(folder / results.FOLDER, settings.data_dir / results.FOLDER).chmod(0o700)
    results.keep_on_disk(settings.data_dir, settings.cache_megabytes, is_shared=True)
