"""Keeps one issue true. Its text is edited, which notifies nobody; only resolving and firing again draw a comment."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mergeops.flows.alerts.allowance import Allowance
from mergeops.flows.services import Services
from mergeops.github.api import GitHubError
from mergeops.github.repository import GitHubRepo, find_issue, open_issue, update_issue
from mergeops.store.alerts import IssueState

EDIT_SECONDS = 60
SETTLE_SECONDS = 30 * 60
GONE = (404, 410)


@dataclass(frozen=True)
class IssueContent:
    title: str
    pages: Sequence[str]
    """The description, and then the comments that continue it."""
    is_firing: bool
    since: float
    note: str
    """What to say if its subscribers believe otherwise."""


class AlertIssue:
    """The GitHub issue of an alert group or a storm. It changes `state`, which the caller stores even on failure."""

    def __init__(self, services: Services, repo: GitHubRepo, allowance: Allowance, state: IssueState) -> None:
        self._services, self._repo, self._allowance, self._state = services, repo, allowance, state

    def show(self, wanted: IssueContent) -> float | None:
        """Gives the time at which to come back for what it held back, if it held anything back."""
        state = self._state
        try:
            return self._show(wanted)
        except GitHubError as error:
            if error.status not in GONE or not state.number:
                raise
        # Someone deleted it.
        state.key, state.number, state.pages = f"{state.key}/after/{state.number}", None, []
        state.said_firing = wanted.is_firing
        return self._show(wanted) if wanted.is_firing else None

    def _show(self, wanted: IssueContent) -> float | None:
        state, now, held = self._state, self._allowance.now(), []
        for page in wanted.pages[len(state.pages) :]:
            self._add_page(wanted.title, page)
        has_news = wanted.is_firing != state.said_firing
        # Once it has come back, it may be flapping, so it must stay resolved for a while to be called so.
        if has_news and not wanted.is_firing and state.notes and now < wanted.since + SETTLE_SECONDS:
            has_news = False
            held.append(wanted.since + SETTLE_SECONDS)
        stale = [index for index, page in enumerate(wanted.pages) if state.pages[index][1] != _digest(page)]
        if stale and not has_news and now < state.written_at + EDIT_SECONDS:
            return min([*held, state.written_at + EDIT_SECONDS])
        for index in stale:
            self._allowance.take_write(is_quiet=not has_news)
            self._edit_page(index, wanted.pages[index])
        if stale:
            state.written_at = now
        if has_news:
            self._announce(wanted)
        return min(held, default=None)

    def _add_page(self, title: str, page: str) -> None:
        state, repo = self._state, self._repo
        if state.number:
            state.pages.append(self._comment(f"page/{len(state.pages)}", page))
            return
        author = self._services.github.login
        opened = self._once(
            "issue", page, lambda mark: find_issue(repo, author, mark), lambda body: open_issue(repo, title, body)
        )
        state.number, state.pages, state.written_at = opened[0], [opened], self._allowance.now()
        self._audit(title=title, body=page)

    def _edit_page(self, index: int, page: str) -> None:
        page_id, _ = self._state.pages[index]
        if index == 0:
            update_issue(self._repo, page_id, body=page)
        elif not self._repo.edit_comment(page_id, page):
            page_id, _ = self._comment(f"page/{index}/after/{page_id}", page)
        self._state.pages[index] = (page_id, _digest(page))

    def _announce(self, wanted: IssueContent) -> None:
        state = self._state
        if wanted.is_firing:
            self._allowance.take_write()
            update_issue(self._repo, self._number, state="open")
        self._comment(f"note/{state.notes}", wanted.note)
        state.said_firing, state.notes = wanted.is_firing, state.notes + 1
        self._audit(body=wanted.note)

    def _comment(self, name: str, text: str) -> tuple[int, str]:
        def find(marker: str) -> int | None:
            return next((each.id for each in self._repo.comments(self._number) if marker in (each.body or "")), None)

        return self._once(name, text, find, lambda body: self._repo.add_comment(self._number, body))

    def _once(
        self, name: str, text: str, find: Callable[[str], int | None], post: Callable[[str], int]
    ) -> tuple[int, str]:
        """Its id, and its text's digest: empty if an earlier attempt posted it, perhaps with other text."""
        digest = ""

        def act(marker: str) -> str:
            nonlocal digest
            digest = _digest(text)
            return str(post(f"{text}\n\n<!-- mergeops:{marker} -->"))

        self._allowance.take_write()
        key = self._state.key
        posted = self._services.effects.once(f"{key}/{name}", key, lambda marker: str(find(marker) or ""), act)
        return int(posted), digest

    @property
    def _number(self) -> int:
        assert self._state.number
        return self._state.number

    def _audit(self, **data: object) -> None:
        self._services.audit.append(f"{self._repo.name}#{self._number}", self._state.key, "alert", **data)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
