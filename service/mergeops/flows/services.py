"""What flows work with, built once per process."""

import logging
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from mergeops.core.caching import cached_property
from mergeops.core.settings import Settings
from mergeops.secrets.redactor import Redactor
from mergeops.store.alerts import Alerts
from mergeops.store.audit import AuditLog
from mergeops.store.conversations import Conversations
from mergeops.store.counters import Usage
from mergeops.store.database import Database
from mergeops.store.effects import Effects
from mergeops.store.inbox import Inbox
from mergeops.store.leases import RateLimits
from mergeops.store.plans import Plans
from mergeops.store.watches import Watches
from mergeops.tools.extensions import InstalledExtensions

if TYPE_CHECKING:
    from mergeops.apps.supplied import SuppliedInputs
    from mergeops.github.app import GitHubApp
    from mergeops.github.jobs import Job


class Services:
    """The settings, the database and the GitHub App: all that a flow needs and that outlives one request."""

    is_action = False
    """True in a run of the GitHub Action, which applies nothing, and remembers only what it leaves on GitHub."""

    def __init__(self, settings: Settings, secrets: Iterable[str] = ()) -> None:
        self.settings = settings
        self.supplied: Mapping[str, SuppliedInputs] = {}
        """The plans and manifests that a workflow hands to the Action, by the commit that they are for."""
        self.redactor = Redactor([*settings.secrets(), *secrets])
        self.database = Database(settings)
        self.audit = AuditLog(self.database, self.redactor)
        self.conversations = Conversations(self.database)
        self.effects = Effects(self.database)
        self.inbox = Inbox(self.database)
        self.plans = Plans(self.database)
        self.watches = Watches(self.database)
        self.alerts = Alerts(self.database)
        self.usage = Usage(self.database)
        self.rate_limits = RateLimits(self.database)

    def submit(self, job: "Job") -> None:
        """Hands work to another queue. A job whose key is known is not run again."""
        self.inbox.add([(job.key, job.model_dump_json())])

    @cached_property
    def extensions(self) -> InstalledExtensions:
        extensions = InstalledExtensions.load(self.settings)
        for problem in extensions.problems:
            logging.getLogger(__name__).warning(problem)
        return extensions

    @cached_property
    def github(self) -> "GitHubApp":
        from mergeops.github.app import GitHubApp

        return GitHubApp(self.settings)
