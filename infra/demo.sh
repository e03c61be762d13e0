#!/usr/bin/env bash
# Runs mergeops on a scratch copy of the example repository, with no model, GitHub or cluster.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/example" "$scratch/infra"
cp "$(dirname "$0")/example-evals.yaml" "$scratch"
cd "$scratch/infra"

unset ANTHROPIC_API_KEY "${!MERGEOPS_@}"
export MERGEOPS_DATA_DIR=$scratch/data GIT_CONFIG_GLOBAL=/dev/null KUBECONFIG=$scratch/none
export GIT_{AUTHOR,COMMITTER}_NAME=Demo GIT_{AUTHOR,COMMITTER}_EMAIL=demo@example.com
git init -q -b main
git add -A
git commit -q -m "Describe the shop"

show() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}

show 'mergeops ask "what is the log retention in staging?" --thread demo'
show 'mergeops ask "what about production?" --thread demo | sed -n 3,7p'
show 'mergeops eval ../example-evals.yaml'

git switch -q -c debug-payments
printf '\nsecurityContext:\n  privileged: true\n' >>charts/checkout/values-production.yaml
git commit -q -am "Debug payments"
show 'git diff --unified=0 main | tail -n 2'
show 'mergeops review --base main || [ $? = 1 ]'
git switch -q main

show 'mergeops plan "scale checkout to 5 in staging"'
show 'git diff --unified=0 main "$(git for-each-ref --format="%(refname)" refs/heads/mergeops)" -- charts | tail -n 2'
show 'mergeops plan "set access.min_permission=read in .github/mergeops.yaml" || [ $? = 1 ]'

show 'mergeops audit verify'
