"""Adds to a review what the server's scanners find and mergeops' own rules do not."""

from collections.abc import Mapping, Sequence

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.trace import Tracer
from mergeops.contracts.scanner import Scanner, ScannerFinding
from mergeops.core.extension_settings import ScannerName, ScannerSettings
from mergeops.registry import integrations
from mergeops.review.findings import Hit
from mergeops.review.result import Finding, NotReviewed
from mergeops.secrets.redactor import Redactor

ScannerTable = Mapping[ScannerName, ScannerSettings]


def scanner_named(name: str, settings: ScannerSettings) -> Scanner:
    scanner: type[Scanner] = next(each.load(each.scanners[name]) for each in integrations() if name in each.scanners)
    return scanner(settings)


def scanned(
    scanners: ScannerTable,
    comparison: Comparison,
    tracers: Mapping[TargetChange, Tracer],
    own_hits: Sequence[Hit],
    redactor: Redactor,
) -> tuple[list[Hit], list[NotReviewed]]:
    hits: list[Hit] = []
    gaps: list[NotReviewed] = []
    for name, settings in scanners.items():
        scan = scanner_named(name, settings).scan_change(comparison, tracers)
        new = (each for each in scan.findings if not any(_repeats(each, hit) for hit in own_hits))
        hits += (_as_hit(each, tracers[each.target], redactor) for each in new)
        gaps += (NotReviewed(path=path, reason=why, environments=list(places)) for path, why, places in scan.unseen)
    return hits, gaps


def _repeats(found: ScannerFinding, own: Hit) -> bool:
    """A waived finding counts too, so that one risk needs only one waiver."""
    _, resource, cause = found.placed
    finding = own.finding
    is_same_line = (finding.path, finding.line, finding.side) == (cause.path, cause.line, cause.side)
    is_same_risk = finding.rule in found.same_as and finding.resource == resource.label
    return own.target is found.target.target and (is_same_risk or (is_same_line and found.is_on_its_field))


def _as_hit(found: ScannerFinding, tracer: Tracer, redactor: Redactor) -> Hit:
    violation, resource, cause = found.placed
    finding = Finding(
        rule=violation.rule,
        severity=violation.severity,
        path=cause.path,
        line=cause.line,
        side=cause.side,
        resource=resource.label,
        message=redactor.text(violation.message),
    )
    return Hit(finding, found.target.target, tracer.group_of(cause))
