"""`mergeops setup`: registers the App, keeps its secrets, and proposes a repository's config."""
