# Commits that a later commit fixed or reverted, as `git log` and `git blame` show. Each pair was read, and kept if the
# first commit really was a mistake. Model-labelled.
#
# `files` holds the mistakes that the repository, its charts and public schemas could show, and `running` those that only a
# running system could. `rule` is the one whose finding names the mistake.

govuk-helm-charts:
  files:
    - commit: "a588ecb44"
      fix: "d9529d42d"
      what: An Application's path is not there.
      rule: render/broken
    - commit: "5c693c9ee"
      fix: "6c906dd3c"
      what: A secretKeyRef has no name.
      rule: invalid/required
    - commit: "3a2ad11c8"
      fix: "28aea5d0a"
      what: A value holds a template that the chart does not expand.
      rule: harm/template-residue
  running:
    - commit: "28aea5d0a"
      fix: "7cc0171c7"
      what: An NGINX location lacks the sign of a regular expression.
    - commit: "28aea5d0a"
      fix: "9549ac14c"
      what: A redirect's path is misspelt.

govuk-infrastructure:
  files:
    - commit: "264ae9714"
      fix: "87a8a2e75"
      what: New subnets take the ranges of others.
    - commit: "264ae9714"
      fix: "ea67e4b36"
      what: A variable's validation has the wrong logic.
    - commit: "5d1ed50d3"
      fix: "02ad3f362"
      what: A resource's attribute is misspelt.
    - commit: "efe091259"
      fix: "6795b484b"
      what: A moved block leaves out the index of a counted resource.
      rule: terraform/missed-move
    - commit: "eb1b54152"
      fix: "21de6aa83"
      what: A policy attachment is given a role's ARN for its name.
      rule: terraform/arn-for-name
  running:
    - commit: "264ae9714"
      fix: "5f001a92b"
      what: Another workspace's output has a different shape.
    - commit: "097edd534"
      fix: "b8e2ea851"
      what: A required check has the wrong name.
    - commit: "24b67ec7e"
      fix: "90483e324"
      what: A policy's resource is too narrow.
    - commit: "5c9f7c408"
      fix: "d5d0ad2eb"
      what: A GitHub team's name is wrong.
    - commit: "936389c2b"
      fix: "16e4b63ef"
      what: A data set's id has its project in it.
    - commit: "5a20e9b64"
      fix: "8bd05cfdd"
      what: A bucket is given the policy of another.
    - commit: "99d658041"
      fix: "bab6f5826"
      what: Replicas do not inherit a new parameter group.
    - commit: "5cc4a2e5a"
      fix: "bc436293d"
      what: A database's version needs its minor number.
    - commit: "b0eb93f77"
      fix: "5c9f7c408"
      what: A GitHub team's name is misspelt.
    - commit: "6cb22c54c"
      fix: "d444b9e51"
      what: A custom role has permissions that a project's role cannot have.
    - commit: "ff0c26f94"
      fix: "455f9f452"
      what: An alert filters on the wrong label.

homelab:
  files:
    - commit: "b8201c456"
      fix: "c555e84f7"
      what: A new ApplicationSet names the project of another folder, which does not allow its namespaces.
      rule: reference/unresolved
    - commit: "628bdb53d"
      fix: "0a265cbfd"
      what: Two Ingresses take one host, and one names the Service of another namespace.
      rule: conflict/route
  running:
    - commit: "a788e2e12"
      fix: "c1b1719e8"
      what: Switching on ALPN in Cilium breaks traffic.
    - commit: "0048da7ff"
      fix: "0e0a356fd"
      what: An OIDC client lacks a scope.
    - commit: "818cc7506"
      fix: "1c7360b1f"
      what: A new version of Cilium is faulty.
    - commit: "9a7894a7a"
      fix: "91e389dc0"
      what: A route leaves out a path that another app calls.
    - commit: "0149a02e4"
      fix: "2ec6244fc"
      what: A dashboard lacks its redirect addresses.
    - commit: "9a92b48c9"
      fix: "8d8e0ca87"
      what: Authelia needs an access rule.
    - commit: "5886c83d8"
      fix: "d23f71b45"
      what: A container does not ask for its GPU.

infra-deployments:
  files:
    - commit: "df019ad00"
      fix: "d75b0651f"
      what: An ApplicationSet's merge generator has only one generator.
    - commit: "fe115cda5"
      fix: "c2c5e7abb"
      what: An images entry matches no container.
  running:
    - commit: "d1465fd24"
      fix: "ae6d69cc8"
      what: A vault path lacks its prefix.
    - commit: "dc555ecda"
      fix: "3fe852bfa"
      what: A flag does not take a list with commas.
    - commit: "97ca936ab"
      fix: "6f0c5c078"
      what: A pipeline names the wrong component.
    - commit: "02930b11b"
      fix: "7d6d457d9"
      what: A database listens on another port.
    - commit: "443bee1f5"
      fix: "f0566b99b"
      what: An exporter's config fails on an absent field.
    - commit: "bf2deb9fa"
      fix: "dc0824e0f"
      what: A role lacks rights that a test needs.

k8s-gitops:
  files:
    - commit: "8869840eb"
      fix: "72a9c5877"
      what: A Grafana object reads its password from a Secret that is not there.
    - commit: "61fe3be51"
      fix: "9924fbb89"
      what: A sidecar in a chart's values runs as user 0 under runAsNonRoot.
    - commit: "413ce708c"
      fix: "ba66bd948"
      what: A nameReference names the wrong field, so valuesFrom misses the generated ConfigMap.
      rule: reference/unresolved
    - commit: "1aab740be"
      fix: "d945a3a78"
      what: A HelmRelease's OCIRepository is not listed in the kustomization.
      rule: effect/unlisted-manifest
    - commit: "e7764f580"
      fix: "f48b54239"
      what: A HelmRelease looks for its HelmRepository in the wrong namespace.
      rule: reference/unresolved
    - commit: "46e7a1833"
      fix: "d66f2db6f"
      what: An EnvoyProxy has a field that its CRD does not have.
    - commit: "1be4cd5a3"
      fix: "17826884e"
      what: A chart's switch is set to the word `enabled`.
    - commit: "ee2fc4bc4"
      fix: "edd33f560"
      what: A ResourceQuota demands a CPU limit that the pods do not set.
    - commit: "e7764f580"
      fix: "22e568d8e"
      what: A new VirtualService is not listed in the kustomization.
      rule: effect/unlisted-manifest
    - commit: "6db43e76a"
      fix: "b0a796e27"
      what: A Job sets no resources, which its namespace's quota demands.
    - commit: "8071865f3"
      fix: "4db3f68c7"
      what: A kustomization lists a file that is not there.
      rule: render/broken
    - commit: "64c7aff86"
      fix: "56d63aee5"
      what: A chart's values have a key that its schema forbids.
    - commit: "5efcbb68e"
      fix: "73bdf3a97"
      what: An address names a Service of a chart that lacks the port.
  running:
    - commit: "815de2f10"
      fix: "833125fd0"
      what: Ceph's namespace is not allowed privileged pods.
    - commit: "8e7cb0440"
      fix: "27dca02cf"
      what: A mod has only beta versions to download.
    - commit: "8e7cb0440"
      fix: "5f75353a0"
      what: A script does not unpack nested archives.
    - commit: "d3af426c1"
      fix: "3e024c69e"
      what: An image is not built yet.
    - commit: "a2fbd9d90"
      fix: "229694ad3"
      what: An app's password mode does not work behind the proxy.
    - commit: "e04b23208"
      fix: "a2fbd9d90"
      what: An app's interface does not work without authentication.
    - commit: "eaa3d0308"
      fix: "b2fee570a"
      what: An image's user is a name, which runAsNonRoot cannot check.
    - commit: "6b1b12082"
      fix: "dc5e750d5"
      what: A digest is that of the wrong build.
    - commit: "51247584e"
      fix: "9150d9c48"
      what: An image needs privileges that it is not given.
    - commit: "1b3dae2a3"
      fix: "a61e4b8b5"
      what: A config file is mounted where the app does not look.
    - commit: "1b3dae2a3"
      fix: "16e1f020b"
      what: An app's option is dropped, which access through the proxy needs.
    - commit: "049be07ab"
      fix: "682df5da7"
      what: A DNS provider's option has the wrong name.
    - commit: "64ebcde67"
      fix: "775daa70a"
      what: Tunnel routing does not work in this network.
    - commit: "23a90fe30"
      fix: "6a3cdf154"
      what: An app does not work with MySQL 9.
    - commit: "64c7aff86"
      fix: "74d7af30c"
      what: An install command fails on the image's PHP.
    - commit: "b5206147a"
      fix: "a63bc5cab"
      what: Hubble does not work with TLS off.
    - commit: "ec116702d"
      fix: "a68f2788c"
      what: An ExternalSecret extracts the wrong shape from the vault.
    - commit: "0f9f23e36"
      fix: "fac7b9f6b"
      what: An app's config needs a real UUID.
    - commit: "0f9f23e36"
      fix: "61fe3be51"
      what: A sidecar's script needs root.
    - commit: "917df7894"
      fix: "7f46209e1"
      what: A config file is mounted where the app does not look.
    - commit: "dcc1f9a83"
      fix: "a2a2e047e"
      what: An app listens only on loopback.
    - commit: "acae1c091"
      fix: "21872a55c"
      what: A game's clients need an IP address, and get a name.
    - commit: "6db43e76a"
      fix: "2e9c45be5"
      what: An image does not exist.
    - commit: "bc859beb0"
      fix: "7c1c77537"
      what: An app reads empty quotes as text.
    - commit: "2cc9e58ce"
      fix: "5ac712411"
      what: An image did not build.
    - commit: "bae487538"
      fix: "0e15642c4"
      what: A game server's type does not suit its clients.
    - commit: "41c1f02fa"
      fix: "caa645fad"
      what: A DNS controller is given a source too many.
    - commit: "b53b85e04"
      fix: "d12037d09"
      what: A DNS record is proxied, which a game's protocol does not survive.

nerc-ocp-config:
  files:
    - commit: "994a08435"
      fix: "47c400dff"
      what: A role's apiGroups has a version in it.
      rule: effect/versioned-api-group
    - commit: "02a84870e"
      fix: "ae609160e"
      what: A claim asks for 25TiB.
      rule: invalid/value
    - commit: "828121194"
      fix: "67ee7d204"
      what: A KlusterletAddonConfig has a field that its CRD does not have.
    - commit: "102dd7020"
      fix: "3b168c91f"
      what: YAML in a ConfigMap lacks a colon.
      rule: harm/broken-file
    - commit: "136a95ab5"
      fix: "dc986d6ae"
      what: A Subscription has `Channel` for `channel`.
      rule: invalid/unknown-field
    - commit: "88335179f"
      fix: "a24117131"
      what: A ConfigMap's binaryData is corrupt.
    - commit: "d38308262"
      fix: "0e73831c6"
      what: An ExternalSecret names a ClusterSecretStore as a SecretStore.
    - commit: "16fec1057"
      fix: "53e6b55ab"
      what: A patch deletes a KubeletConfig's selector, so it applies to no pool.
    - commit: "53e6b55ab"
      fix: "eeaf9cdc4"
      what: A patch empties a KubeletConfig's selector, so it applies to no pool.
    - commit: "08b8aa369"
      fix: "25f61c743"
      what: An ImageStream's image starts with `http://`.
    - commit: "6921f02d3"
      fix: "ed8c3cab3"
      what: A RoleBinding has `Namespace` outside its metadata.
    - commit: "40747aeab"
      fix: "08b1eff5f"
      what: A Certificate is renewed as long before its end as it lasts, and is in the wrong namespace.
    - commit: "975b39b95"
      fix: "a128d3bb2"
      what: An ExternalSecret's dataFrom is a mapping, and not a list.
      rule: invalid/type
  running:
    - commit: "4612ce4a7"
      fix: "3bb6d163a"
      what: A Route names a Service that has another name in the cluster.
    - commit: "ccfd159d1"
      fix: "b7839061e"
      what: A network policy opens ports that the app does not listen on.
    - commit: "02060ce11"
      fix: "adf7b96aa"
      what: A callback address does not name the Service that an operator creates.
    - commit: "84ce7e396"
      fix: "e72aa5eee"
      what: A controller rewrites durations, so the app never shows as synced.
    - commit: "e0bc928d3"
      fix: "325b04bb4"
      what: A field is spelt as another version of the operator wants it.
    - commit: "97c71317f"
      fix: "6043ca6db"
      what: A download address is wrong.
    - commit: "0f1f2ccb4"
      fix: "5804eeaf8"
      what: A network policy leaves out the router's internal address.
    - commit: "c202672bb"
      fix: "307d7af43"
      what: A network's policy is named after another network.
    - commit: "c1a88d10e"
      fix: "d5d06964d"
      what: A Secret's key is not the one that an operator reads.
    - commit: "101e1f328"
      fix: "ab2f195ae"
      what: A dashboard filters on a label that the metrics lack.
    - commit: "9e8ba4332"
      fix: "a6f3fe3e5"
      what: A backup's key may not check its bucket.
    - commit: "0f1f2ccb4"
      fix: "9d703a0c1"
      what: A network policy has the wrong range for an outside service.

phalanx:
  files:
    - commit: "a14a8b9bd"
      fix: "a840006d9"
      what: A values key is `recommended`, where the chart has `recommendedTag`.
  running:
    - commit: "c0d2cfb1f"
      fix: "561a81483"
      what: A storage address is that of another site.
    - commit: "80bbccb73"
      fix: "0dfce2bdd"
      what: Image revisions are changed by accident.
    - commit: "05f352974"
      fix: "dc1168aa6"
      what: An OIDC client id is that of another environment.
    - commit: "eaf7a126c"
      fix: "c9ca95ad9"
      what: A websocket address is cut short.
    - commit: "0808f9bb8"
      fix: "0fd666460"
      what: An image tag in an app's config does not exist.
    - commit: "bbd6cfd02"
      fix: "91d34cee9"
      what: A volume is mounted at the wrong path.
    - commit: "6144d799f"
      fix: "8fcc7d326"
      what: An app's own template has a brace too many.

storetheindex:
  files:
    - commit: "800f518fd"
      fix: "ef8bd971d"
      what: A patch misnames its container, and so adds one with no image.
    - commit: "7cde35970"
      fix: "417f4dbc6"
      what: A copied nameSuffix gives two instances the same names.
    - commit: "b8a69f8f5"
      fix: "f47b78167"
      what: A VolumeSnapshot names a claim that is not there.
    - commit: "9505a7910"
      fix: "9306de643"
      what: A production pod mounts the ConfigMap that an operator creates in development.
  running:
    - commit: "3ae10cc35"
      fix: "3e0e79d45"
      what: A volume is made larger than its type allows.
    - commit: "60c2925e6"
      fix: "c8d81bfbb"
      what: A DNS name lacks its subdomain.
    - commit: "5f726039f"
      fix: "ad73b9d38"
      what: An Ingress's host lacks its subdomain.
    - commit: "c986717ac"
      fix: "7053c559a"
      what: A new image is faulty.
    - commit: "b6ff397e8"
      fix: "2aa6e4711"
      what: A backend's host name is misspelt in an argument.
    - commit: "6404e5bf5"
      fix: "91b147231"
      what: A FoundationDB cluster's label is not its name.
    - commit: "0cc3c6363"
      fix: "c6b37e722"
      what: The names of two node groups' roles are mistyped.
