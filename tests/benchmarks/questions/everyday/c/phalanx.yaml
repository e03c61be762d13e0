source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
questions:
- question: what scope does a token need to hit the hips api
  kind: other
  answer: read:image.
  values:
  - read:image
  lines:
  - path: applications/hips/templates/ingress.yaml
    line: 10
- question: Do idfint and idfprod look users up in the same LDAP server? I can log in on one and not the other
  kind: difference
  answer: 'No: idfint uses ldap-test.cilogon.org and idfprod ldap.cilogon.org.'
  values:
  - ldap-test.cilogon.org
  - ldap.cilogon.org
  lines:
  - path: applications/gafaelfawr/values-idfint.yaml
    line: 21
  - path: applications/gafaelfawr/values-idfprod.yaml
    line: 20
- question: who bumped ook to 0.27.0?
  kind: history
  answer: Jonathan Sick, on 2026-08-21 in ee6cc1b.
  values:
  - Jonathan Sick
  lines: []
- question: hips replicas, idfint vs idfprod?
  kind: difference
  answer: 2 on idfint, 4 on idfprod.
  values:
  - '2'
  - '4'
  lines:
  - path: applications/hips/values-idfint.yaml
    line: 1
  - path: applications/hips/values-idfprod.yaml
    line: 1
- question: Portal pods got OOMKilled on data.lsst.cloud again. What's the memory limit there?
  kind: state
  answer: 90Gi on idfprod.
  values:
  - 90Gi
  lines:
  - path: applications/portal/values-idfprod.yaml
    line: 30
- question: Which commit took vo-cutouts to 5.1.1, and when?
  kind: history
  answer: 12cd4a8, by Russ Allbery on 2026-08-20.
  values:
  - 12cd4a8
  lines: []
- question: how many sia replcias on idfprod?
  kind: state
  answer: '4.'
  values:
  - '4'
  lines:
  - path: applications/sia/values-idfprod.yaml
    line: 1
- question: jeremym is suddenly an Argo CD admin on idfdev, who did that
  kind: history
  answer: Russ Allbery, on 2026-08-21 in c95d601.
  values:
  - Russ Allbery
  lines: []
- question: idfprod qserv-kafka used to talk to an IP and now it's qserv-prod.slac.stanford.edu. who changed it?
  kind: history
  answer: Fritz Mueller, on 2026-08-21 in 84c8a0b.
  values:
  - Fritz Mueller
  lines: []
- question: cert-manager chart version pls
  kind: state
  answer: v1.21.1.
  values:
  - 1.21.1
  lines:
  - path: applications/cert-manager/Chart.yaml
    line: 10
- question: which envs have hoverdrive turned on
  kind: uses
  answer: idfdev and idfint.
  values:
  - idfdev
  - idfint
  lines:
  - path: environments/values-idfdev.yaml
    line: 26
  - path: environments/values-idfint.yaml
    line: 27
- question: how do I get rid of old secrets in vault that nothing needs any more?
  kind: other
  answer: Run phalanx secrets sync with --delete.
  values:
  - --delete
  lines:
  - path: docs/admin/sync-secrets.rst
    line: 52
- question: whats the hostname for usdfint
  kind: state
  answer: usdf-rsp-int.slac.stanford.edu.
  values:
  - usdf-rsp-int.slac.stanford.edu
  lines:
  - path: environments/values-usdfint.yaml
    line: 1
- question: Which bucket do the cutout results land in on idfint?
  kind: state
  answer: gs://rubin-cutouts-int-us-central1-output/.
  values:
  - rubin-cutouts-int-us-central1-output
  lines:
  - path: applications/vo-cutouts/values-idfint.yaml
    line: 3
- question: New here - in what order do the monthly updates go out to the telescope environments?
  kind: other
  answer: tucson-teststand, then base, then summit.
  values:
  - tucson-teststand
  - base
  - summit
  lines:
  - path: docs/admin/upgrade-windows.rst
    line: 26
  - path: docs/admin/upgrade-windows.rst
    line: 27
  - path: docs/admin/upgrade-windows.rst
    line: 28
- question: A user is asking how many qserv queries they can have going at once on idfprod. What's the default quota?
  kind: state
  answer: 12 concurrent queries.
  values:
  - '12'
  lines:
  - path: applications/gafaelfawr/values-idfprod.yaml
    line: 71
- question: is the default notebook memory quota the same on idfint and idfprod?
  kind: difference
  answer: 'No: 120 GiB on idfint and 32 GiB on idfprod.'
  values:
  - '120'
  - '32'
  lines:
  - path: applications/gafaelfawr/values-idfint.yaml
    line: 57
  - path: applications/gafaelfawr/values-idfprod.yaml
    line: 68
- question: what gafaelfawr version is idfprod on
  kind: state
  answer: 15.4.1, the chart's appVersion.
  values:
  - 15.4.1
  lines:
  - path: applications/gafaelfawr/Chart.yaml
    line: 8
- question: does anything read from the static-us-central1-dp1-hips bucket on idfprod?
  kind: uses
  answer: Yes, hips serves its dp1 data from it.
  values:
  - hips
  lines:
  - path: applications/hips/values-idfprod.yaml
    line: 8
- question: I'm about to break obsloctap. Where is it deployed?
  kind: uses
  answer: On base, usdfdev and usdfprod.
  values:
  - base
  - usdfdev
  - usdfprod
  lines:
  - path: environments/values-base.yaml
    line: 31
  - path: environments/values-usdfdev.yaml
    line: 32
  - path: environments/values-usdfprod.yaml
    line: 29
