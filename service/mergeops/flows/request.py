"""What the handler of a `/mergeops` command is given."""

from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog
from mergeops.core.caching import cached_property
from mergeops.core.roles import Role
from mergeops.flows.planning import catalog_at
from mergeops.flows.propose import Proposer
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.jobs import Message
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot


@dataclass
class CommentRequest:
    """A request from a person who may make one, with the repository and the thread that it was made in."""

    services: Services
    thread: Thread
    message: Message
    text: str
    """What follows `/mergeops` in the message."""
    main: Snapshot
    """The default branch."""
    config: RepoConfig
    role: Role | None
    """The author's role in the repository."""
    waited_seconds: float

    @cached_property
    def cluster(self) -> str | None:
        """The cluster that the thread last switched to, if the repository is still bound to it."""
        bound = self.services.settings.bound_clusters(self.message.repo)
        questions = self.services.conversations.questions(self.message.thread) if bound else []
        name = next((each.text for each in reversed(questions) if each.kind == "cluster"), None)
        return name if name in bound else None

    @cached_property
    def catalog(self) -> Catalog:
        return catalog_at(self.services.settings, self.main, self.config, self.thread.sources.fetcher(self.main))

    @cached_property
    def proposer(self) -> Proposer:
        return Proposer(self.services, self.thread, self.main, self.config, self.cluster)
