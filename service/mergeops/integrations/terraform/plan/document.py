"""The parts of a plan's JSON that mergeops reads. It holds secrets in clear, so no error here quotes it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from mergeops.apps.documents import MAX_DEPTH
from mergeops.core.errors import InputError
from mergeops.core.resources import dig

# Version 0.2 is the first that marks sensitive values everywhere. Within version 1, fields are only added.
KNOWN_FORMAT = re.compile(r"0\.2|1\.\d+")
HOW_TO_MAKE = "Save a plan with `terraform plan -out=FILE`, and convert it with `terraform show -json FILE`."
# The wrappers of the setup-terraform and setup-opentofu actions print lines of their own around it.
WRAPPED_PLAN = re.compile(rb'^\{"format_version".*', re.MULTILINE)


class UnknownFormatError(InputError):
    pass


class PlannedChange(BaseModel):
    actions: tuple[str, ...]
    before: Any = None
    after: Any = None
    after_unknown: Any = None
    before_sensitive: Any = None
    after_sensitive: Any = None
    """These three have the shape of the value, with `true` at each place that they mark."""
    replace_paths: list[tuple[str | int, ...]] = []


class Instance(BaseModel):
    address: str
    mode: str
    type: str

    @property
    def kind(self) -> str:
        return self.type if self.mode == "managed" else f"{self.mode}.{self.type}"


class InstanceChange(Instance):
    change: PlannedChange
    previous_address: str | None = None
    deposed: str | None = None
    action_reason: str = ""


class StateInstance(Instance):
    values: Any = None
    sensitive_values: Any = None


class StateModule(BaseModel):
    resources: list[StateInstance] = []
    child_modules: list["StateModule"] = []

    def instances(self) -> Iterator[StateInstance]:
        yield from self.resources
        yield from (each for child in self.child_modules for each in child.instances())


class StateValues(BaseModel):
    root_module: StateModule = StateModule()


class State(BaseModel):
    values: StateValues = StateValues()


class Block(BaseModel):
    """A resource or a module call, as it is written."""

    address: str = ""
    mode: str = ""
    expressions: dict[str, Any] = {}
    provisioners: list[dict[str, Any]] = []
    count_expression: Any = None
    for_each_expression: Any = None
    module: "ConfigModule | None" = None
    source: str | None = None
    version: str | None = Field(None, alias="version_constraint")

    @property
    def is_single(self) -> bool:
        return self.count_expression is None and self.for_each_expression is None


class ConfigModule(BaseModel):
    resources: list[Block] = []
    module_calls: dict[str, Block] = {}
    variables: dict[str, dict[str, Any]] = {}

    @property
    def blocks(self) -> dict[str, Block]:
        calls = {f"module.{name}": call for name, call in self.module_calls.items()}
        return {each.address: each for each in self.resources} | calls

    def nested_blocks(self) -> Iterator[tuple[str, Block]]:
        """Those of the called modules too, each by its address with no instance keys."""
        for address, block in self.blocks.items():
            yield address, block
            if block.module:
                yield from ((f"{address}.{inner}", each) for inner, each in block.module.nested_blocks())


class Configuration(BaseModel):
    root_module: ConfigModule = ConfigModule()


class Plan(BaseModel):
    variables: dict[str, dict[str, Any]] = {}
    resource_changes: list[InstanceChange] = []
    output_changes: dict[str, PlannedChange] = {}
    prior_state: State = State()
    configuration: Configuration = Configuration()
    errored: bool = False
    complete: bool = True
    """OpenTofu, and Terraform before 1.8, do not say."""
    deferred_changes: list[Any] = []


def parse_plan(path: str, content: bytes) -> Plan:
    """Raises UnknownFormatError for a plan that mergeops cannot read, and InputError for anything that is no plan."""
    data = _json(path, content)
    if not isinstance(version := dig(data, "format_version"), str):
        raise InputError(f"{path} is no plan: it has no `format_version`. {HOW_TO_MAKE}")
    if not KNOWN_FORMAT.fullmatch(version):
        shown = version if re.fullmatch(r"[\d.]{1,10}", version) else "of another kind"
        raise UnknownFormatError(f"Its format is {shown}, and mergeops reads 0.2 and 1.x.")
    if not data.keys() & {"planned_values", "resource_changes", "errored"}:
        raise InputError(f"{path} is no plan, and may be a state. {HOW_TO_MAKE}")
    try:
        return Plan.model_validate(data)
    except ValidationError as error:
        place = error.errors()[0]["loc"][0]
        raise UnknownFormatError(f"Its `{place}` is not what Terraform writes.") from None


def _json(path: str, content: bytes) -> Any:
    if content.startswith(b"PK"):
        raise InputError(f"{path} is a saved plan, not JSON. Convert it with `terraform show -json {path}`.")
    is_wrapped = content.startswith(b"[command]") and (wrapped := WRAPPED_PLAN.search(content))
    try:
        data = json.loads(wrapped[0] if is_wrapped and wrapped else content)
    except RecursionError:
        data = None
    except ValueError:
        problem = "is the log of `plan -json`" if b'"@level"' in content[:200] else "is not JSON, or is cut short"
        raise InputError(f"{path} {problem if content.strip() else 'is empty'}. {HOW_TO_MAKE}") from None
    else:
        if not is_too_deep(data):
            return data
    raise InputError(f"{path} is nested more than {MAX_DEPTH} deep.")


def is_too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(MAX_DEPTH):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [member for each in holders for member in each]):
            return False
    return True
