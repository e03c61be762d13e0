"""Turns a plan's entries into resources and their changes, with the real values or with the sensitive ones withheld."""

import re
from typing import Any

from mergeops.apps.comparison import TargetChange
from mergeops.apps.diff import ResourceChange, diff_values
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.supplied import SuppliedChange
from mergeops.apps.targets import Target
from mergeops.core.resources import Planned, Resource
from mergeops.integrations.terraform.plan.bodies import as_body, with_unknowns
from mergeops.integrations.terraform.plan.document import Block, InstanceChange, Plan
from mergeops.integrations.terraform.plan.origins import Counterparts
from mergeops.integrations.terraform.plan.sensitive import Withholder, marked_in
from mergeops.integrations.terraform.rules.addresses import INSTANCE_KEY

MODULE_PATH = re.compile(rf"(?:module\.[\w-]+(?:{INSTANCE_KEY.pattern})?\.)*")


class PlannedResources:
    def __init__(self, plan: Plan, own: TargetChange | None) -> None:
        """`own` is mergeops' own evaluation of the same root, if there is one."""
        self._plan, self._blocks = plan, dict(plan.configuration.root_module.nested_blocks())
        self._was = Counterparts(own.old_resources if own else [])
        self._now = Counterparts(own.now.resources if own else [])

    def as_change(self, target: Target, paths: list[str], withholder: Withholder | None) -> SuppliedChange:
        was, now, changes = Rendered(), Rendered(), []
        for entry in filter(self._is_judged, self._plan.resource_changes):
            before, after = self._sides(entry, withholder)
            is_unchanged = entry.change.actions == ("no-op",)
            before = after if is_unchanged else before
            was.resources += filter(None, [before])
            now.resources += filter(None, [after])
            if not is_unchanged and (before or after):
                fields = list(diff_values(before.body, after.body, after)) if before and after else []
                changes.append(ResourceChange(before, after, fields))
        return SuppliedChange(target, target, was, now, paths, stated=changes)

    def _is_judged(self, entry: InstanceChange) -> bool:
        """A data source has no earlier side in a plan, so mergeops' own evaluation judges it better, if it has it."""
        is_evaluated = entry.mode != "managed" and self._now.of(entry.address)
        return not is_evaluated and entry.change.actions != ("forget",)

    def _sides(self, entry: InstanceChange, withholder: Withholder | None) -> tuple[Resource | None, Resource | None]:
        change, block = entry.change, self._blocks.get(INSTANCE_KEY.sub("", entry.address), Block())
        module = found[0] if (found := MODULE_PATH.match(entry.address)) else ""
        # The plan's expressions leave out `dynamic` blocks.
        own = self._now.of(entry.address)
        written: dict[str, Any] = {key: {"references": []} for key in (own.body if own else ())} | block.expressions
        # What a replacement forgets is not destroyed. What is unchanged needs only one side.
        before = None if {"forget", "no-op"}.intersection(change.actions) else change.before
        before, after = with_unknowns(before, change.after, change.after_unknown, written, module)
        if withholder:
            marks, its_own = (change.before_sensitive, change.after_sensitive), Withholder(marked_in(change))
            before, after = (withholder.withheld(its_own.withheld(each, *marks)) for each in (before, after))
        is_replaced = {"delete", "create"} <= set(change.actions)
        planned = Planned(is_replaced, tuple(change.replace_paths), entry.action_reason == "replace_because_tainted")
        # Provisioners run when a resource is created.
        extra = {"provisioner": [each.get("type") for each in block.provisioners]} if "create" in change.actions else {}
        return (
            self._resource(entry, before, {}, planned, self._was),
            self._resource(entry, after, extra, planned, self._now),
        )

    def _resource(
        self, entry: InstanceChange, values: Any, extra: dict[str, Any], planned: Planned, side: Counterparts
    ) -> Resource | None:
        if values is None:
            return None
        body = as_body((values if isinstance(values, dict) else {"value": values}) | extra)
        origins = side.origins(entry.address, body) or self._now.origins(entry.address, body)
        name = f"{entry.address} (deposed {entry.deposed})" if entry.deposed else entry.address
        return Resource("terraform", entry.kind, name, body, origins=origins, planned=planned)
