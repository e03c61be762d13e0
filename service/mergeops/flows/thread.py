"""The issue or PR that a job is about: what was said there, and the replies and check runs that mergeops posts."""

from contextlib import suppress
from functools import partial

from mergeops.agent.prompt import Post
from mergeops.core.errors import ChoiceNeededError, MergeopsError
from mergeops.flows.access import AccessRefusal
from mergeops.flows.hidden_state import ThreadState
from mergeops.flows.services import Services
from mergeops.flows.sources import RepoSources
from mergeops.github.api import GitHubError, NotFoundError
from mergeops.github.checks import (
    CheckRun,
    add_check_run,
    find_check_run,
    find_same_verdict,
)
from mergeops.github.jobs import Message, ThreadJob
from mergeops.github.repository import GitHubPull, GitHubRepo, Reaction
from mergeops.github.webhooks import Comment
from mergeops.report.comments import render
from mergeops.report.split import split_comment

MAX_EARLIER_COMMENTS = 6


class Thread:
    """An issue or a pull request, as one job sees it. A reply is posted once, however often the job is retried."""

    def __init__(self, services: Services, job: ThreadJob, as_of: float | None = None) -> None:
        self.repo = GitHubRepo(services.github, job.repo, job.installation_id, as_of)
        self.sources = RepoSources(services, self.repo)
        self._services, self.job = services, job
        self._inline_thread = job.inline_thread if isinstance(job, Message) else None

    def other(self, number: int) -> "Thread":
        """Another issue or PR that the same job reports in."""
        return Thread(self._services, self.job.model_copy(update={"number": number}))

    def audit(self, kind: str, **data: object) -> None:
        self._services.audit.append(self.job.thread, self.job.key, kind, **data)

    def posts(self, message: Message) -> list[Post]:
        """The title, the description and people's latest comments before the message."""
        opening = Post(f"the title and description of #{message.number}", f"{message.title}\n{message.description}")
        if message.inline_thread:
            return [opening, *self._inline_posts(message)]
        earlier = [
            Post(f"a comment by {each.user.login}", self._services.redactor.text(each.body))
            for each in (self.repo.comments(message.number) if message.comment_id else [])
            if each.id < (message.comment_id or 0) and each.body and each.user and not each.user.is_bot
        ]
        return [opening, *earlier[-MAX_EARLIER_COMMENTS:]]

    def _inline_posts(self, message: Message) -> list[Post]:
        """The comment that a reply stands under, which is mostly a finding of ours, and the latest replies."""
        earlier = [
            Post(
                f"a comment by {each.user.login} on {each.path}:{each.line or 'an old line'}",
                self._services.redactor.text(each.body),
            )
            for each in GitHubPull(self.repo, message.number).inline_comments()
            if each.thread == message.inline_thread and each.id < (message.comment_id or 0) and each.body and each.user
        ]
        return [*earlier[:1], *earlier[1:][-MAX_EARLIER_COMMENTS:]]

    def own_comments(self, *, with_inline: bool = False) -> list[Comment]:
        comments, login = self.repo.comments(self.job.number), self._services.github.login
        if with_inline:
            comments += GitHubPull(self.repo, self.job.number).inline_comments()
        return [each for each in comments if each.user and each.user.login == login]

    def has_replied(self, key: str) -> bool:
        """Whether an earlier run of the Action did."""
        return self._is_left_by_earlier_run(f"{key}/comment/0")

    def react(self, reaction: Reaction) -> None:
        comment_id = self.job.comment_id if isinstance(self.job, Message) else None
        try:
            self.repo.react(self.job.number, comment_id, reaction, is_inline=bool(self._inline_thread))
        except GitHubError as error:
            # The comment may be gone, or the thread locked. A reply may still get through.
            self.audit("error", problem=str(error))

    def reply(self, body: str, key: str | None = None) -> None:
        """Posts once per key, which by default is the message's own."""
        for index, part in enumerate(split_comment(body)):
            self._post(part, f"{key or self.job.key}/comment/{index}")

    def reply_once(self, body: str, about: str) -> bool:
        """Says something at most once in the thread. False if another message already drew it."""
        key = f"{self.job.thread}/{about}"
        if self._services.effects.owner(f"{key}/comment/0") not in (None, self.job.key) or self.has_replied(key):
            return False
        self.reply(body, key)
        return True

    def refuse(self, refusal: AccessRefusal) -> None:
        """Explains a refusal once to each person. After that, it only reacts."""
        author = self.job.author
        self.audit("gate", allowed=False, author=author, rule=refusal.rule, reason=refusal.reason)
        explanation = render("refused", login=author, refusal=refusal)
        if not self.reply_once(explanation, f"refusal/{author.lower()}/{refusal.rule}"):
            self.react("confused")

    def explanation(self, error: MergeopsError) -> str:
        """The comment that tells a person why their request could not be met, with any choices that they have."""
        if isinstance(error, ChoiceNeededError):
            return render("choices", question=self._services.redactor.text(error.question), choices=error.choices)
        return render("notice", text=self._services.redactor.text(str(error)))

    def keep_updated(self, body: str, about: str, *, only_if_posted: bool = False) -> None:
        """Keeps one comment about a subject, rewriting it each time, and posts it anew if it was deleted."""
        key = f"{self.job.thread}/{about}"
        if only_if_posted and not (self._services.effects.owner(key) or self._is_left_by_earlier_run(key)):
            return
        while not self.repo.edit_comment(int(comment_id := self._post(body, key)), self._rewritten(body, key)):
            key = f"{self.job.thread}/{about}/after/{comment_id}"

    def _post(self, body: str, key: str) -> str:
        def post(marker: str) -> str:
            if self._inline_thread and key.startswith(f"{self.job.key}/"):
                # If the comments on that line were deleted, the reply goes to the conversation.
                with suppress(NotFoundError):
                    pull = GitHubPull(self.repo, self.job.number)
                    return str(pull.reply_inline(self._inline_thread, self._marked(body, marker)))
            return str(self.repo.add_comment(self.job.number, self._marked(body, marker)))

        comment_id = self._services.effects.once(key, self.job.key, self._find, post)
        self.audit("reply", comment_id=comment_id, body=body)
        return comment_id

    def _marked(self, body: str, marker: str) -> str:
        if self._services.is_action:
            body += ThreadState.of(self._services.conversations.thread(self.job.thread), self.job.key).hidden()
        return f"{body}\n\n{_tag(marker)}"

    def _rewritten(self, body: str, key: str) -> str:
        marker = self._services.effects.standing_marker(key)
        return self._marked(body, marker) if marker else body

    def _is_left_by_earlier_run(self, key: str) -> bool:
        marker = self._services.effects.standing_marker(key)
        return bool(marker and self._find(marker))

    def _find(self, marker: str) -> str | None:
        """A marker counts only at the end of a comment of ours: further up, we may be quoting a stranger."""
        own = self.own_comments(with_inline=bool(self._inline_thread))
        marked = (each for each in own if (each.body or "").rstrip().endswith(_tag(marker)))
        return next((str(each.id) for each in marked), None)


def _tag(marker: str) -> str:
    return f"<!-- mergeops:{marker} -->"


def post_check_run(services: Services, repo: GitHubRepo, run: CheckRun, request: str) -> None:
    key = f"{request}/check/{run.name}/{run.commit}"
    find = find_same_verdict if services.is_action else find_check_run
    services.effects.once(key, request, partial(find, repo, run), partial(add_check_run, repo, run))
