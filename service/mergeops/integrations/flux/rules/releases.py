"""Finds a change to a HelmRelease that makes Flux uninstall the release and install it again."""

from collections.abc import Iterator

from mergeops.apps.catalog.declarations import is_release
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import FieldPath, Resource, dig
from mergeops.integrations.flux.render.releases import release_name, release_namespace, storage_namespace

REINSTALL = "flux/reinstall"
CHART_NOT_REBUILT = "flux/chart-not-rebuilt"
CRD_NOT_UPGRADED = "flux/crd-not-upgraded"
UNDEFINED_VARIABLE = "flux/undefined-variable"


def reinstall(transition: Transition) -> Iterator[Violation]:
    before, after = transition.before, transition.after
    if not before or not after or not is_release(after.body):
        return
    old, new = _coordinates(before), _coordinates(after)
    if dig(after.body, "spec", "upgrade", "chartNameChangeStrategy") == "InPlaceUpdate":
        new.pop(("chart", "spec", "chart"), None)
    field = next((field for field in new if field in old and old[field] != new[field]), None)
    if field:
        yield Violation(
            REINSTALL,
            "high" if transition.is_production else "medium",
            ("spec", *field),
            f"`{field[-1]}` goes from `{old[field]}` to `{new[field]}`, so Flux uninstalls the release and installs "
            "it again. That deletes its objects, and with them the data on its claims.",
        )


def _coordinates(release: Resource) -> dict[FieldPath, str]:
    """What identifies a release to Flux, by the field that sets it. The namespace comes first as it sets the name."""
    coordinates: dict[FieldPath, str | None] = {
        ("targetNamespace",): release_namespace(release),
        ("releaseName",): release_name(release),
        ("storageNamespace",): storage_namespace(release),
    }
    # A chart in git is named by its path, and moving it does not rename it.
    if dig(release.body, "spec", "chart", "spec", "sourceRef", "kind") == "HelmRepository":
        coordinates["chart", "spec", "chart"] = dig(release.body, "spec", "chart", "spec", "chart")
    return {field: str(value) for field, value in coordinates.items() if value}


RULES = RuleSet(
    "kubernetes",
    {
        REINSTALL: "A HelmRelease's name, namespace or chart changes, so Flux uninstalls it first.",
        CHART_NOT_REBUILT: "A chart in git changes with no new version, so Flux does not deploy the change.",
        CRD_NOT_UPGRADED: "A CRD in a chart's `crds/` folder changes, but the HelmRelease does not upgrade CRDs.",
        UNDEFINED_VARIABLE: "Flux substitutes a variable that nothing defines.",
    },
    change=[reinstall],
)
