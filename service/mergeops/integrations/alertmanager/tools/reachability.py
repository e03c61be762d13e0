"""Finds the routes that no alert can take. It may miss one, but what it names is certain."""

from collections.abc import Iterator, Sequence

from mergeops.integrations.alertmanager.matchers import Matcher
from mergeops.integrations.alertmanager.routing import Route


def unreachable(route: Route) -> Iterator[tuple[Route, str]]:
    """Each with the reason. The children of such a route are not named as well."""
    for index, child in enumerate(route.children):
        conditions = child.conditions
        stoppers = (each for each in route.children[:index] if not each.continues)
        if label := next((each.name for each in conditions if _possible(each.name, conditions) == []), None):
            yield child, f"no value of {label} meets all its conditions"
        elif first := next((each for each in stoppers if all(_follows(m, conditions) for m in each.matchers)), None):
            yield child, f"route {first.place} takes all its alerts first, and does not continue"
        else:
            yield from unreachable(child)


def example(conditions: Sequence[Matcher]) -> dict[str, str]:
    """Labels that meet those of the conditions which list their values."""
    return {each.name: values[0] for each in conditions if (values := _possible(each.name, conditions))}


def _possible(label: str, conditions: Sequence[Matcher]) -> list[str] | None:
    """None if they cannot be listed."""
    about = [each for each in conditions if each.name == label]
    listed = next((each.values for each in about if each.values), None)
    return listed and [value for value in listed if all(each.accepts(value) for each in about)]


def _follows(matcher: Matcher, conditions: Sequence[Matcher]) -> bool:
    if values := _possible(matcher.name, conditions):
        return all(map(matcher.accepts, values))
    return matcher in conditions or (matcher.operator, matcher.value) == ("=~", ".*")
