"""The tools by which a model reads a cluster.

Each takes its reader from the workspace, so it sees only what the repository is bound to, and no Secret's values.
What it read is redacted and recorded as evidence. A listing counts every object but keeps only a screenful, those
first that `problems` finds something wrong with.
"""
