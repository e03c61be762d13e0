# Optional. Finds the apps after each push, so that a question or a plan does not have to. It needs no secret.
name: mergeops cache

on:
  push:
    branches: [main] # Your default branch.

permissions: {}

jobs:
  fill:
    runs-on: ubuntu-latest
    timeout-minutes: 25
    concurrency:
      group: mergeops-cache
    permissions:
      contents: read
    steps:
      - uses: OWNER/mergeops@v0.1.0 # Better: a commit's full SHA.
        with:
          cache: true
