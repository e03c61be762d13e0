"""Lists the changes to a release that no rendering shows."""

from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import Unseen
from mergeops.integrations.helmfile.sources import Additions, release_of

SETTINGS = {
    "hooks": "It changes Helmfile's hooks, whose commands are never run here. Read them yourself.",
    "kubeContext": "It sends releases to another kube context. What they leave in the old cluster stays there.",
}


def unseen_changes(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    before, after = release_of(target.before), release_of(target.after)
    if not after:
        return
    was, now = before.additions if before else Additions(), after.additions
    environments = [target.target.environment]
    declaring = [path for path in target.paths if path in target.target.defined_by]

    for key in sorted({key for key, _ in set(was.settings) ^ set(now.settings)}):
        if before or not _is_nothing_new(comparison, key, dict(now.settings)[key]):
            reason = SETTINGS.get(
                key, f"It changes Helmfile's `{key}`, whose effect no rendering shows. Check it yourself."
            )
            mentioning = [cause.path] if (cause := tracer.mentioning(key)) else []
            yield from (Unseen(path, reason, environments) for path in mentioning or declaring)
    # One that is added or edited is a gap in the new rendering.
    for unknown in (each for each in was.unknowns if each.hides and each not in now.unknowns):
        paths = [unknown.path] if unknown.path in target.paths else declaring
        yield from (Unseen(str(path), unknown.gap.reason, environments) for path in paths)


def _is_nothing_new(comparison: Comparison, key: str, digest: str) -> bool:
    """A new release may go to any cluster, and may share the hooks and options that others already had."""
    others = filter(None, map(release_of, comparison.base.targets))
    return key == "kubeContext" or any((key, digest) in each.additions.settings for each in others)
