"""`mergeops setup`: registers the App, keeps its secrets, and proposes a repository's config.

`choices` validates what was typed, and `folder` prepares a private place for the key. `registration` then has a browser
create the App on GitHub. `proposal` is independent of those, and writes a config from the apps in the checkout.
"""
