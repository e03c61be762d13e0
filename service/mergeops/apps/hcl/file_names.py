"""What Terraform makes of a file's name."""

import posixpath

from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError

CONFIGURATION = (".tf", ".tofu")
JSON_CONFIGURATION = (".tf.json", ".tofu.json")
VARIABLES = (".tfvars", ".tfvars.json")
LOCK_FILE = ".terraform.lock.hcl"
# With these names, it is the folder that tells one file from another.
GENERIC_STEMS = {"terraform", "vars", "variables", "values", "inputs", "main", "config", "env"}


def is_configuration(path: str) -> bool:
    return path.endswith(CONFIGURATION + JSON_CONFIGURATION) and not posixpath.basename(path).startswith(".")


def is_override(path: str) -> bool:
    return f"_{posixpath.basename(path)}".endswith(("_override.tf", "_override.tofu"))


def is_automatic(path: str) -> bool:
    """Whether a variables file applies without being asked for."""
    return path.endswith(VARIABLES) and (variables_stem(path) == "terraform" or variables_stem(path).endswith(".auto"))


def variables_stem(path: str) -> str:
    return posixpath.basename(path).removesuffix(".json").removesuffix(".tfvars")


def is_local(source: str) -> bool:
    return f"{source}/".startswith(("./", "../"))


def configuration_files(tree: Tree, folder: str) -> list[str]:
    """OpenTofu ignores `main.tf` when there is a `main.tofu`."""
    paths = filter(is_configuration, tree.folders.get(folder, ()))
    return [path for path in paths if not (path.endswith(".tf") and f"{path[:-3]}.tofu" in tree.files)]


def locate(tree: Tree, folder: str, path: str) -> str | None:
    """Where a path leads from a folder. None is outside the repository."""
    try:
        return None if path.startswith(("/", "~")) else tree.resolve(posixpath.join(folder, path))
    except InputError:
        return None
