"""Renders a chart with the likeliest answers about its cluster, and reports where other answers give other objects.

A gap's fingerprint is a digest of only what the other rendering has and this one lacks. So a change that is the same
under either answer, such as a new image tag, leaves the fingerprint alone, and its review stays complete.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.render.rendered import Gap, as_resources, fingerprint_of
from mergeops.apps.render.sandbox import RenderError
from mergeops.apps.render.unstable import GENERATED
from mergeops.core.resources import FieldPath, dig, leaves
from mergeops.integrations.helm.render.cluster_questions import FOUND_OBJECT, Alternative, Answers, ClusterQuestions
from mergeops.integrations.helm.render.template import Release

# These follow from the rest of the release, and change with every version of it.
BOOKKEEPING = re.compile(r"app\.kubernetes\.io/version|helm\.sh/chart|chart|checksum/.*")
VALUES_KEY = re.compile(rb"\.Values((?:\.\w+)+)")


def render_with_assumptions(release: Release, files: Files) -> tuple[list[Any], list[Gap]]:
    questions = ClusterQuestions(release.source, files)
    alternatives = list(questions.alternatives())
    chosen, documents = _first_that_renders(release, files, [questions.likeliest, *_without_a_cluster(alternatives)])
    gaps, reaches_lookup = [], False
    for each in alternatives:
        if each.answers.lookup == FOUND_OBJECT and not reaches_lookup:
            continue
        if each.answers == chosen:
            # The likeliest answers were rejected, which is worth knowing once.
            difference: Any = "only this renders"
        else:
            difference = _difference_under(each, release, files, documents)
        if difference:
            reaches_lookup = reaches_lookup or bool(each.answers.lookup)
            reason = f"The objects of {release.source.release} depend on {each.question}"
            gaps.append(Gap(reason, fingerprint=fingerprint_of(each.question, difference), is_assumption=True))
    return documents, gaps


def _without_a_cluster(alternatives: list[Alternative]) -> list[Answers]:
    """What `lookup` is made to find is no real object, so that rendering is never shown."""
    return [each.answers for each in alternatives if not each.answers.lookup]


def _first_that_renders(release: Release, files: Files, choices: list[Answers]) -> tuple[Answers, list[Any]]:
    likeliest, *others = choices
    try:
        return likeliest, release.documents(likeliest.written_into(files), likeliest.options)
    except RenderError:
        for each in others:
            with suppress(RenderError):
                return each, release.documents(each.written_into(files), each.options)
        raise


def _difference_under(alternative: Alternative, release: Release, files: Files, shown: list[Any]) -> Any:
    """Empty if the objects are the same."""
    answered, options = alternative.answers.written_into(files), alternative.answers.options
    try:
        # One run is enough to see that nothing differs. Masking what is random takes a second.
        if not any(_differences(shown, release.unmasked_documents(answered, options))):
            return None
        difference = sorted(_differences(shown, release.documents(answered, options)))
    except RenderError:
        # A chart that refuses to render deploys nothing that could be hidden, unless the imitation is to blame.
        difference = ["rejected"] if alternative.code else []
    if not difference or not alternative.code:
        return difference
    values = release.values(files.get("chart/values.yaml", b""))
    keys = sorted({key.decode() for key in VALUES_KEY.findall(alternative.code)})
    # The code may be a subchart's, whose values lie under one of the top keys.
    named = [dig(scope, *key.split(".")[1:]) for scope in (values, *values.values()) for key in keys]
    return difference, alternative.code, [each for each in named if each is not None]


def _differences(shown: list[Any], other: list[Any]) -> Iterator[str]:
    """What the other rendering leaves out is only named, since its content is shown."""
    ours, theirs = ({each.identity: each.body for each in as_resources(side, None)} for side in (shown, other))
    yield from (f"no {identity}" for identity in ours.keys() - theirs.keys())
    for identity, body in theirs.items():
        if body == ours.get(identity):
            continue
        old, new = _fields(ours.get(identity)), _fields(body)
        yield from (f"no {identity} {path}" for path in old.keys() - new.keys() if path)
        for path, value in new.items():
            yield from (f"{identity} {path} {each}" for each in _changed_lines(old.get(path, ...), value))


def _fields(body: Any) -> dict[FieldPath, Any]:
    def is_bookkeeping(path: FieldPath) -> bool:
        return path[-2:-1] in (("labels",), ("annotations",)) and bool(BOOKKEEPING.fullmatch(str(path[-1])))

    return {path: value for path, value in leaves(body) if not is_bookkeeping(path)}


def _changed_lines(old: Any, new: Any) -> list[str]:
    if old in (new, GENERATED):
        return []
    if not isinstance(old, str) or not isinstance(new, str):
        return [repr(new)]
    old_lines, new_lines = old.split("\n"), new.split("\n")
    if len(old_lines) == len(new_lines):
        return [line for was, line in zip(old_lines, new_lines, strict=True) if was != line and GENERATED not in was]
    removed, added = set(old_lines) - set(new_lines), set(new_lines) - set(old_lines)
    return [*(f"- {line}" for line in removed), *(f"+ {line}" for line in added)] or [new]
