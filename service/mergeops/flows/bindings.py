"""What the server's settings let a repository see."""

from mergeops.core.clusters import Cluster, matches
from mergeops.core.settings import Settings


def shows_live_data(settings: Settings, repo: str, *, is_private: bool) -> bool:
    binding = settings.bindings.get(repo)
    return is_private or bool(binding and binding.live_data_in_public)


def bound_clusters(settings: Settings, repo: str) -> dict[str, Cluster]:
    binding = settings.bindings.get(repo)
    return {name: each for name, each in settings.clusters.items() if binding and matches(name, binding.clusters)}
