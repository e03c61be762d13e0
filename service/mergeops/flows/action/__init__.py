"""What the flows need when they run as a GitHub Action, whose database is new in every run."""
