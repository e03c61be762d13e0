"""Turns a release of a loaded helmfile into the source that it is rendered from.

`source.source_of` is the way in. It joins the release's `chart`, its `values`, and the `additions` that Helmfile makes.
"""
