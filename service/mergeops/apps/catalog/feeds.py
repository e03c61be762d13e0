"""Tells search which files feed the apps and environments that a question names."""

import re
from collections import defaultdict
from collections.abc import Callable, Set

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.listing import listed_orphans
from mergeops.apps.catalog.mentions import TOKEN, Names, Place
from mergeops.apps.targets import NO_ENVIRONMENT
from mergeops.core.recent import Recent
from mergeops.repo.config import RepoConfig
from mergeops.repo.search.focus import Focus, Subject
from mergeops.repo.snapshot import Snapshot

# A file that more apps share than this is not any one's own.
MAX_APPS = 3
# How fully a shared file belongs to an app or an environment. Less than fully, so that an override outranks a default.
SHARED_BY_APPS = 0.7
SHARED_BY_PLACES = 0.5
MAX_TOKENS = 400


class Feeds:
    """It keeps nothing of the catalog but names and paths."""

    def __init__(self, catalog: Catalog) -> None:
        targets = [each for each in catalog.targets if not each.is_workflow]
        self.names = Names(targets, catalog.environments)
        apps, places = defaultdict[str, set[str]](set), defaultdict[str, set[Place]](set)
        for target in targets:
            place = Place(target.environment, target.cluster)
            for path in catalog.existing_inputs(target) | target.defined_by:
                apps[path].add(target.app)
                places[path].add(place)
        self._files_of_app: dict[str, dict[str, float]] = {each.app: {} for each in targets}
        self._files_by_places: dict[frozenset[Place], list[str]] = defaultdict(list)
        for path, fed in apps.items():
            for app in fed:
                self._files_of_app[app][path] = 1 if len(fed) <= MAX_APPS else SHARED_BY_APPS
            self._files_by_places[_meant_for(path, places[path])].append(path)
        self.undeployed = listed_orphans(catalog)
        self.size = sum(map(len, apps.values()))

    def focus(self, question: str) -> Focus:
        tokens = TOKEN.findall(question)[:MAX_TOKENS]

        def words(span: range) -> str:
            return " ".join(tokens[span.start : span.stop])

        apps = {app: words(each.tokens) for each in self.names.apps_in(tokens) for app in sorted(each.meant)}
        places = {words(each.tokens): each.meant for each in self.names.places_in(tokens)}
        asked = frozenset[Place]().union(*places.values())
        unasked = (paths for fed, paths in self._files_by_places.items() if asked and _is_elsewhere(fed, asked))
        return Focus(
            apps=[Subject(said, app, self._files_of_app[app]) for app, said in apps.items()],
            places=[Subject(said, said, self._files_of_places(meant)) for said, meant in places.items()],
            elsewhere={path for paths in unasked for path in paths},
            other_apps=self._files_of_app.keys() - apps.keys(),
        )

    def _files_of_places(self, meant: Set[Place]) -> dict[str, float]:
        return {
            path: 1 if fed <= meant else SHARED_BY_PLACES
            for fed, paths in self._files_by_places.items()
            if not fed.isdisjoint(meant)
            for path in paths
        }


def _meant_for(path: str, fed: set[Place]) -> frozenset[Place]:
    """A chart may hold a file for each environment, and read only one. So a path that names some is for those."""
    spaced = re.sub(r"[/._-]", " ", f" {path} ")
    named = {each for each in fed if f" {each.environment.replace('-', ' ')} " in spaced} if len(fed) > 1 else None
    return frozenset(named or fed)


def _is_elsewhere(fed: Set[Place], asked: Set[Place]) -> bool:
    return fed.isdisjoint(asked) and all(each.environment != NO_ENVIRONMENT for each in fed)


_known = Recent[Feeds](max_entries=16, max_size=1_000_000)


def feeds_of(snapshot: Snapshot, config: RepoConfig, catalog: Callable[[], Catalog]) -> Feeds:
    key = (snapshot.directory, snapshot.commit, config.model_dump_json(exclude={"budgets"}))
    return _known.get(key, lambda: Feeds(catalog()), lambda each: each.size)
