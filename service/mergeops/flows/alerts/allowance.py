"""How much alerts may cause, however many there are."""

from collections.abc import Callable

from mergeops.flows.services import Services

MINUTE, TEN_MINUTES, HOUR, DAY = 60, 600, 3600, 24 * 3600
# GitHub takes 80 a minute and 500 an hour. Most of that is left for people's requests.
WRITES = {MINUTE: 20, HOUR: 200}
# Edits notify nobody, so they stop sooner, and leave the rest for what does.
QUIET_WRITES = {MINUTE: 12, HOUR: 120}
INVESTIGATIONS_PER_TEN_MINUTES = 10
LEAST_USEFUL_USD = 0.05
SPEND = "alerts/usd"


class NoWritesLeftError(Exception):
    pass


class Allowance:
    """What alerts may still use of writes to GitHub, new issues, investigations and money.

    Only one thread takes from it, so nothing comes between a check and its record.
    """

    def __init__(self, services: Services, clock: Callable[[], float]) -> None:
        self._usage, self._limits, self.now = services.usage, services.settings.alerts, clock

    def take_write(self, *, is_quiet: bool = False) -> None:
        limits, now = QUIET_WRITES if is_quiet else WRITES, self.now()
        if any(self._usage.within("alerts/writes", seconds, now) >= most for seconds, most in limits.items()):
            raise NoWritesLeftError
        self._usage.add("alerts/writes", now)

    def take_issue(self, repo: str) -> bool:
        return self._take(f"alerts/issues/{repo}", self._limits.issues_per_ten_minutes)

    def take_reinvestigation(self) -> bool:
        """First investigations are bounded by the issues that they open."""
        return self._take("alerts/investigations", INVESTIGATIONS_PER_TEN_MINUTES)

    def reserve_usd(self, key: str) -> float:
        """Set aside before the model is called, so that calls side by side cannot pass the cap together."""
        left = self._limits.daily_usd - self._usage.within(SPEND, DAY, self.now())
        amount = min(left, self._limits.playbook_usd)
        if amount < LEAST_USEFUL_USD:
            return 0
        self._usage.add(SPEND, self.now(), amount, key)
        return amount

    def _take(self, resource: str, most: int) -> bool:
        if has_room := self._usage.within(resource, TEN_MINUTES, self.now()) < most:
            self._usage.add(resource, self.now())
        return has_room
