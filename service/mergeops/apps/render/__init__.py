"""Turns a target into resources, and says what could not be seen.

`renderer.render` hands each source to the `Renderer` that a manifest names for its kind. An `Installer` may then add
what a controller installs for those objects. The result is a `Rendered`: the resources, an error if the files are
broken, and a `Gap` for each way in which the real thing may differ.

The files are untrusted, so real programs such as helm and kustomize are run only through `sandbox`. `unstable` hides
what a chart makes up anew each time, so that it does not look like a change.
"""
