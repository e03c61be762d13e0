"""Makes a write to an outside system happen once, however often its job runs."""

import hashlib
import secrets
from collections.abc import Callable

import sqlalchemy as sa

from mergeops.core.errors import MergeopsError
from mergeops.secrets.redactor import Redactor
from mergeops.store.database import Store
from mergeops.store.schema import effects

INTERRUPTED = "An earlier attempt was interrupted, and may or may not have taken effect. It is not run again."
RECORD = effects.update().where(effects.c.key == sa.bindparam("of"))


class Effects(Store):
    """Records the intent before an outside write and the result after it, so that a retry does not repeat it."""

    def once(self, key: str, owner: str, find: Callable[[str], str | None], act: Callable[[str], str]) -> str:
        """Runs `act(marker)` unless an earlier attempt did, and gives its result.

        An attempt may die between acting and recording, so the next one first asks `find(marker)`.
        """
        # A random marker cannot be planted beforehand to suppress the write.
        marker = self.standing_marker(key) or secrets.token_hex(12)
        is_first = self._database.write(
            self._database.insert_new(effects), {"key": key, "owner": owner, "marker": marker}
        )
        if not is_first:
            intent = self._database.rows(effects.select().where(effects.c.key == key))[0]
            if intent.result is not None:
                return str(intent.result)
            marker = intent.marker
        may_have_acted = not is_first or self.standing_marker(key)
        result = (find(marker) if may_have_acted else None) or act(marker)
        self._database.write(RECORD, {"of": key, "result": result})
        return result

    def at_most_once(
        self, key: str, owner: str, find: Callable[[str], str | None], act: Callable[[str], str], redactor: Redactor
    ) -> str:
        """For what must not be repeated: only the attempt that recorded the intent acts. Its failure is final too."""
        failure = f"{key}/failure"

        def first_attempt(marker: str) -> str:
            try:
                return redactor.text(act(marker))
            except MergeopsError as error:
                reason = redactor.text(str(error))
            raise MergeopsError(self.remember(failure, owner, lambda: reason))

        def later_attempt(marker: str) -> str:
            if result := find(marker):
                return result
            raise MergeopsError(self.remember(failure, owner, lambda: INTERRUPTED))

        return self.once(key, owner, later_attempt, first_attempt)

    def remember(self, key: str, owner: str, decide: Callable[[], str]) -> str:
        """A decision that a retry must not take anew, such as the time, or a verdict that was already acted on."""
        return self.once(key, owner, lambda _: None, lambda _: decide())

    def owner(self, key: str) -> str | None:
        """The request that first intended this effect."""
        return self._database.scalar(sa.select(effects.c.owner).where(effects.c.key == key))

    def marker(self, key: str) -> str | None:
        """Under which an attempt was made, if one was."""
        return self._database.scalar(sa.select(effects.c.marker).where(effects.c.key == key))

    def result(self, key: str) -> str | None:
        return self._database.scalar(sa.select(effects.c.result).where(effects.c.key == key))

    def is_done(self, key: str) -> bool:
        return self.result(key) is not None

    def standing_marker(self, key: str) -> str | None:
        """The marker under which an effect may exist although this database knows nothing of it."""
        return None


class RepeatableEffects(Effects):
    """For a database that lasts one run. Anyone can work its markers out, so `find` must check who left them."""

    def standing_marker(self, key: str) -> str:
        return hashlib.sha256(key.encode()).hexdigest()[:24]
