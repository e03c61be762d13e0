"""The live ops on Kubernetes objects.

An op pins the object that it was planned for, and leaves a marker or a state by which a retry knows that it has run.
`ownership` refuses an edit that a controller or the next delivery would undo, and names the source to edit instead.
"""
