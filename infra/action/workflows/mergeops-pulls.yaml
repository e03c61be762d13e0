# Reviews pull requests, checks plans, and reports on a plan once it is merged.
name: mergeops pull requests

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited, closed]
  merge_group:

permissions: {}

jobs:
  review:
    # Of all edits, only a new base branch needs a new review.
    if: github.event.action != 'closed' && (github.event.action != 'edited' || github.event.changes.base)
    runs-on: ubuntu-latest
    timeout-minutes: 25
    concurrency:
      group: mergeops-${{ github.event.pull_request.number || github.sha }}
      queue: max
    permissions:
      contents: read
      pull-requests: write
      checks: write
    steps:
      - uses: OWNER/mergeops@v0.1.0 # Better: a commit's full SHA.
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # Optional.

  receipt:
    if: github.event.action == 'closed' && startsWith(github.event.pull_request.head.ref, 'mergeops/')
    runs-on: ubuntu-latest
    timeout-minutes: 25
    concurrency:
      group: mergeops-${{ github.event.pull_request.number }}
      queue: max
    permissions:
      contents: write # Deletes a cancelled plan's branch, and pushes the revert of a failed one.
      issues: write
      pull-requests: write
      checks: write
    steps:
      - uses: OWNER/mergeops@v0.1.0 # Better: a commit's full SHA.
