"""An open receipt, as the database holds it."""

from pydantic import BaseModel

from mergeops.apply.merges.watch import MergeWatch
from mergeops.github.jobs import PullMerged
from mergeops.store.watches import StoredWatch


class OpenReceipt(BaseModel):
    job: PullMerged
    watch: MergeWatch
    is_quiet: bool
    """A bot's pull request gets a comment only if something is wrong."""
    began_at: float
    moved_at: float
    """When a target last changed its state. The pauses between looks grow from then."""
    published: str = ""
    """A digest of what GitHub was last told."""

    def stored(self) -> StoredWatch:
        return StoredWatch(self.job.thread, self.job.key, self.model_dump_json())
