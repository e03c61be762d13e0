#!/usr/bin/env bash
# install.sh        installs the lab's real components (Debian + conda-forge), as root.
# install.sh tools  installs only the renderers, into $LAB/tools/bin, as any user.
# Idempotent. Starts nothing.
set -euo pipefail
LAB=${MERGEOPS_LAB:-$HOME/.cache/mergeops/lab}
[[ ${1:-tools} == tools ]] || { echo "usage: install.sh [tools]" >&2; exit 2; }
mkdir -p "$LAB"

conda_env() { # DIR SPEC...: (re)creates DIR only when the specs changed
  local dir=$1; shift
  [[ -f $dir/.specs && $(<"$dir/.specs") == "$*" ]] && return
  command -v micromamba >/dev/null || { echo "micromamba is needed to install $*" >&2; exit 1; }
  micromamba create -q -y -p "$dir" -c conda-forge "$@"
  echo "$*" >"$dir/.specs"
}
tools=(kubernetes-helm=4.2.0 kustomize)
# Helmfile's package brings a Helm too. In one environment with ours, it takes the version that is pinned above.
conda_env "$LAB/tools" "${tools[@]}" helmfile=1.5
[[ ${1:-} != tools ]] || exit 0

debs=(iproute2 iptables conntrack containerd runc containernetworking-plugins busybox-static
      docker-registry redis-server prometheus prometheus-alertmanager git jq openssl curl procps)
missing=()
for p in "${debs[@]}"; do
  dpkg-query -W -f '${Status}' "$p" 2>/dev/null | grep -q 'ok installed' || missing+=("$p")
done
if ((${#missing[@]})); then
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install -y --no-install-recommends "${missing[@]}"
fi

conda_env "$LAB/env" kubernetes-server=1.34.3 kubernetes-node=1.34.3 kubernetes-client=1.34.3 \
  etcd "${tools[@]}" traefik=3.7.1 argocd-cli=3.4.3
conda_env "$LAB/env-helm3" 'kubernetes-helm=3'
