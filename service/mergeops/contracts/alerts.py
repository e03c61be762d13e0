"""How an integration receives alerts. The server authenticates a webhook and stores what the parser makes of it."""

from collections.abc import Callable

from mergeops.core.alert_groups import AlertGroup
from mergeops.core.settings import AlertReceiver
from mergeops.secrets.redactor import Redactor

AlertParser = Callable[[bytes, AlertReceiver, Redactor, float], AlertGroup]
"""From a request's body, the receiver whose token it bore, and the time. Raises ValidationError for a bad body."""
