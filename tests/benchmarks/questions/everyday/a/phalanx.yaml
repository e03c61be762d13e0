source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
questions:
- question: portal pods keep getting OOMKilled on idfprod, whats the mem limit?
  kind: value
  answer: The portal's memory limit on idfprod is 90Gi.
  values:
  - 90Gi
  lines:
  - path: applications/portal/values-idfprod.yaml
    line: 30
- question: Is idfdemo on a different Portal build than idfprod?
  kind: difference
  answer: 'Yes: idfdemo pins portal-2025.5.0-test2, while idfprod uses the chart''s portal-2026.2.1.'
  values:
  - portal-2025.5.0-test2
  - portal-2026.2.1
  lines:
  - path: applications/portal/values-idfdemo.yaml
    line: 4
  - path: applications/portal/Chart.yaml
    line: 8
- question: What's the command to scaffold a brand new app?
  kind: other
  answer: phalanx application create <application>.
  values:
  - phalanx application create
  lines:
  - path: docs/developers/helm-chart/create-new-chart.rst
    line: 13
- question: who is allowed exec:admin on idfprod?
  kind: other
  answer: Members of the g_admins group.
  values:
  - g_admins
  lines:
  - path: applications/gafaelfawr/values-idfprod.yaml
    line: 81
- question: How many cutout workers does vo-cutouts have in idfprod?
  kind: value
  answer: It has 10 cutout workers.
  values:
  - '10'
  lines:
  - path: applications/vo-cutouts/values-idfprod.yaml
    line: 5
- question: When did the idfprod portal memory limit go up to 90Gi? Seems huge.
  kind: history
  answer: On 2024-06-18, by adam in feb6fa8, from 30Gi for a workshop.
  values:
  - feb6fa8
  lines: []
- question: portal redis disk, idfint vs idfprod?
  kind: difference
  answer: The Redis volume is 5Gi on idfint and 32Gi on idfprod.
  values:
  - 5Gi
  - 32Gi
  lines:
  - path: applications/portal/values-idfint.yaml
    line: 21
  - path: applications/portal/values-idfprod.yaml
    line: 21
- question: mobu image tag on idfdemo
  kind: value
  answer: idfdemo overrides the tag to tickets-DM-52819.
  values:
  - tickets-DM-52819
  lines:
  - path: applications/mobu/values-idfdemo.yaml
    line: 7
- question: Is hoverdrive turned on in idfprod?
  kind: other
  answer: 'No: hoverdrive defaults to false and idfprod does not enable it.'
  values: []
  lines:
  - path: environments/values.yaml
    line: 123
- question: what's the default SIA api quota per user in idfprod? someone is getting 429s
  kind: value
  answer: Gafaelfawr's default API quota for sia on idfprod is 70.
  values:
  - '70'
  lines:
  - path: applications/gafaelfawr/values-idfprod.yaml
    line: 63
- question: what log level is times sqaure using on idfint
  kind: value
  answer: It logs at DEBUG on idfint.
  values:
  - DEBUG
  lines:
  - path: applications/times-square/values-idfint.yaml
    line: 6
- question: we need to restart cloud sql instance science-platform-stable-0c29612b. which apps connect to it?
  kind: uses
  answer: gafaelfawr, nublado, repertoire, semaphore, ssotap, tap, times-square and wobbly name it in their idfprod values.
  values:
  - gafaelfawr
  - nublado
  - repertoire
  - semaphore
  - ssotap
  - times-square
  - wobbly
  lines:
  - path: applications/gafaelfawr/values-idfprod.yaml
    line: 122
  - path: applications/repertoire/values-idfprod.yaml
    line: 25
  - path: applications/nublado/values-idfprod.yaml
    line: 157
  - path: applications/ssotap/values-idfprod.yaml
    line: 4
  - path: applications/times-square/values-idfprod.yaml
    line: 10
  - path: applications/wobbly/values-idfprod.yaml
    line: 6
  - path: applications/semaphore/values-idfprod.yaml
    line: 8
  - path: applications/tap/values-idfprod.yaml
    line: 19
- question: who bumped gafaelfawr to 15.4.1 and when
  kind: history
  answer: Russ Allbery, on 2026-06-12, in 8625e9c.
  values:
  - 8625e9c
  lines: []
- question: does hips have the same number of replicas on idfint and idfprod?
  kind: difference
  answer: 'No: 2 on idfint and 4 on idfprod.'
  values:
  - '2'
  - '4'
  lines:
  - path: applications/hips/values-idfint.yaml
    line: 1
  - path: applications/hips/values-idfprod.yaml
    line: 1
- question: which gafaelfawr are we running on data.lsst.cloud right now
  kind: value
  answer: idfprod runs Gafaelfawr 15.4.1, the chart's appVersion, with no tag override.
  values:
  - 15.4.1
  lines:
  - path: applications/gafaelfawr/Chart.yaml
    line: 8
- question: which file do I edit to change the number of sia replicas in idfprod
  kind: other
  answer: Edit replicaCount in applications/sia/values-idfprod.yaml.
  values:
  - applications/sia/values-idfprod.yaml
  lines:
  - path: applications/sia/values-idfprod.yaml
    line: 1
- question: argo cd helm chart version?
  kind: value
  answer: The argo-cd chart dependency is 10.2.2.
  values:
  - 10.2.2
  lines:
  - path: applications/argocd/Chart.yaml
    line: 11
- question: what runs the crawlspace image
  kind: uses
  answer: The hips application runs ghcr.io/lsst-sqre/crawlspace.
  values:
  - hips
  lines:
  - path: applications/hips/values.yaml
    line: 51
- question: how do i push secrets into vault for an env?
  kind: other
  answer: Run phalanx secrets sync <environment>, normally after auditing the secrets.
  values:
  - phalanx secrets sync
  lines:
  - path: docs/admin/sync-secrets.rst
    line: 29
  - path: docs/admin/sync-secrets.rst
    line: 41
- question: Hi! New here. What's the hostname of the usdfint environment?
  kind: value
  answer: It is usdf-rsp-int.slac.stanford.edu.
  values:
  - usdf-rsp-int.slac.stanford.edu
  lines:
  - path: environments/values-usdfint.yaml
    line: 1
