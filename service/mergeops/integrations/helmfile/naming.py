"""Names the environment of a helmfile that has only Helmfile's `default`."""

import posixpath

from mergeops.apps.catalog import words
from mergeops.apps.catalog.path_hints import Places
from mergeops.apps.targets import NO_ENVIRONMENT


def implied_environment(places: Places, helmfile: str, kube_context: str) -> tuple[str, str]:
    """Also gives the reason, as a sentence. If any hint says production, that one wins."""
    known = places.structure.environments
    folder, name = posixpath.split(helmfile)
    hints = {
        f"The folder {folder}": places.environment_of(folder),
        "The helmfile's name": words.environment_word(name.replace(".", "-"), known),
        "The kube context": words.environment_word(kube_context, known),
    }
    found = [(environment, f"{source} names the environment.") for source, environment in hints.items() if environment]
    nothing = (NO_ENVIRONMENT, "Nothing names an environment.")
    return max(found, key=lambda each: known.says_production(each[0]), default=nothing)


def implied_cluster(helmfile: str) -> str | None:
    """Helmfiles that are told apart by their names alone, as in `clusters/east.yaml`, are each for one cluster."""
    folder, name = posixpath.split(helmfile)
    return name.partition(".")[0] if posixpath.basename(folder) == "clusters" else None
