"""Follows a merge that mergeops did not plan into its clusters. It only reads, and it never waits.

`derive` turns the rendered diff into a `MergeWatch`, which holds the checks and all that earlier looks have learned.
`watcher` takes one look and updates the watch, so that its caller can store it and come back an hour later. Once a
target has its verdict, `blame` says whether the merge caused a failure, and `next_steps` finds the command to offer.
"""
