"""The command that a receipt offers. It is only text: nothing is planned until a person sends it."""

from contextlib import suppress

from mergeops.apply.merges.watch import MergeWatch, TargetWatch
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import choices_among
from mergeops.core.errors import InputError
from mergeops.plans.edits import Promote

STAGES = ("sandbox", "development", "test", "nonproduction", "qa", "staging", "uat", "preproduction", "production")


def revert_command(merge: MergeWatch, watch: TargetWatch, main: Catalog) -> str | None:
    if not (target := main.by_key.get(watch.key)):
        return None
    since = f"{merge.base[:12]}.." if len(merge.commits) > 1 else ""
    return f"revert {since}{merge.commit[:12]} for {choices_among(main, [target])[0]}"


def promote_command(merge: MergeWatch, watch: TargetWatch, main: Catalog) -> str | None:
    """To the app's next stage, if this merge left that alone and the command would change something there."""

    def stage(environment: str) -> int:
        name = main.environments.classify(environment)
        return STAGES.index(name) if name in STAGES else -1

    app, source = watch.receipt.app, watch.receipt.environment
    later = {each.environment for each in main.targets if each.app == app and stage(each.environment) > stage(source)}
    if stage(source) < 0 or not later:
        return None
    destination = min(later, key=lambda each: (stage(each), each))
    if any((each.receipt.app, each.receipt.environment) == (app, destination) for each in merge.targets):
        return None
    with suppress(InputError):
        if Promote(app=app, source=source, destination=destination).edit(main).files:
            return f"promote {app} from {source} to {destination}"
    return None
