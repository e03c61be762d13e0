"""Turns results into what people read: comments, check summaries and SARIF.

`comments` renders the Jinja templates in `templates/`. Whatever a template prints is escaped by `markdown`, so text
from a repository, a cluster or a model cannot mention anyone or become a link. The other modules each prepare one kind
of result for its template, and `split` keeps a comment within GitHub's size limit.
"""
