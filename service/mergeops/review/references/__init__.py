"""Finds the references that a change breaks, and the objects and routes that it duplicates.

The integrations describe their kinds in `ReferenceTable`s, which `tables` reads. An `Inventory` resolves a reference on
one side of the change, and renders other targets only until it has an answer.

`referrers` judges the references that a change writes. `losses` judges the unchanged ones again, but only where an
object provides less than it did. So a change that does neither, such as a new image tag, looks nothing up.
"""
