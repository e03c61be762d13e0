"""Finds the secrets that a PR writes into a file. They have leaked even if nothing renders them.

In infrastructure, every confident sign counts. In any other file, only a provider's token or a private key does.
"""

import re
from collections.abc import Iterator, Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.repo.objects import MAX_FILE_BYTES
from mergeops.repo.snapshot import decode, is_binary
from mergeops.review.findings import Hit
from mergeops.review.result import Finding
from mergeops.secrets.in_text import secrets_in_file
from mergeops.secrets.leaks import RULE, leaks_among, message_for, severity_of
from mergeops.secrets.literals import is_stand_in
from mergeops.secrets.signs import Secret
from mergeops.secrets.tokens import issued_secrets

INFRASTRUCTURE = re.compile(
    r"\.(?:ya?ml|tf|tofu|tfvars|tfvars\.json|tfbackend|hcl|jsonnet|libsonnet|cue|bicep|nomad|gotmpl)(?:\.(?:tpl|j2))?$"
    r"|(?:^|/)(?:\.env(?:\.[\w.-]+)?|\.envrc|[^/]*\.env|(?:Dockerfile|Containerfile)[^/]*|Jenkinsfile)$"
)
EXAMPLE = re.compile(r"[._-](?:example|sample|template|dist)(?:\.\w+)?$|(?:^|/)(?:openapi|swagger)\.")


def secrets_in_changed_files(comparison: Comparison, others: Sequence[Hit]) -> Iterator[Hit]:
    """`others` are the hits so far. A file whose secrets they report from its rendering is not reported again."""
    comparison.head.tree.preload(comparison.paths)
    readers = {path: target.target for target in comparison.targets for path in target.paths}
    reported = {each.finding.path for each in others if each.finding.rule == RULE}
    old: set[str] | None = None
    for path in comparison.paths:
        is_rendered = path in readers
        # What a target renders, its own rules judge, with all that they know of the place.
        is_read_closely = _is_infrastructure(comparison.head, path) and (not is_rendered or path.endswith(".tfvars"))
        for leak, line in _leaks(comparison.head, path, is_read_closely=is_read_closely):
            if old is None:
                old = _old_secrets(comparison)
            # One that only moves from another file is not new.
            if leak.value not in old and not is_stand_in(leak.value) and path not in reported:
                yield _hit(leak, path, line, readers.get(path))


def _old_secrets(comparison: Comparison) -> set[str]:
    return {leak.value for path in comparison.paths for leak, _ in _leaks(comparison.base, path, is_read_closely=True)}


def _hit(leak: Secret, path: str, line: int, reader: Target | None) -> Hit:
    finding = Finding(
        rule=RULE, severity=severity_of(leak), path=path, line=line, resource=path, message=message_for(leak)
    )
    return Hit(finding, reader or Target(path, NO_ENVIRONMENT, ()), (path, "head", line))


def _is_infrastructure(catalog: Catalog, path: str) -> bool:
    is_example = EXAMPLE.search(path) or catalog.layout.is_not_deployed(path)
    return bool(INFRASTRUCTURE.search(path)) and not is_example


def _leaks(catalog: Catalog, path: str, *, is_read_closely: bool) -> Iterator[tuple[Secret, int]]:
    """Each with its line. A file that is missing, binary or too large to read has none."""
    file = catalog.tree.files.get(path)
    if not file or file.is_symlink or file.size > MAX_FILE_BYTES or is_binary(catalog.tree.content(path)):
        return
    text = decode(catalog.tree.content(path))
    for leak in leaks_among(secrets_in_file(path, text) if is_read_closely else issued_secrets(text)):
        yield leak, text.count("\n", 0, leak.start) + 1
