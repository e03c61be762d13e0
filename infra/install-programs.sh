#!/usr/bin/env bash
# install-programs.sh FOLDER
# Downloads into FOLDER each of helm, kustomize and helmfile that is not on the PATH: the releases that the image has.
set -euo pipefail
folder=${1:?usage: install-programs.sh FOLDER}

case "$(uname -sm)" in
  "Linux x86_64") arch=amd64 ;;
  "Linux aarch64") arch=arm64 ;;
  *) arch= ;;
esac

install_release() { # NAME PATH-IN-ARCHIVE URL AMD64-CHECKSUM ARM64-CHECKSUM
  local name=$1 member=$2 url=$3 amd64=$4 arm64=$5
  if command -v "$name" >/dev/null || [[ -x $folder/$name ]]; then return; fi
  if [[ $arch ]] &&
    curl --fail --silent --show-error --location --retry 2 --connect-timeout 10 --max-time 300 --output "$scratch/$name.tar.gz" "$url" &&
    sha256sum --check --quiet <<<"${!arch}  $scratch/$name.tar.gz" &&
    tar -xzf "$scratch/$name.tar.gz" -C "$scratch" "$member"; then
    install -D "$scratch/$member" "$folder/$name"
  else
    echo "$name could not be installed. Get it another way, such as with \`brew install $name\`." >&2
    status=1
  fi
}

scratch=$(mktemp -d) status=0
trap 'rm -rf "$scratch"' EXIT

install_release helm "linux-$arch/helm" \
  "https://get.helm.sh/helm-v4.2.0-linux-$arch.tar.gz" \
  97dbeb971be4ac4b27e3839976d9564c0fb35c6f3b1da89dd1e292d236af4096 \
  1f8de130dfbd04de64978e7b852a7a547be1404956a366608276d2520b678670
install_release kustomize kustomize \
  "https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv5.8.1/kustomize_v5.8.1_linux_$arch.tar.gz" \
  029a7f0f4e1932c52a0476cf02a0fd855c0bb85694b82c338fc648dcb53a819d \
  0953ea3e476f66d6ddfcd911d750f5167b9365aa9491b2326398e289fef2c142
install_release helmfile helmfile \
  "https://github.com/helmfile/helmfile/releases/download/v1.5.2/helmfile_1.5.2_linux_$arch.tar.gz" \
  96e342ff19a45c2e36371f93cf6264f3ef285bbde0fc363e56cb53bdef3df1ff \
  4488ca172141a2ad563ac99fffdd8f4761620b40e8e7878ab3fd0e436d4ec057
exit $status
