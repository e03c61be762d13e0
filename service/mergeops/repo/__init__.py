"""Reads git repositories, and makes commits, without ever touching a work tree.

`commands` runs git, and `clones` keeps the server's bare clones. A `Snapshot` is one commit: its `content` is for
parsing, and its `lines` are redacted for showing. `history` and `search` answer questions about a snapshot. `config`,
`playbooks` and `evals` read the files by which a repository tells mergeops what to do.
"""
