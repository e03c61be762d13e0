"""The PlanResult, and the file that carries it into the repository."""

import re
from datetime import datetime
from typing import Annotated, Literal

import yaml
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from mergeops.apps.documents import load_mapping, plain_scalar
from mergeops.contracts.action import Level, LiveAction
from mergeops.contracts.check import AnyCheck
from mergeops.core.errors import InputError
from mergeops.plans.ops import MAX_ACTIONS, AnyAction
from mergeops.repo.snapshot import decode
from mergeops.review.result import Change, Finding, NotReviewed

FOLDER = ".mergeops/plans"
MAX_BODIES_CHARS = 20_000
PLAN_ID = r"[a-z0-9][a-z0-9-]{0,79}"
PLAN_PATH = re.compile(rf"{re.escape(FOLDER)}/({PLAN_ID})\.yaml")


class Risk(BaseModel):
    level: Level
    denied: bool = False
    reasons: list[str] = []


class BlastRadius(BaseModel):
    clusters: list[str] = []
    targets: list[str] = []
    environments: list[str] = []
    namespaces: list[str] = []
    resources: int = 0


class LiveRecord(BaseModel):
    """What a plan showed of the cluster. That cannot be worked out again later, so it is approved as it stands."""

    shown: list[str] = []
    """A fingerprint of each change to a live object."""
    unknown: list[str] = []
    """The targets, steps and objects that were not compared."""
    risks: list[tuple[Level, str]] = []
    passed_freezes: list[str] = []
    """The steps that pass a freeze which was in force, each by its description."""


class Intent(BaseModel):
    """The part of a plan that is asked for, and what it saw live. The rest is derived from it and from the commits."""

    schema_version: Literal[1] = 1
    id: Annotated[str, Field(pattern=f"^{PLAN_ID}$")]
    request: str
    actions: list[AnyAction] = Field(max_length=MAX_ACTIONS)
    expires_at: AwareDatetime
    live: LiveRecord | None = None

    @property
    def path(self) -> str:
        return plan_path(self.id)

    @property
    def live_actions(self) -> list[LiveAction]:
        return [each for each in self.actions if isinstance(each, LiveAction)]

    @property
    def passed_freezes(self) -> list[str]:
        return self.live.passed_freezes if self.live else []

    def has_expired(self, now: datetime) -> bool:
        return now > self.expires_at


class Plan(Intent):
    summary: str
    base_commit: str
    edited_files: list[str] = []
    changes: list[Change] = []
    findings: list[Finding] = []
    not_rendered: list[NotReviewed] = []
    undeployed_charts: list[str] = []
    """New charts that nothing in git deploys. Their changes say only what they would make."""
    warnings: list[str] = []
    risk: Risk
    blast_radius: BlastRadius
    delivery: list[AnyAction] = []
    """What brings the edits to the cluster."""
    checks: list[AnyCheck] = []
    rollback: str
    evidence: list[str] = []
    digest: str = ""
    checksum: str = ""
    """Tells a plan that was edited from one that is only outdated. It approves nothing."""

    @property
    def steps(self) -> list[LiveAction]:
        """What runs after the merge, in order."""
        steps = [*(each for each in self.delivery if isinstance(each, LiveAction)), *self.live_actions]
        return sorted(steps, key=lambda each: not each.precedes_delivery)

    @property
    def asked_changes(self) -> list[Change]:
        return [each for each in self.changes if not each.unasked]

    @property
    def unasked_changes(self) -> list[Change]:
        return [each for each in self.changes if each.unasked]

    @property
    def proofs(self) -> list[str]:
        """What success means for the steps that need no checks."""
        return [proof for each in self.steps if (proof := each.proof())]

    @property
    def is_proven_by_its_steps(self) -> bool:
        return not self.edited_files and len(self.proofs) == len(self.steps)


def plan_path(plan_id: str) -> str:
    return f"{FOLDER}/{plan_id}.yaml"


def plan_file(plan: Plan) -> bytes:
    heading = "# Written by mergeops. Merging it approves it; after any edit it must be planned again.\n"
    fields = plan.model_dump(mode="json")
    # Fingerprints are for mergeops, so they stand after all that is for people.
    fields["live"] = fields.pop("live")
    # The bodies of added objects are only for the reader, and in many targets they would flood the file.
    if sum(len(each.body or "") for each in plan.changes) > MAX_BODIES_CHARS:
        fields["changes"] = [each.model_dump(mode="json", exclude={"body"}) for each in plan.changes]
    for listed in ("actions", "delivery", "checks"):
        fields[listed] = [each.model_dump(mode="json", exclude_none=True) for each in getattr(plan, listed)]
    return (heading + yaml.dump(fields, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)).encode()


def read_plan_file(content: bytes, path: str) -> Plan:
    """What the file claims. Only its intent is ever acted on."""
    try:
        plan = Plan.model_validate(load_mapping(decode(content)))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path} is not a plan: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except InputError as error:
        raise InputError(f"{path} is not a plan: {error}") from error
    if plan.path != path:
        raise InputError(f"{path} holds the plan {plan.id}.")
    return plan


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: yaml.CSafeDumper, text: str) -> yaml.ScalarNode:
    """Quoted wherever Helm's reading of YAML, which is ours, would not give the text back."""
    style = "|" if "\n" in text else None if isinstance(plain_scalar(text), str) and text != "<<" else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _text)
