"""Compares mergeops with the real Terragrunt, on seeded units.

python -m tests.benchmarks.terragrunt_agreement [--units N] needs `terragrunt` and `terraform` on the PATH. Terragrunt
applies each unit to a module that only outputs its variables, so the comparison covers all that lies between the files
and Terraform: includes, merges, paths, var files, generated code, and how values travel. No provider is needed.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.tree import Tree
from mergeops.integrations.terragrunt.config.reader import CHECKOUT
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table
from tests.fakes.git import GitRepo

TEXTS = [
    '"plain"',
    '""',
    "3",
    "false",
    "local.word",
    "local.env.locals.name",
    "local.env.inputs.zone",
    "local.env.locals.here",
    "local.settings.size",
    'try(local.env.locals.absent, "fallback")',
    'try(file("absent.txt"), "fallback")',
    'trimspace(file("note.txt"))',
    'read_terragrunt_config("absent.hcl", {a = "default"}).a',
    'find_in_parent_folders("absent.hcl", "none")',
    'find_in_parent_folders("env.hcl")',
    "get_terragrunt_dir()",
    "get_original_terragrunt_dir()",
    "get_repo_root()",
    "get_path_from_repo_root()",
    "get_path_to_repo_root()",
    'join(",", get_terraform_commands_that_need_vars())',
    'join(",", get_terraform_commands_that_need_locking())',
]
IN_INCLUDED = ["path_relative_to_include()", "path_relative_from_include()", "get_parent_terragrunt_dir()"]
IN_UNIT = [
    *(each.replace("()", '("root")') for each in IN_INCLUDED),
    "include.root.locals.word",
    "include.common.locals.word",
]
VARIABLES = {
    "first": "string",
    "second": "string",
    "third": None,
    "items": "list(string)",
    "labels": "map(string)",
    "nested": "any",
}
LOCALS = """\
locals {
  word     = "%s"
  env      = read_terragrunt_config(find_in_parent_folders("env.hcl"))
  settings = jsondecode(read_tfvars_file("../settings.tfvars"))
}
"""
EXTRA_ARGUMENTS = [
    'required_var_files = ["${get_terragrunt_dir()}/../extra.tfvars"]',
    'optional_var_files = ["${get_terragrunt_dir()}/absent.tfvars", find_in_parent_folders("extra.tfvars")]',
    'arguments = ["-var", "first=option", "-var=second=joined"]',
    'arguments = ["-var-file=${get_terragrunt_dir()}/../extra.tfvars"]',
    'env_vars = { TF_VAR_second = "environment", OTHER = "1" }',
]


def value_for(chance, name, texts):
    def some(keys, member):
        return "{" + ", ".join(f"{key} = {member()}" for key in chance.sample(keys, chance.randint(0, 2))) + "}"

    def text():
        return chance.choice(texts)

    def items():
        return "[" + ", ".join(text() for _ in range(chance.randint(0, 2))) + "]"

    if name == "labels":
        return chance.choice(["%s", "%s", "jsonencode(%s)"]) % some("abc", text)
    if name == "nested":
        return f"{{ map = {some('abc', text)}, list = {items()}, {chance.choice('xy')} = {text()} }}"
    return items() if name == "items" else text()


def config(chance, word, texts, source=""):
    names = chance.sample(sorted(VARIABLES), chance.randint(1, 5))
    inputs = "".join(f"  {name} = {value_for(chance, name, texts)}\n" for name in names)
    text = LOCALS % word + f"inputs = {{\n{inputs}}}\nterraform {{\n{source}"
    if chance.random() < 0.3:
        commands = chance.choice(["get_terraform_commands_that_need_vars()"] * 3 + ['["destroy"]'])
        lines = f"    commands = {commands}\n    {chance.choice(EXTRA_ARGUMENTS)}\n"
        text += f'  extra_arguments "{chance.choice("ab")}" {{\n{lines}  }}\n'
    output = f'output "generated_{word}" {{ value = "${{{chance.choice(texts)}}}" }}'
    settings = f'path = "{word}.tf"\n  if_exists = "overwrite"\n  disable = {chance.choice(["true", "false"])}'
    return f'{text}}}\ngenerate "{word}" {{\n  {settings}\n  contents = <<EOF\n{output}\nEOF\n}}\n'


def repository(seed):
    chance = random.Random(seed)
    blocks = [
        f'include "{name}" {{\n  path = {path}\n  expose = true\n  merge_strategy = "{strategy}"\n}}\n'
        for name, path in (("root", 'find_in_parent_folders("root.hcl")'), ("common", '"../../shared/common.hcl"'))
        for strategy in chance.choices(["shallow", "deep", "no_merge"], [3, 4, 1])
    ]
    chance.shuffle(blocks)
    unit = config(chance, "unit", TEXTS + IN_UNIT, '  source = "../../../modules//echo"\n')
    declarations = (
        f'variable "{name}" {{\n  {f"type = {type}" if type else ""}\n  default = null\n}}\n'
        f'output "{name}" {{ value = var.{name} }}\n'
        for name, type in VARIABLES.items()
    )
    files = {
        "modules/echo/main.tf": "".join(declarations),
        "live/root.hcl": config(chance, "root", TEXTS + IN_INCLUDED),
        "live/shared/common.hcl": config(chance, "common", TEXTS + IN_INCLUDED),
        "live/prod/env.hcl": 'locals {\n  name = "prod"\n  here = get_terragrunt_dir()\n}\ninputs = { zone = "a" }\n',
        "live/prod/settings.tfvars": "size = 2\n",
        "live/prod/extra.tfvars": 'first = "extra"\nitems = ["extra"]\n',
        "live/prod/echo/terragrunt.hcl": "".join(blocks) + unit,
        **{f"{folder}/note.txt": f"in {folder}\n" for folder in ("live", "live/shared", "live/prod/echo")},
    }
    return files | ({"live/prod/echo/terraform.tfvars": 'first = "automatic"\n'} if chance.random() < 0.2 else {})


def by_terragrunt(folder):
    """None if it refuses the unit."""
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "CHECKPOINT_DISABLE": "1",
        "TG_TF_PATH": "terraform",
    }
    unit = folder / "live/prod/echo"
    command = ["terragrunt", "apply", "-auto-approve", "-input=false", "--non-interactive"]
    if subprocess.run(command, cwd=unit, env=environment, capture_output=True).returncode:
        return None
    states = [each.read_text().replace(str(folder), CHECKOUT) for each in unit.rglob("terraform.tfstate")]
    return {name: each["value"] for state in states for name, each in json.loads(state)["outputs"].items()}


def by_mergeops(folder):
    catalog = Catalog(Tree(Snapshot.local(folder, Redactor())), RepoConfig())
    (target,) = catalog.targets
    outputs = (each for each in catalog.rendered(target).resources if each.kind == "output" and each.body)
    return {each.name.removeprefix("output."): each.body["value"] for each in outputs}


def both_results(seed, folder):
    repo = GitRepo(folder.resolve() / str(seed))
    repo.commit(repository(seed))
    return by_terragrunt(repo.path), by_mergeops(repo.path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    same = refused = 0
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.units):
            real, ours = both_results(seed, Path(scratch))
            same, refused = same + (real == ours), refused + (real is None)
            for name in sorted({*real, *ours}) if real is not None else ():
                if real.get(name) != ours.get(name):
                    print(
                        f"seed {seed}, {name}: Terragrunt {real.get(name)!r}, mergeops {ours.get(name)!r}", flush=True
                    )
    print_table(["units", "the same", "refused by Terragrunt"], [[arguments.units, same, refused]])
