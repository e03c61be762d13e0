#!/usr/bin/env bash
# Installs Vercel Labs' GitHub emulator, and the Node that it needs, as any user. Idempotent. Starts nothing.
set -euo pipefail
HOME_DIR=${MERGEOPS_EMULATOR:-$HOME/.cache/mergeops/emulator}
# The version matters: the package's `latest` is an unrelated program.
NODE=nodejs=24 PACKAGE=emulate@0.12.2

[[ -f $HOME_DIR/installed && $(<"$HOME_DIR/installed") == "$NODE $PACKAGE" ]] && exit 0
command -v micromamba >/dev/null || { echo "micromamba is needed to install $NODE" >&2; exit 1; }
micromamba create -q -y -p "$HOME_DIR/node" -c conda-forge "$NODE"
PATH=$HOME_DIR/node/bin:$PATH npm install --silent --prefix "$HOME_DIR" --no-save --no-package-lock --ignore-scripts \
  --no-audit --no-fund "$PACKAGE"
echo "$NODE $PACKAGE" >"$HOME_DIR/installed"
