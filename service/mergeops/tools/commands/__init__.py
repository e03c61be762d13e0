"""Runs the command lines that the guard allows.

`tool` is what the model calls. `pipelines` runs one program at a time through `process`, with no shell, and redacts a
read's output before any filter sees it. `kubectl` also holds a command to the namespaces that the repository may read.
"""
