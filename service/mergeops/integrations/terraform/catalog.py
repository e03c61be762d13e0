"""Finds what a team can run `terraform apply` on, and which files go into each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.nodes import TargetNode, inferred_node
from mergeops.apps.hcl import file_names
from mergeops.apps.targets import TerraformRoot
from mergeops.apps.tree import Tree
from mergeops.core.environments import Environments
from mergeops.integrations.terraform.render.reach import Reach, called_from
from mergeops.integrations.terraform.render.scan import Outline, outline
from mergeops.integrations.terraform.render.variants import in_order, named_variants, variant_files


class TerraformFinder(Finder):
    def inferred(self, found: Sequence[TargetNode]) -> list[TargetNode]:
        """A folder whose files another tool runs is run only through that tool, and so is a tfvars file."""
        declared = (each for node in found for each in node.target.sources if isinstance(each, TerraformRoot))
        taken = {path for root in declared for path in root.inputs}
        roots = find_roots(self.tree, environments=self.layout.structure.environments, taken=taken)
        return [
            inferred_node(root, root.var_files[-1] if root.variant else f"{root.directory}/", root.directory)
            for root in roots
        ]


def find_roots(
    tree: Tree,
    touching: Iterable[str] | None = None,
    environments: Environments | None = None,
    taken: Set[str] = frozenset(),
) -> list[TerraformRoot]:
    """All roots, or those that any of some paths go into.

    A path that this tree lacks counts if it would go in, so that both sides of a PR that adds a file have the root.
    `taken` are the files that another tool runs Terraform with.
    """
    touched = None if touching is None else set(touching)
    folders = [folder for folder, paths in tree.folders.items() if _is_module(folder, paths)]
    tree.preload(
        path for path in tree.files if file_names.is_configuration(path) or path.endswith(file_names.VARIABLES)
    )
    modules = {folder: outline(tree, folder) for folder in folders}
    directories = {each for each in _root_directories(modules) if not taken >= set(modules[each].files)}
    variants = variant_files(tree, modules, directories, taken)
    absent = [path for path in touched or () if path not in tree.files]
    roots: list[TerraformRoot] = []
    for directory in sorted(directories):
        if modules[directory].only_declares_variables and directory not in variants:
            continue
        reach = Reach(tree, directory, modules.get)
        found = _roots_in(reach, variants.get(directory, []), environments or Environments())
        if touched is None or any(map(reach.would_include, absent)):
            roots += found
        else:
            roots += (root for root in found if not touched.isdisjoint(root.inputs))
    return roots


def _is_module(folder: str, paths: list[str]) -> bool:
    return any(map(file_names.is_configuration, paths)) and ".terraform" not in folder.split("/")


def _root_directories(modules: Mapping[str, Outline]) -> set[str]:
    roots = set(modules).difference(*(module.calls for module in modules.values()))
    # One environment may call another's folder as a module. With a state of its own, that is still a root.
    roots |= {folder for folder, module in modules.items() if module.has_backend}
    reached = {folder for root in roots for folder in called_from(root, modules.get)}
    for folder in sorted(modules):
        if folder not in reached:  # Modules that call each other in a circle must not escape review.
            roots.add(folder)
            reached.update(called_from(folder, modules.get))
    return roots


def _roots_in(reach: Reach, variant_paths: list[str], environments: Environments) -> Iterator[TerraformRoot]:
    tree, directory = reach.tree, reach.directory
    automatic = in_order([path for path in tree.folders[directory] if file_names.is_automatic(path)])
    variants: list[tuple[str | None, list[str]]] = [*sorted(named_variants(directory, variant_paths).items())]
    is_placed = any(map(environments.named, directory.split("/")))
    if not variants or not (is_placed or any(environments.is_production(name or "") for name, _ in variants)):
        # With no file for production, the defaults may well be production's values.
        variants.append((None, []))
    for variant, paths in variants:
        var_files = (*automatic, *paths)
        inputs = {*reach.files, *var_files}
        links = [path for path in inputs if path in tree.files and tree.files[path].is_symlink]
        inputs.update(target for link in links if (target := file_names.locate(tree, "", link)))
        yield TerraformRoot(directory, var_files, variant, frozenset(inputs))
