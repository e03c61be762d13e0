# Answers `/mergeops ...` in new issues and comments: questions, investigations and plans.
name: mergeops requests

on:
  issues:
    types: [opened]
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions: {}

jobs:
  respond:
    # This only saves a runner. mergeops itself decides who may ask.
    if: github.event.sender.type != 'Bot' && contains(github.event.comment.body || github.event.issue.body, '/mergeops')
    runs-on: ubuntu-latest
    timeout-minutes: 25
    concurrency:
      group: mergeops-${{ github.event.issue.number || github.event.pull_request.number }}
      queue: max
    permissions:
      contents: write # Pushes a plan's branch. With `read`, all but plans works.
      issues: write
      pull-requests: write
      checks: write
    steps:
      - uses: OWNER/mergeops@v0.1.0 # Better: a commit's full SHA.
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }} # Optional.
          cache: true # Reads what mergeops-cache.yaml saved.
