"""Tells from their text alone which targets may hold a name, so that only those are rendered."""

import re
from collections.abc import Iterator, Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.origin import MAX_SOURCE_BYTES
from mergeops.apps.targets import HelmSource, OpaqueSource, RemoteChart, Target
from mergeops.repo.snapshot import decode

# A dependency, a release, a base or a module that is not in this repository.
FROM_ELSEWHERE = re.compile(
    r"^\s*(- )?(repository|repo): *[\"']?(https?|oci)://|^kind: HelmRelease|^\s*- (https?://|git@|ssh://|github\.com/)\S+\s*$"
    r"|^\s*source *= *\"(git|github\.com|https?:|tfr:|\w[\w.-]*/[\w-]+/[\w-]+)",
    re.MULTILINE,
)
OPENINGS, CLOSINGS = ("{{", "${", "$(", "%s"), ("}", ")", "%s")
MIN_PART_CHARS = 3


def whole_name(name: str) -> re.Pattern[str]:
    """A domain is also found as the end of a longer one."""
    return re.compile(rf"(?<![\w{'' if '.' in name else '.'}-]){re.escape(name)}(?![\w-])")


def mentioning_targets(catalog: Catalog, targets: Sequence[Target], name: str) -> tuple[list[Target], list[Target]]:
    """Return those that may hold it, the likeliest first, and the others that have a part whose text is not here."""
    name, tree = name.removeprefix("var."), catalog.tree
    inputs = {target: catalog.existing_inputs(target) for target in targets}
    paths = [
        each
        for each in set().union(*inputs.values())
        if tree.files[each].size < 4 * MAX_SOURCE_BYTES and each not in tree.links
    ]
    tree.preload(paths)
    texts = {path: decode(tree.content(path)) for path in paths}
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    holding = {path for path, text in texts.items() if name in text and word.search(text)}
    templated = [
        (rest, {path for path, text in texts.items() if any(each in text for each in forms)})
        for forms, rest in _templates(name)
    ]
    remote: dict[str, bool] = {}

    certain, possible, unsearched = [], [], []
    for target, own in inputs.items():
        # Its sources hold what its owners pass down, such as inline values.
        declared = f"{target.app} {target.environment} {target.namespace} {target.sources}".replace("\\n", "\n")
        if own & holding or word.search(declared):
            certain.append(target)
        elif name.startswith(target.app) or any(
            own & found and _has(rest, declared, own, texts) for rest, found in templated
        ):
            possible.append(target)
        elif _has_remote_source(target) or _names_remote(own, texts, remote):
            unsearched.append(target)
    return [*certain, *possible], unsearched


def _templates(name: str) -> Iterator[tuple[list[str], str]]:
    """The ways in which a template could write one end of a name, each with the word that it would fill in next."""
    for separator in re.finditer(r"[-_./]", name):
        start, end = name[: separator.start()], name[separator.end() :]
        if len(start) >= MIN_PART_CHARS and len(end) >= MIN_PART_CHARS:
            yield [f"{start}{separator[0]}{each}" for each in OPENINGS], re.split(r"[./]", end)[0]
            yield [f"{each}{separator[0]}{end}" for each in CLOSINGS], start
            yield [f"namePrefix: {start}{separator[0]}"], end
            yield [f"nameSuffix: {separator[0]}{end}"], start


def _has(text: str, declared: str, own: set[str], texts: dict[str, str]) -> bool:
    return text in declared or any(text in texts.get(path, "") for path in own)


def _has_remote_source(target: Target) -> bool:
    return any(
        isinstance(each, OpaqueSource)
        or each.when_fetched
        or (isinstance(each, HelmSource) and (not each.chart or isinstance(each.chart, RemoteChart)))
        for each in target.sources
    )


def _names_remote(paths: set[str], texts: dict[str, str], known: dict[str, bool]) -> bool:
    for path in paths - known.keys():
        known[path] = bool(FROM_ELSEWHERE.search(texts.get(path, "")))
    return any(known[path] for path in paths)
