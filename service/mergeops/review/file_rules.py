"""Runs the integrations' rules for changed files, and turns their verdicts into findings and gaps."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from mergeops.apps.comparison import Comparison
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.contracts.file_rule import FileVerdict
from mergeops.core.errors import InputError
from mergeops.registry import integrations
from mergeops.review.coverage.files import PROSE
from mergeops.review.findings import Hit
from mergeops.review.result import Finding, NotReviewed
from mergeops.secrets.redactor import Redactor


def file_verdicts(comparison: Comparison) -> dict[str, FileVerdict]:
    """By path. A file that cannot be read has none, and is accounted for like any other."""
    trees, verdicts = (comparison.base.tree, comparison.head.tree), {}
    for tree in trees:
        tree.preload(comparison.paths)
    rules = [(sign.encode(), each, rule) for each in integrations() for sign, rule in each.file_rules.items()]
    for path in (each for each in comparison.paths if not PROSE.search(each)):
        for sign, integration, rule in rules:
            with suppress(InputError):
                if any(path in tree.files and sign in tree.content(path) for tree in trees):
                    verdicts[path] = integration.load(rule)(comparison, path)
    return verdicts


def file_hits(verdicts: Mapping[str, FileVerdict], redactor: Redactor) -> Iterator[Hit]:
    for path, verdict in verdicts.items():
        for violation, line in verdict.violations:
            message = redactor.text(violation.message)
            finding = Finding(
                rule=violation.rule, severity=violation.severity, path=path, line=line, resource=path, message=message
            )
            for reader in verdict.readers or [Target(path, NO_ENVIRONMENT, ())]:
                yield Hit(finding, reader, (path, "head", line), violation)


def file_gaps(comparison: Comparison, verdicts: Mapping[str, FileVerdict]) -> Iterator[NotReviewed]:
    head = comparison.head
    for path, verdict in verdicts.items():
        if verdict.unseen:
            orphan = head.orphans.reasons.get(path)
            is_idle = head.layout.is_test_or_example(path) or (orphan and orphan.is_on_purpose)
            environments = sorted({each.environment for each in verdict.readers})
            deploys = bool(verdict.readers) or not is_idle
            yield NotReviewed(path=path, reason=verdict.unseen, environments=environments, deploys=deploys)
