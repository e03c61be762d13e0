"""How `mergeops doctor` tries a system."""

from collections.abc import Callable
from typing import Any

Probe = Callable[[Any], str | None]
"""Makes one small read at an endpoint from the settings, through the client that the tools use.

It raises MergeopsError if the system does not answer. If it answers but cannot be of use, the probe says what is
lacking, such as "no recent line with the label `namespace`".
"""
