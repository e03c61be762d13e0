FROM scratch AS programs-amd64
ADD --checksum=sha256:97dbeb971be4ac4b27e3839976d9564c0fb35c6f3b1da89dd1e292d236af4096 \
    https://get.helm.sh/helm-v4.2.0-linux-amd64.tar.gz /helm.tar.gz
ADD --checksum=sha256:029a7f0f4e1932c52a0476cf02a0fd855c0bb85694b82c338fc648dcb53a819d \
    https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv5.8.1/kustomize_v5.8.1_linux_amd64.tar.gz /kustomize.tar.gz
ADD --checksum=sha256:96e342ff19a45c2e36371f93cf6264f3ef285bbde0fc363e56cb53bdef3df1ff \
    https://github.com/helmfile/helmfile/releases/download/v1.5.2/helmfile_1.5.2_linux_amd64.tar.gz /helmfile.tar.gz

FROM scratch AS programs-arm64
ADD --checksum=sha256:1f8de130dfbd04de64978e7b852a7a547be1404956a366608276d2520b678670 \
    https://get.helm.sh/helm-v4.2.0-linux-arm64.tar.gz /helm.tar.gz
ADD --checksum=sha256:0953ea3e476f66d6ddfcd911d750f5167b9365aa9491b2326398e289fef2c142 \
    https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv5.8.1/kustomize_v5.8.1_linux_arm64.tar.gz /kustomize.tar.gz
ADD --checksum=sha256:4488ca172141a2ad563ac99fffdd8f4761620b40e8e7878ab3fd0e436d4ec057 \
    https://github.com/helmfile/helmfile/releases/download/v1.5.2/helmfile_1.5.2_linux_arm64.tar.gz /helmfile.tar.gz

FROM programs-${TARGETARCH} AS programs

FROM debian:12-slim AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git libseccomp2 python3 tini util-linux \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv \
    && python3 -m venv /opt/mergeops
COPY --from=programs / /programs
RUN tar -xzf /programs/helm.tar.gz -C /opt/mergeops/bin --no-same-owner --strip-components=1 --wildcards '*/helm' \
    && tar -xzf /programs/kustomize.tar.gz -C /opt/mergeops/bin --no-same-owner kustomize \
    && tar -xzf /programs/helmfile.tar.gz -C /opt/mergeops/bin --no-same-owner helmfile
COPY . /source
RUN /opt/mergeops/bin/pip install --no-cache-dir -c /source/constraints.txt '/source[postgres,bedrock,vertex]'

FROM base
RUN useradd --uid 10001 --user-group --home-dir /var/lib/mergeops --shell /usr/sbin/nologin mergeops \
    && install -d -o mergeops -g mergeops /var/lib/mergeops
# It stays root's, so the server cannot change its own code.
COPY --from=build /opt/mergeops /opt/mergeops
ENV PATH=/opt/mergeops/bin:/usr/local/bin:/usr/bin:/bin HOME=/var/lib/mergeops MERGEOPS_DATA_DIR=/var/lib/mergeops/data
USER 10001:10001
WORKDIR /var/lib/mergeops
EXPOSE 8000
HEALTHCHECK --start-period=60s --timeout=10s \
    CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
# tini reaps orphaned children of git and helm, and passes signals to the server alone, which winds its worker down.
ENTRYPOINT ["tini", "--", "mergeops"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
