"""Compares a manifest with the live object, with no I/O. Plans, drift and the tools all go by this.

The two never look alike: the API server adds defaults and respells values, and controllers add fields of their own. So
they are not compared directly. `prediction` works out what the live object would be once the manifest is written over
it, and that is compared with the live object as it is. `drift` does the same for a write that would undo every edit.
"""
