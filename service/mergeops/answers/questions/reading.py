"""Fits a form to a question, or completes a follow-up from the question before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mergeops.answers.questions.forms import FOLLOW_UP, FOLLOW_UP_HISTORY, FORMS, LIVE_USAGE, Asks
from mergeops.answers.questions.sentence import MAX_PLACES, Sentence, sentences
from mergeops.apps.catalog.mentions import Names
from mergeops.core.environments import Environments

MAX_FOLLOW_UPS = 8


@dataclass(frozen=True)
class Reading:
    """One way to understand a question. Its field is still in the asker's words, which may turn out to name nothing."""

    asks: Asks
    app: str | None
    field: str
    places: tuple[str, ...]


def readings(thread: Sequence[str], names: Names, environments: Environments) -> list[Reading]:
    """Of the last question of a thread."""
    found: list[Reading] = []
    for question in thread[-MAX_FOLLOW_UPS:]:
        parsed, earlier = list(sentences(question, names, environments)), found
        found = [each for sentence in parsed for each in _in_first_form(sentence)]
        if len(earlier) == 1 and (following := [each for one in parsed for each in _following(one, earlier[0])]):
            # "And web?" changes the app, and does not ask for a field called `web`.
            found = [each for each in found if each.asks != "name"] or following[:1]
        found = list(filter(_has_its_places, found))
    return found


def _in_first_form(sentence: Sentence) -> Iterator[Reading]:
    for form in FORMS if LIVE_USAGE.field_in(sentence.text) is None else ():
        if (field := form.field_in(sentence.text)) is not None:
            # "What changed between staging and production?" does not ask for the history of each.
            if not (form.asks == "history" and sentence.is_between):
                yield Reading(form.asks, sentence.app, field, sentence.places)
            return


def _following(sentence: Sentence, earlier: Reading) -> Iterator[Reading]:
    places = sentence.places or (() if sentence.is_everywhere else earlier.places)
    if not earlier.app:
        if sentence.places and FOLLOW_UP.field_in(sentence.text) == "" and not sentence.app:
            yield replace(earlier, places=places)
    elif FOLLOW_UP_HISTORY.field_in(sentence.text) is not None:
        yield replace(earlier, asks="history", places=places)
    elif (field := FOLLOW_UP.field_in(sentence.text)) is not None:
        is_marked = sentence.text.lower().startswith(("and ", "what about", "how about", "same "))
        if is_marked if field else (sentence.app or sentence.places or sentence.is_everywhere):
            asks = "name" if field and earlier.asks not in ("history", "difference") else earlier.asks
            yield Reading(asks, sentence.app or earlier.app, field or earlier.field, places)


def _has_its_places(reading: Reading) -> bool:
    count = len(reading.places)
    return count == 2 if reading.asks in ("difference", "behind") else count <= MAX_PLACES
