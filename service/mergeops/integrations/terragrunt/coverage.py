"""Lists the changes to a unit whose effect no resource shows."""

from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.hcl.file_names import VARIABLES, is_configuration
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import Unseen
from mergeops.core.resources import Resource
from mergeops.integrations.terragrunt.render.settings import KIND
from mergeops.integrations.terragrunt.survey import survey
from mergeops.integrations.terragrunt.unit import unit_of

RUNS_COMMANDS = "runs commands, and only a run could tell their effect. Read them."
EFFECTS = {
    **dict.fromkeys(("before_hook", "after_hook", "error_hook", "run_cmd"), RUNS_COMMANDS),
    "generate": "writes a file that was not evaluated. Read it.",
    "mock_outputs": "may be applied in place of a dependency's real outputs. Run a plan.",
    "remote_state": "says where the state is. With another state, Terraform creates everything anew. Run a plan.",
}
OTHER_EFFECT = "changes how Terragrunt runs Terraform, which is not judged. Read it."
# These have no say in what is deployed.
INERT = {
    "catalog",
    "download_dir",
    "retry_max_attempts",
    "retry_sleep_interval_sec",
    "retryable_errors",
    "terraform_version_constraint",
    "terragrunt_version_constraint",
}


def changed_settings(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    for change in (each for each in target.changes if each.resource.kind == KIND and each.after):
        if change.before:
            causes = {(str(each.steps[0]), tracer.cause(change, each.steps).path) for each in change.fields}
        else:
            causes = set(_written_anew(change.resource, tracer))
        for name, path in sorted(causes):
            # A source that a run chooses is shown by how it is computed, as an input is.
            if name not in (*INERT, "source"):
                yield Unseen(
                    path, f"Terragrunt's `{name}` {EFFECTS.get(name, OTHER_EFFECT)}", [target.target.environment]
                )


def unseen_files(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """A file that the module reads, and whose change shows nowhere, may be read in a way that was not followed."""
    sides = ((comparison.base, unit_of(target.before)), (comparison.head, unit_of(target.after)))
    evaluated = {path for catalog, unit in sides if unit for path in survey(catalog.tree, unit.entry).files}
    for path in target.paths if evaluated and not target.changes and not target.now.error else ():
        is_followed = path in evaluated or is_configuration(path) or path.endswith(VARIABLES)
        if not is_followed and not any(each.changes for each in comparison.targets if path in each.paths):
            reason = "Terraform reads it, but only a run could tell the effect. Run a plan."
            yield Unseen(path, reason, [target.target.environment])


def _written_anew(settings: Resource, tracer: Tracer) -> Iterator[tuple[str, str]]:
    """Of a new unit, each setting that the change writes, with its file. Its state and its mocks are new by nature."""
    assert settings.origins
    for name in settings.body.keys() - {"remote_state", "mock_outputs"}:
        own_lines = [each for each in settings.origins((name,)) if each not in settings.origins(())]
        if cause := tracer.first_added(own_lines):
            yield name, cause.path
