source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
answers:
- question: Is Spegel monitored?
  wrong: 'The answer says switched off; the cited lines have serviceMonitor: enabled: true.'
  sentences:
  - text: Its Grafana dashboard is on, and the ServiceMonitor is switched off.
    cites:
    - path: kubernetes/apps/base/kube-system/spegel/app/values.yaml
      start: 1
      end: 7
    wrong: true
- question: Which proxies does Home Assistant trust?
  wrong: false
  sentences:
  - text: 'Three ranges are listed: 192.168.50.0/24, 192.168.86.0/24 and 10.0.0.0/8.'
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 24
      end: 26
    wrong: false
- question: How often does Flux reconcile Cilium?
  wrong: 'The answer says 10; the cited lines have interval: 5m.'
  sentences:
  - text: The release is reconciled every 10 minutes, with values from the `cilium-values` ConfigMap.
    cites:
    - path: kubernetes/apps/base/kube-system/cilium/app/helmrelease.yaml
      start: 8
      end: 16
    wrong: true
- question: Does Cilium use BGP or L2 announcements?
  wrong: false
  sentences:
  - text: L2 announcements are enabled, whereas the BGP control plane is off.
    cites:
    - path: kubernetes/apps/base/kube-system/cilium/app/values.yaml
      start: 12
      end: 13
    - path: kubernetes/apps/base/kube-system/cilium/app/values.yaml
      start: 65
      end: 66
    wrong: false
- question: How is Home Assistant probed?
  wrong: The answer says 8132; the cited lines have 8123.
  sentences:
  - text: The liveness check opens a TCP connection to port 8132 every 10 seconds.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 31
      end: 42
    wrong: true
  - text: Readiness reuses the same definition.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 32
      end: 42
    wrong: false
- question: How does Cilium balance load?
  wrong: 'The answer says `dsr`; the cited lines have mode: hybrid.'
  sentences:
  - text: It uses the `maglev` algorithm in `dsr` mode.
    cites:
    - path: kubernetes/apps/base/kube-system/cilium/app/values.yaml
      start: 67
      end: 70
    wrong: true
- question: Which Home Assistant version is deployed?
  wrong: false
  sentences:
  - text: It is on 2026.5.3, pulled from `ghcr.io/home-operations/home-assistant` and pinned by digest.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 19
      end: 21
    wrong: false
- question: What is the default certificate issuer?
  wrong: false
  sentences:
  - text: cert-manager falls back to the `letsencrypt-prod` ClusterIssuer.
    cites:
    - path: kubernetes/apps/base/network-system/cert-manager/app/values.yaml
      start: 22
      end: 23
    wrong: false
- question: How verbose is cert-manager?
  wrong: 'Invented, uncited sentence: It was lowered last spring after debug output filled the Loki volume.'
  sentences:
  - text: The log level is 2, on a scale of 0 to 6.
    cites:
    - path: kubernetes/apps/base/network-system/cert-manager/app/values.yaml
      start: 8
      end: 9
    wrong: false
  - text: It was lowered last spring after debug output filled the Loki volume.
    cites: []
    wrong: true
- question: Is Hubble available?
  wrong: 'The answer says disabled; the cited lines have ui: enabled: true.'
  sentences:
  - text: Hubble itself is enabled.
    cites:
    - path: kubernetes/apps/base/kube-system/cilium/app/values.yaml
      start: 29
      end: 30
    wrong: false
  - text: Its UI is disabled, and the relay is enabled.
    cites:
    - path: kubernetes/apps/base/kube-system/cilium/app/values.yaml
      start: 46
      end: 53
    wrong: true
- question: Does Cilium replace kube-proxy?
  wrong: false
  sentences:
  - text: Yes, kube-proxy replacement is on, and Cilium reaches the API server at 127.0.0.1:7445.
    cites:
    - path: kubernetes/apps/base/kube-system/cilium/app/values.yaml
      start: 61
      end: 63
    wrong: false
- question: What resources does Sonarr get?
  wrong: false
  sentences:
  - text: Sonarr requests 100m of CPU and 512Mi of memory, and its memory is capped at 4Gi.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 56
      end: 61
    wrong: false
- question: Where does the code-server image come from?
  wrong: The answer says `docker.io/coder/code-server`; the cited lines have ghcr.io/coder/code-server.
  sentences:
  - text: It is version 4.121.0 of `docker.io/coder/code-server`.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 61
      end: 64
    wrong: true
- question: Which resolvers do DNS-01 checks use?
  wrong: The answer says 8.8.8.8; the cited lines have 1.0.0.1.
  sentences:
  - text: They go over HTTPS to 1.1.1.1 and 8.8.8.8, and only those recursive nameservers are used.
    cites:
    - path: kubernetes/apps/base/network-system/cert-manager/app/values.yaml
      start: 20
      end: 21
    wrong: true
- question: Does Sonarr run as root?
  wrong: false
  sentences:
  - text: No, the pod runs as UID and GID 1000 with `runAsNonRoot` set.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 62
      end: 67
    wrong: false
  - text: The container's root filesystem is read-only too.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 52
      end: 55
    wrong: false
- question: Where are Spegel's settings?
  wrong: false
  sentences:
  - text: The HelmRelease loads them from a ConfigMap called `spegel-values`.
    cites:
    - path: kubernetes/apps/base/kube-system/spegel/app/helmrelease.yaml
      start: 4
      end: 14
    wrong: false
  - text: The values put the registry on host port 29999.
    cites:
    - path: kubernetes/apps/base/kube-system/spegel/app/values.yaml
      start: 3
      end: 5
    wrong: false
- question: Which Sonarr build do we run?
  wrong: The answer says 4.0.16.2967; the cited lines have 4.0.17.2967.
  sentences:
  - text: The image tag is 4.0.16.2967, and the update branch is `develop`.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 18
      end: 29
    wrong: true
- question: What happened when a Plex upgrade failed?
  wrong: false
  sentences:
  - text: The archived release retried up to three times, using rollback as its remediation strategy.
    cites:
    - path: .archive/kubernetes/plex/app/helmrelease.yaml
      start: 22
      end: 27
    wrong: false
- question: Where does Sonarr get its secrets?
  wrong: The answer says `sonarr-credentials`; the cited lines have sonarr-secret.
  sentences:
  - text: They are loaded as environment variables from `sonarr-credentials`.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 31
      end: 33
    wrong: true
- question: How often does metrics-server sample?
  wrong: false
  sentences:
  - text: The metric resolution is 15 seconds.
    cites:
    - path: kubernetes/apps/base/kube-system/metrics-server/app/helmrelease.yaml
      start: 14
      end: 18
    wrong: false
  - text: It also runs with `--kubelet-insecure-tls`, which you may want to revisit.
    cites:
    - path: kubernetes/apps/base/kube-system/metrics-server/app/helmrelease.yaml
      start: 14
      end: 15
    wrong: false
