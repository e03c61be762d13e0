"""One of Terragrunt's files. Each local and section is evaluated when it is first needed."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from mergeops.apps.hcl import syntax
from mergeops.core.errors import InputError
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.modules import sensitive_by_name
from mergeops.integrations.terraform.render.values import Value, describe, make, unknown
from mergeops.integrations.terragrunt.config.functions import Caller, call_function
from mergeops.integrations.terragrunt.config.merging import merged_section
from mergeops.integrations.terragrunt.config.reader import Reader

MAX_NESTED_READS = 16


class Include(NamedTuple):
    config: "Config | None"
    """None if only a run could tell which file it is."""
    path: Value
    strategy: str


@dataclass(eq=False)
class Config(Caller):
    reader: Reader
    path: str
    folder: str
    """What `get_terragrunt_dir` gives: for an included file, the folder of the file that includes it."""
    including: "Config | None" = None
    values: Value | None = None
    """What a stack hands to the unit."""
    includes: dict[str, Include] = field(default_factory=dict)
    """By name, which is empty for a block with no label."""
    _values: dict[str, Value | None] = field(default_factory=dict)
    _pending: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.file = self.reader.parsed(self.path)
        self.budget, self.failures = self.reader.budget, self.reader.failures
        self.scope = EvaluationScope(self, self.path)
        self.locals = {name: each for block in self.file.nested("locals") for name, each in block.attributes.items()}
        blocks = self.file.nested("include")
        if blocks and self.including:
            raise InputError(f"{self.path} is included and has an `include` itself. Terragrunt allows one level.")
        self.includes = {"".join(block.labels): self._include(block) for block in blocks}

    @property
    def included(self) -> list["Config"]:
        return [each.config for each in self.includes.values() if each.config]

    def section(self, name: str) -> Value | None:
        """An attribute, or all blocks of a type by their labels, laid over those of the included files."""
        return self._once(name, partial(self._merged, name))

    def whole(self) -> Value:
        """What `read_terragrunt_config` gives."""
        files = (each.file for each in (self, *self.included))
        names = {name for file in files for name in (*file.attributes, *(block.type for block in file.blocks))}
        sections = {name: self._exposed(name) for name in sorted({*names, "locals"} - {"include"})}
        return make({name: value for name, value in sections.items() if value})

    def resolve(self, name: str, keys: list[Value]) -> tuple[Value, list[Value]]:
        label = keys[0].data if keys and isinstance(keys[0].data, str) else None
        unit = self.including or self
        if name == "local" and label in self.locals:
            return self._local(label), keys[1:]
        if name == "local" and label:
            return make(dict.fromkeys(self.locals, make(None))), keys  # Looking the name up fails, and says so.
        if name == "include":
            return self._through_include(keys)
        if name in ("dependency", "feature"):
            return unit._exposed(name) or make({}), keys
        if name == "values":
            return unit.values or make({}), keys
        return unknown(name), keys

    def call_on_files(self, call: syntax.Call, arguments: list[Value], caller: EvaluationScope) -> Value | None:
        return call_function(self, call, arguments, caller)

    def included_folder(self, name: str | None) -> str | None:
        if self.including or not self.includes:
            return posixpath.dirname(self.path) if self.including else self.folder
        include = next(iter(self.includes.values())) if len(self.includes) == 1 else self.includes.get(name or "")
        return posixpath.dirname(include.config.path) if include and include.config else None

    def read(self, path: str) -> Value:
        reading = self.reader.reading
        if path in reading or len(reading) > MAX_NESTED_READS:
            raise InputError(f"{path} reads itself, or files read one another more than {MAX_NESTED_READS} deep.")
        reading.append(path)
        try:
            return Config(self.reader, path, posixpath.dirname(path)).whole()
        finally:
            reading.pop()

    def block_value(self, block: syntax.Block) -> Value:
        members = {name: self.scope.attribute(each) for name, each in block.attributes.items()}
        members |= {type: self._blocks(block.nested(type)) for type in {each.type: None for each in block.blocks}}
        return make(members, self.scope.at(block.line))

    def _blocks(self, blocks: list[syntax.Block]) -> Value:
        if not any(each.labels for each in blocks):
            return self.block_value(blocks[-1])
        return make({"".join(each.labels): self.block_value(each) for each in blocks})

    def _once(self, name: str, compute: Callable[[], Value | None]) -> Value | None:
        if name not in self._values:
            if name in self._pending:
                raise InputError(f"{self.path}: `{name}` depends on itself.")
            self._pending.add(name)
            try:
                value = compute()
            finally:
                self._pending.remove(name)
            self._values[name] = value and value._replace(has_failed=False)
        return self._values[name]

    def _local(self, name: str) -> Value:
        value = self._once(f"local.{name}", lambda: sensitive_by_name(name, self.scope.attribute(self.locals[name])))
        assert value
        return value

    def _include(self, block: syntax.Block) -> Include:
        if "path" not in block.attributes:
            raise InputError(f"{self.path}: the `include` on line {block.line} has no `path`.")
        settings = self.block_value(block).data
        named, strategy = settings["path"], str(settings.get("merge_strategy", make("shallow")).data)
        if path := self.reader.find(self.folder, named):
            return Include(Config(self.reader, path, self.folder, including=self), named, strategy)
        if named.is_known or named.has_failed:
            raise InputError(f"{self.path}: the file that line {block.line} includes is not in the repository.")
        self.reader.note(self.path, f"Only a run could tell which file {self.path} includes.", named)
        return Include(None, named, strategy)

    def _merged(self, name: str) -> Value | None:
        blocks = self.file.nested(name)
        value = self.scope.attribute(self.file.attributes[name]) if name in self.file.attributes else None
        value = self._blocks(blocks) if blocks else value
        for config, path, strategy in reversed(self.includes.values()):
            unseen = unknown(f"include({describe(path)}).{name}", path) if not config and name == "inputs" else None
            if strategy != "no_merge" and (included := config.section(name) if config else unseen):
                value = merged_section(name, included, value, is_deep=strategy == "deep") if value else included
        return value

    def _through_include(self, keys: list[Value]) -> tuple[Value, list[Value]]:
        """Only the section that is asked for is evaluated, since another may depend on the one that asks."""
        label, *rest = [make(""), *keys] if "" in self.includes or not keys else keys
        if not isinstance(label.data, str) or label.data not in self.includes:
            return make(dict.fromkeys(self.includes, make(None))), keys
        config, path, _ = self.includes[label.data]
        if not config:
            return unknown(f"include({describe(path)})", path), rest
        section = config._exposed(rest[0].data) if rest and isinstance(rest[0].data, str) else None
        return (section.via(path), rest[1:]) if section else (config.whole().via(path), rest)

    def _exposed(self, name: str) -> Value | None:
        """A section as expressions see it."""
        if name == "locals":
            return make({each: self._local(each) for each in self.locals})
        section = self.section(name)
        if not section or not isinstance(section.data, dict) or name not in ("dependency", "feature"):
            return section
        return make(dict(map(_with_outputs if name == "dependency" else _with_value, section.data.items())))


def _with_outputs(dependency: tuple[str, Value]) -> tuple[str, Value]:
    """Outputs are in another unit's state. A mock output is not the real value, so it is never used."""
    name, block = dependency
    if not isinstance(block.data, dict):
        return dependency
    path = block.data.get("config_path", make(name))
    return name, make(block.data | {"outputs": unknown(f"dependency({describe(path)}).outputs", path)}, block.trace)


def _with_value(feature: tuple[str, Value]) -> tuple[str, Value]:
    name, block = feature
    default = block.data.get("default") if isinstance(block.data, dict) else None
    return name, make({"value": default or unknown(f"feature.{name}.value")}, block.trace)
