"""How likely a file is to hold the answer, before its words are looked at."""

import re
from functools import lru_cache

from mergeops.core.environments import Environments
from mergeops.repo.search.outline import is_prose
from mergeops.repo.search.query import SearchQuery, environments_in

# Kinds of file that mention settings without deciding them: the path, the words that ask for one, the weight.
MENTIONS = [
    (re.compile(pattern, re.IGNORECASE), frozenset(asked_by.split()), weight)
    for pattern, asked_by, weight in (
        (r"(^|/)(change(log|s)|history|release[-_]?notes|upgrad\w+)[^/]*$", "changelog", 0.55),
        (r"(^|/)(\w*tests?|testdata|fixtures?|__snapshot__|e2e|mocks?|ci)/|[._]test\.", "fixtur unittest", 0.55),
        (r"(^|/)(examples?|samples?)/|\.(example|sample)$", "exampl", 0.7),
        (r"(^|/)(vendor|third_party|node_modules)/|\.lock(\.\w+)?$|-lock\.\w+$|\.sum$", "lockfil vendor", 0.5),
        (r"\.(svg|min\.js|map|css|ipynb)$", "svg css", 0.3),
        (r"dashboards?[^.]*\.json$|(^|/)\.(helm|git|docker)ignore$", "dashboard panel ignor", 0.55),
        (r"(^|/)[._]?(archived?|attic|deprecated|old)/", "archiv old", 0.55),
        (r"schema\.(json|ya?ml)$", "schema", 0.55),
        (r"(^|/)playbooks/.*\.md$", "playbook", 0.8),
    )
]
ASKED_FOR_WEIGHT = 1.4
CRD_WEIGHT = 0.4
TEMPLATE = re.compile(r"(^|/)templates?/|\.(tpl|j2|py|go|sh|js|ts)$")
DEFAULTS = re.compile(r"(^|/)(values\.ya?ml|variables\.tf|defaults?[./]|base/)")
OTHER_ENVIRONMENT_WEIGHT = 0.6
# An app's own files do not say what uses it.
OWN_FILE_WEIGHT = 0.75


def prior(path: str, query: SearchQuery, environments: Environments, *, is_crd: bool) -> float:
    asked = {term.word for term in query.terms}
    weight = min((ASKED_FOR_WEIGHT if asked & asked_by else usual for asked_by, usual in _kinds(path)), default=1.0)
    if is_crd and "crd" not in asked:
        weight = min(weight, CRD_WEIGHT)
    if is_prose(path):
        weight *= 1.25 if query.asks_how else 0.8
    elif TEMPLATE.search(path):
        weight *= 0.9
    elif query.asks_default and DEFAULTS.search(path):
        weight *= 1.15
    if query.asks_uses and any(each.files.get(path) == 1 for each in query.focus.apps):
        weight *= OWN_FILE_WEIGHT
    if path in query.focus.elsewhere:
        return weight * OTHER_ENVIRONMENT_WEIGHT
    if any(path in each.files for each in query.focus.places):
        return weight
    return weight * environment_fit(path, query, environments)


@lru_cache(maxsize=10_000)
def _kinds(path: str) -> list[tuple[frozenset[str], float]]:
    return [(asked_by, weight) for kind, asked_by, weight in MENTIONS if kind.search(path)]


def environment_fit(place: str, query: SearchQuery, environments: Environments) -> float:
    """Lower for a path or key path that belongs to another environment than the one asked about."""
    belongs_to = environments_in(place, environments) if query.environments else None
    return OTHER_ENVIRONMENT_WEIGHT if belongs_to and not belongs_to & query.environments else 1.0
