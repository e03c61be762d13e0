"""`compare` with no name: the apps whose versions differ between two environments, and which side is behind."""

from collections.abc import Iterator

from mergeops.answers.compare import Sides, pairs_of
from mergeops.answers.deployed import Deployed, add_limits, deployed_all
from mergeops.answers.fields import Field
from mergeops.answers.get import values_of
from mergeops.answers.queries import Compare
from mergeops.answers.results import Differences, Version
from mergeops.answers.versions import image_fields, older, version_fields
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import targets_in
from mergeops.apps.edit.images import Image
from mergeops.apps.targets import Target
from mergeops.core.errors import InputError
from mergeops.core.wording import counted


def compare_versions(query: Compare, catalog: Catalog) -> Differences:
    ones, others = (_by_app(catalog, place) for place in (query.first, query.second))
    if ones == others:
        raise InputError(f"{query.first} and {query.second} are the same place.")
    result = Differences(commit=catalog.tree.snapshot.commit, first=query.first, second=query.second)
    result.only_in_first, result.only_in_second = (
        sorted(ones.keys() - others.keys()),
        sorted(others.keys() - ones.keys()),
    )
    shared = sorted(ones.keys() & others.keys())
    # Targets that are rendered from the same sources cannot differ.
    unlike = [name for name in shared if len({(each.sources, each.pin) for each in (*ones[name], *others[name])}) > 1]
    apps = {
        each.target: each
        for each in deployed_all(catalog, {each for name in unlike for each in (*ones[name], *others[name])})
    }
    add_limits(result, list(apps.values()))

    differing: dict[tuple[str, str, str, str], tuple[Field, Field]] = {}
    for name in unlike:
        for sides in pairs_of([apps[each] for each in ones[name]], [apps[each] for each in others[name]]):
            for one, other in (*_differing(sides), *_unlike_images(sides)):
                differing.setdefault((name, one.where, one.value, other.value), (one, other))
    values = iter(values_of(catalog, [each for pair in differing.values() for each in pair]))
    for (name, *_), (one, other) in differing.items():
        is_sure = one.what != "image" and not (one.app.hidden_versions or other.app.hidden_versions)
        oldest = older(str(one.value), str(other.value)) if is_sure else None
        behind = {one.value: query.first, other.value: query.second}.get(oldest)
        of = one.app.redactor.text(f"{one.what} of {one.where}")
        result.versions.append(Version(app=name, of=of, first=next(values), second=next(values), behind=behind))
    result.summary = _summary(result, len(shared))
    return result


def _by_app(catalog: Catalog, place: str) -> dict[str, list[Target]]:
    found: dict[str, list[Target]] = {}
    for target in targets_in(catalog, place):
        found.setdefault(target.app, []).append(target)
    return found


def _differing(sides: Sides) -> Iterator[tuple[Field, Field]]:
    """One image may run in several versions, so the versions that both sides have are set aside first."""
    ones, others = (_versions(each) for each in sides)
    for key in (each for each in ones if each in others):
        left = [field for value, field in ones[key].items() if value not in others[key]]
        right = [field for value, field in others[key].items() if value not in ones[key]]
        if left or right:
            left, right = left or [*ones[key].values()][:1], right or [*others[key].values()][:1]
            yield from (
                (left[min(at, len(left) - 1)], right[min(at, len(right) - 1)])
                for at in range(max(len(left), len(right)))
            )


def _unlike_images(sides: Sides) -> Iterator[tuple[Field, Field]]:
    """The containers whose tags have no counterpart: one side runs another image, or gives no tag."""
    ones, others = ({each.where: each for each in image_fields(app) if not each.note} for app in sides)
    for one, other in ((field, others[where]) for where, field in ones.items() if where in others):
        first, second = Image.parse(one.value), Image.parse(other.value)
        is_same_image = one.app.neutral(first.name) == other.app.neutral(second.name)
        if first.version != second.version and not (is_same_image and first.version and second.version):
            yield one, other


def _versions(app: Deployed) -> dict[tuple[str, str], dict[str, Field]]:
    found: dict[tuple[str, str], dict[str, Field]] = {}
    for field in version_fields(app):
        found.setdefault((field.what, app.neutral(field.where)), {}).setdefault(str(field.value), field)
    return found


def _summary(result: Differences, shared: int) -> str:
    both = f"{counted(shared, 'app')} in both {result.first} and {result.second}"
    if not result.versions:
        is_sure = result.complete and not result.assumed
        return f"No version differs in {'the' if is_sure else 'what git shows of the'} {both}."
    behind = {
        side: {each.app for each in result.versions if each.behind == side} for side in (result.first, result.second)
    }
    sentences = [f" {side} is behind in {len(apps)}." for side, apps in behind.items() if apps]
    return f"Versions differ in {len({each.app for each in result.versions})} of the {both}.{''.join(sentences)}"
