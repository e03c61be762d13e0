"""What the flows need when they run as a GitHub Action, whose database is new in every run.

A run hides what the next one must know in the comments that it posts (`hidden_state`). The next run reads that back
into its own database before it starts (`restore`).
"""
