"""What a review says. Everything here is redacted, and is the JSON that `mergeops review` prints."""

import hashlib
import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, computed_field

from mergeops.core.severity import Severity, rank

Side = Literal["head", "base"]
ONLY_IF_SET = Field(exclude_if=lambda value: value is None)


class Finding(BaseModel):
    rule: str
    severity: Severity
    path: str
    line: int
    side: Side = "head"
    """`base` for a removed line, which is numbered in the old file."""
    resource: str
    message: str
    targets: list[str] = []
    also: list[str] = []
    """What else the same line causes."""
    suggestion: str | None = None
    """The whole line as it should be."""
    by: Literal["rule", "model"] = "rule"
    waiver: str | None = None
    """The reason, if a waiver covers it."""
    supplied: Annotated[str | None, ONLY_IF_SET] = None
    """The plan or the folder of manifests that it rests on, if the team supplied that."""

    @property
    def fingerprint(self) -> str:
        """The same for as long as it is the same finding, wherever its line moves."""
        # The model words a thing differently each time.
        about = (self.rule, self.path, self.resource, self.message if self.by == "rule" else "")
        return hashlib.sha256(repr(about).encode()).hexdigest()[:20]


class ChangedField(BaseModel):
    path: str
    before: Any
    after: Any
    source: str | None = None
    """The `path:line` that causes it."""
    meaning: Annotated[Literal["order", "restart"] | None, ONLY_IF_SET] = None
    """`order` if the sides name the items of a reordered list. `restart` if it only makes the pods restart."""
    diff: Annotated[str | None, ONLY_IF_SET] = None
    """The lines that differ, if the sides are too long to compare at a glance."""
    null_side: Annotated[Literal["before", "after"] | None, ONLY_IF_SET] = None
    """The side that is a written null. Otherwise a null side is not set."""
    block: Annotated[str | None, ONLY_IF_SET] = None
    """The path of the mapping or list item that is added or removed as a whole, and holds this field."""
    ahead_of: Annotated[str | None, ONLY_IF_SET] = None
    """The item that the block is inserted before, in an ordered list."""

    def in_words(self) -> str:
        """Spell the change as plain text, for a model."""
        if self.diff:
            return f"these lines differ:\n{self.diff}"
        sides = " -> ".join(json.dumps(side, ensure_ascii=False) for side in (self.before, self.after))
        if self.null_side:
            return f"{sides} (the null {self.null_side} is written out)"
        return f"reordered, {sides}" if self.meaning == "order" else sides


class Change(BaseModel):
    app: str
    environment: str
    cluster: str | None = None
    kind: str
    namespace: str | None
    name: str
    change: Literal["added", "removed", "modified", "replaced"]
    """Only a supplied plan tells that a resource is replaced."""
    fields: list[ChangedField] = []
    body: Annotated[str | None, ONLY_IF_SET] = None
    """The start of an added resource, as YAML."""
    unasked: Annotated[bool | None, ONLY_IF_SET] = None
    """In a plan: it comes along because the live object is not what git, or the request, takes it to be."""
    supplied: Annotated[str | None, ONLY_IF_SET] = None


class Supplied(BaseModel):
    """A Terraform plan or rendered manifests, which the team made and mergeops only read."""

    kind: Literal["terraform-plan", "rendered"]
    path: str
    base_path: Annotated[str | None, ONLY_IF_SET] = None
    targets: list[str]


class NotReviewed(BaseModel):
    path: str
    reason: str
    environments: list[str] = []
    """Where it may have an effect. Empty if that is not known."""
    deploys: bool = True
    """False for a file that deploys nothing, such as CODEOWNERS. That leaves a review complete."""
    is_new: bool = False
    """The change itself breaks a target, or takes out of review what could be reviewed before."""


class Review(BaseModel):
    base: str
    head: str
    findings: list[Finding] = []
    waived: list[Finding] = []
    changes: list[Change] = []
    not_reviewed: list[NotReviewed] = []
    reviewed: list[str] = []
    """Changed files whose every consumer is known, and was rendered faithfully."""
    ignored: list[str] = []
    """Changed files that are not infrastructure."""
    supplied: list[Supplied] = Field([], exclude_if=lambda value: not value)
    model: str | None = None
    cost_usd: float = 0
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        """Whether every effect of the change on what is deployed was seen."""
        return not any(each.deploys for each in self.not_reviewed)

    @property
    def touches_infrastructure(self) -> bool:
        return bool(self.reviewed or self.not_reviewed or self.changes)

    def reaches(self, severity: Severity) -> bool:
        """A model's finding never fails a check: a PR's text can sway a model."""
        return any(each.by == "rule" and rank(each.severity) >= rank(severity) for each in self.findings)
