"""The ops that edit files in git, whichever system deploys them."""
