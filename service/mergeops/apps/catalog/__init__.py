"""Finds the apps, environments and delivery of a repository. `catalog.Catalog` is the way in.

1. `layout` sorts the files by what they are, and `structure` works out what each folder stands for.
2. `graph` builds the tree of who deploys what. It starts from the config's entries and from the declarations that
   nothing else deploys, and `owners` follows each of those down. `inferred` adds the charts, kustomizations and
   manifests that are left over, unless `orphans` shows that their owner has let go of them. Each integration adds its
   own targets through a `finder.Finder`.
3. `naming` gives each node of that tree an app, an environment and a cluster, from the hints in its paths and names.

`lookup` finds the target that a person means, and `listing` is the catalog as people are shown it.
"""
