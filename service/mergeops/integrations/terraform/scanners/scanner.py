"""Scans the base and the head of every changed root in one run, and places what only the head fails."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.fields import steps_to
from mergeops.apps.trace import Cause, Tracer
from mergeops.contracts.rule import PlacedViolation, Unseen, Violation
from mergeops.contracts.scanner import Scan, Scanner, ScannerFinding
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import FieldPath, Resource, SourceLine, dig
from mergeops.integrations.terraform.rules.addresses import INSTANCE_KEY
from mergeops.integrations.terraform.rules.mistakes import earlier_root, root_of
from mergeops.integrations.terraform.scanners.copies import Copy, copy_of

MAX_BYTES = 10_000_000
SAMPLE = b'resource "aws_db_instance" "sample" {\n  publicly_accessible = true\n}\n'
# Scanners write a data source's address as if it were a resource's, and may leave out the first instance's index.
OPTIONAL_IN_ADDRESS = re.compile(r"(?<![\w-])data\.(?=\w+\.[^.]+$)|\[0\]")


@dataclass(frozen=True)
class FailedCheck:
    id: str
    title: str
    address: str
    file: str
    """As the scanner was given it."""
    lines: range
    fields: Sequence[FieldPath] = ()
    """The arguments that the check looked at."""
    same_as: Collection[str] = ()


class Report(NamedTuple):
    failed: list[FailedCheck]
    unreadable: list[str]
    """The files that the scanner could not parse."""
    version: str


class Sides(NamedTuple):
    base: Copy
    head: Copy


class TerraformScanner(Scanner):
    name: ClassVar[str]

    @abstractmethod
    def scan(self, files: Mapping[str, bytes]) -> Report:
        """Runs the program on some files. Raises MergeopsError if it fails."""

    def probe(self) -> str:
        report = self.scan({"sample/main.tf": SAMPLE})
        if not report.failed:
            raise InputError(f"{self.name} runs, but finds nothing wrong with a public database.")
        return f"{report.version}, and it finds the faults in a sample"

    def scan_change(self, comparison: Comparison, tracers: Mapping[TargetChange, Tracer]) -> Scan:
        scan, copies = Scan(), {}
        changed = (each for each in tracers if root_of(each.after) and not each.now.error and each.changes)
        for number, target in enumerate(changed):
            try:
                copies[target] = _sides_of(comparison, target, number)
            except InputError as error:
                scan.unseen += self._unseen(target, str(error))
        try:
            report = self._scan_together([side for sides in copies.values() for side in sides])
        except MergeopsError as error:
            scan.unseen += [each for target in copies for each in self._unseen(target, str(error))]
            return scan
        for target, sides in copies.items():
            originals = sides.base.originals | sides.head.originals
            if unreadable := next((originals[each] for each in report.unreadable if each in originals), None):
                scan.unseen += self._unseen(target, f"It cannot parse {unreadable}.")
            else:
                new = _new_failures(report, target, sides)
                scan.findings += (self._finding(each, target, sides.head, tracers[target]) for each in new)
        return scan

    def _scan_together(self, copies: list[Copy]) -> Report:
        """A scanner takes seconds to start."""
        files = {name: content for copy in copies for name, content in copy.files.items()}
        if sum(map(len, files.values())) > MAX_BYTES:
            raise InputError(f"The roots that change come to more than {MAX_BYTES // 1_000_000} MB.")
        return self.scan(files) if files else Report([], [], "")

    def _unseen(self, target: TargetChange, cause: str) -> list[Unseen]:
        reason = f"It was not scanned by {self.name}. {cause.removesuffix('.')}."
        return [Unseen(path, reason, [target.target.environment]) for path in target.paths]

    def _finding(self, check: FailedCheck, target: TargetChange, head: Copy, tracer: Tracer) -> ScannerFinding:
        change, path = _change_of(check, target), head.originals[check.file]
        if change:
            resource, (cause, is_on_its_field) = change.resource, _cause_in(change, check, tracer)
        else:
            # Something else changed, such as the resource that used to give a bucket its encryption.
            resource, is_on_its_field = Resource("terraform", "", check.address, {}), True
            name = ".".join(INSTANCE_KEY.sub("", check.address).split(".")[-2:])
            added = tracer.first_added(SourceLine(path, line) for line in check.lines)
            cause = added or tracer.mentioning(name) or tracer.nearest(path, check.lines.start)
        # Scanners ask for much that teams go without on purpose. What counts most is giving up a check that passed.
        is_new_resource = bool(change and not change.before)
        verb = "fails" if is_new_resource else "no longer passes"
        message = f"The resource {verb} this check of {self.name}'s: {check.title.removesuffix('.')}."
        violation = Violation(f"{self.name}/{check.id}", "low" if is_new_resource else "medium", (), message)
        return ScannerFinding(target, PlacedViolation(violation, resource, cause), is_on_its_field, check.same_as)


def _sides_of(comparison: Comparison, target: TargetChange, number: int) -> Sides:
    root = root_of(target.after)
    assert root
    earlier = earlier_root(comparison, target)
    base = Copy() if target.was.error else copy_of(comparison.base.tree, earlier, f"base{number}")
    return Sides(base, copy_of(comparison.head.tree, root, f"head{number}"))


def _new_failures(report: Report, target: TargetChange, sides: Sides) -> Iterator[FailedCheck]:
    before = (each for each in report.failed if each.file in sides.base.files)
    known = {(each.id, _comparable(target.address_now(each.address))) for each in before}
    for each in report.failed:
        if each.file in sides.head.files and (key := (each.id, _comparable(each.address))) not in known:
            known.add(key)
            yield each


def _comparable(address: str) -> str:
    return OPTIONAL_IN_ADDRESS.sub("", address)


def _change_of(check: FailedCheck, target: TargetChange) -> ResourceChange | None:
    """The scanner may not know the instances that mergeops knows, or the other way round."""
    changes = {_comparable(each.resource.name): each for each in target.changes if each.after}
    address = _comparable(check.address)
    of_block = (each for name, each in changes.items() if INSTANCE_KEY.sub("", name) == INSTANCE_KEY.sub("", address))
    return changes.get(address) or next(of_block, None)


def _cause_in(change: ResourceChange, check: FailedCheck, tracer: Tracer) -> tuple[Cause, bool]:
    """The changed line, and whether it is about what the check looked at."""
    body = change.resource.body
    for field in check.fields:
        old, new = dig(change.before.body, *field) if change.before else None, dig(body, *field)
        if old != new:
            return tracer.cause(change, steps_to(body, field), is_important=True), True
    return tracer.cause(change, is_important=True), change.before is not None
