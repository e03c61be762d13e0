"""All of a unit that Terraform does not see as code or as a variable, such as its hooks and its backend."""

import hashlib

from mergeops.integrations.terraform.render.values import Arguments, Value, describe, make, truth_of, unknown
from mergeops.integrations.terragrunt.config.arguments import ExtraArguments
from mergeops.integrations.terragrunt.config.entry import member
from mergeops.integrations.terragrunt.config.file import Config

KIND = "terragrunt"
# These show through the module's resources, or only say in which order units run.
SEEN_ELSEWHERE = ("dependencies", "dependency", "feature", "generate", "inputs", "locals", "terraform")


def settings_of(
    config: Config, arguments: ExtraArguments, unread_blocks: dict[str, Value], chosen_source: Value | None
) -> Value:
    """`chosen_source` is one that a run decides, and for which this repository's module was taken."""
    sections, terraform = config.whole().data, config.section("terraform") or make({})
    settings = Arguments({name: value for name, value in sections.items() if name not in SEEN_ELSEWHERE})
    in_terraform = terraform.data if isinstance(terraform.data, dict) else {"terraform": terraform}
    settings.update({name: value for name, value in in_terraform.items() if name not in ("source", "extra_arguments")})
    groups = {
        "extra_arguments": arguments.others,
        "generate": {name: _digest(block) for name, block in unread_blocks.items()},
        "mock_outputs": _mocks_that_may_be_applied(config.section("dependency") or make({})),
    }
    settings.update({name: make(members) for name, members in groups.items() if members})
    if chosen_source:
        settings["source"] = chosen_source
    if commands := config.reader.commands:
        settings["run_cmd"] = make([commands[each] for each in sorted(commands)])
    return make(settings, config.scope.at(1))


def _mocks_that_may_be_applied(dependencies: Value) -> dict[str, Value]:
    found = {}
    for name, block in dependencies.data.items() if isinstance(dependencies.data, dict) else ():
        allowed, skips = member(block, "mock_outputs_allowed_terraform_commands"), member(block, "skip_outputs")
        commands = [each.data for each in allowed.members] if allowed and allowed.is_known else []
        mocks = member(block, "mock_outputs")
        is_always_used = bool(skips and truth_of(skips.data) is not False)
        if mocks and (is_always_used or not commands or "apply" in commands):
            found[name] = _digest(block)
    return found


def _digest(value: Value) -> Value:
    """It shows that the value changed, and gives no rule anything to judge."""
    return unknown(f"digest({hashlib.sha256(describe(value).encode()).hexdigest()[:12]})", value)
