"""Modules from git, from registries and in archives.

`packages` downloads what a `source` names, and asks a `registry` where a version is. The evaluation mounts it in its
tree, and then reads it like a local module. One that cannot be had or evaluated is left to its arguments.
"""
