"""The failures that people are told about in words."""

from collections.abc import Sequence

MAX_CHOICES = 60


class MergeopsError(Exception):
    """The work could not be finished; the message says why."""


class InputError(MergeopsError):
    """A person, a file or the model gave something unusable; the message names it."""


class UnreachableError(MergeopsError):
    """A live system is down or out of reach; the message names it."""


class TransientError(MergeopsError):
    """An outside system failed in a way that a later attempt may not."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimitError(TransientError):
    """GitHub asks for no more requests until `retry_after` seconds have passed."""


class ChoiceNeededError(InputError):
    """The request could mean several things, or nothing that exists."""

    def __init__(self, question: str, choices: Sequence[str]) -> None:
        super().__init__(f"{question} {'; '.join(choices[:MAX_CHOICES])}".strip())
        self.question, self.choices = question, list(choices[:MAX_CHOICES])


class UnknownAppError(ChoiceNeededError):
    """No app, and no part of one, has the name."""


def in_words(error: BaseException) -> str:
    """Ours explain themselves. Any other means little without its type."""
    return str(error) if isinstance(error, MergeopsError) else repr(error)
