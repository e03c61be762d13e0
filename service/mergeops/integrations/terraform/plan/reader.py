"""Makes a supplied target of a plan."""

import posixpath
from dataclasses import replace

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.supplied import Problem, SuppliedInput, SuppliedTarget, unrendered_paths
from mergeops.apps.targets import NO_ENVIRONMENT, SuppliedSource, Target
from mergeops.integrations.terraform.plan.changes import PlannedResources
from mergeops.integrations.terraform.plan.document import Plan, UnknownFormatError, parse_plan
from mergeops.integrations.terraform.plan.matching import Match, match
from mergeops.integrations.terraform.plan.sensitive import Withholder, secrets_of
from mergeops.integrations.terraform.plan.soundness import flaws_of, staleness_of

NAME_IT = "so it makes no file count as reviewed. Name its environment, as in production=FILE."


def read_plan(comparison: Comparison, given: SuppliedInput) -> list[SuppliedTarget]:
    try:
        plan = parse_plan(given.path, given.read(given.path))
        problems = list(flaws_of(plan))
    except UnknownFormatError as error:
        plan, problems = Plan(), [Problem(str(error), is_failure=True)]
    found = match(comparison.head, plan, given)
    own = _own_change(comparison, found.target) if found else None
    target, paths = _target(given, found, own), own.paths if own else unrendered_paths(comparison)
    resources, secrets = PlannedResources(plan, own), secrets_of(plan)
    shown, real = (resources.as_change(target, paths, each) for each in (Withholder(secrets), None))
    supplied = SuppliedTarget(given, shown, real, secrets, problems=problems)
    if found and own:
        # For an environment that the repository lacks, there are no values to hold it against.
        if not problems and not (found.doubt and given.environment):
            problems += staleness_of(plan, comparison, own)
        if found.doubt and not problems:
            supplied.notes.append(f"{given.path} was judged. {found.doubt}, {NAME_IT}")
        # Where mergeops cannot read the root, it cannot tell whether the plan is from this change.
        if not found.doubt and not own.now.error:
            supplied.stands_for = own
    elif plan.resource_changes:
        supplied.notes.append(
            f"{given.path} fits no Terraform root here, so its lines were found by their words alone."
        )
    if forgotten := [each.address for each in plan.resource_changes if "forget" in each.change.actions]:
        more = f" and {len(forgotten) - 1} more" if forgotten[1:] else ""
        supplied.notes.append(f"In {given.path}, Terraform stops managing {forgotten[0]}{more}, without destroying.")
    return [supplied]


def _own_change(comparison: Comparison, target: Target) -> TargetChange:
    """A plan may be for a root that the change does not reach."""
    if reached := next((each for each in comparison.targets if each.after and each.after.key == target.key), None):
        return reached
    rendered = comparison.head.rendered(target)
    return TargetChange(target, target, rendered, rendered, [])


def _target(given: SuppliedInput, found: Match | None, own: TargetChange | None) -> Target:
    """Unless the environment is named or certain, it is not known, and so counts as production."""
    app = own.target.app if own else posixpath.basename(given.path).removesuffix(".json")
    target = Target(app, given.environment or NO_ENVIRONMENT, (SuppliedSource(given.path),), home=given.path)
    if found and own and not found.doubt:
        return replace(target, environment=own.target.environment, cluster=found.target.cluster)
    return target
