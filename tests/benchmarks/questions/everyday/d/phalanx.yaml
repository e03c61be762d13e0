source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
questions:
- question: who gave alank argocd access on usdfdev-prompt-processing
  kind: history
  answer: Hsin-Fang Chiang, on 2026-08-18 in 7b4ee4b.
  values:
  - Hsin-Fang Chiang
  lines: []
- question: qserv-kafka redis memory limit, idfint vs idfprod
  kind: difference
  answer: 200Mi on idfint, 500Mi on idfprod.
  values:
  - 200Mi
  - 500Mi
  lines:
  - path: applications/qserv-kafka/values-idfint.yaml
    line: 22
  - path: applications/qserv-kafka/values-idfprod.yaml
    line: 20
- question: qserv-int.slac.stanford.edu is down for maintenance, what on idfint talks to it?
  kind: uses
  answer: qserv-kafka.
  values:
  - qserv-kafka
  lines:
  - path: applications/qserv-kafka/values-idfint.yaml
    line: 10
  - path: applications/qserv-kafka/values-idfint.yaml
    line: 13
- question: updated the pull secret in vault and I'm impatient, how do I make it get picked up faster
  kind: other
  answer: Restart the vault-secrets-operator pod.
  values:
  - vault-secrets-operator
  lines:
  - path: docs/admin/update-pull-secret.rst
    line: 39
- question: Which butler repo does the idfint environment list that idfprod doesn't?
  kind: difference
  answer: prompt.
  values:
  - prompt
  lines:
  - path: environments/values-idfint.yaml
    line: 8
  - path: environments/values-idfprod.yaml
    line: 4
- question: what status code does a user get when they blow through their API quota
  kind: other
  answer: HTTP 429.
  values:
  - '429'
  lines:
  - path: docs/admin/set-quotas.rst
    line: 11
- question: what's the url of the UK prod RSP (ukidacprod)?
  kind: state
  answer: rsp.lsst.ac.uk.
  values:
  - rsp.lsst.ac.uk
  lines:
  - path: environments/values-ukidacprod.yaml
    line: 2
- question: Who deleted the usdf-alert values files for the apps?
  kind: history
  answer: dspeck1, on 2026-08-20 in 33274c2.
  values:
  - dspeck1
  lines: []
- question: wobbly mem limit on idfprod?
  kind: state
  answer: 250Mi, from the chart's defaults.
  values:
  - 250Mi
  lines:
  - path: applications/wobbly/values.yaml
    line: 89
- question: which repertoire release does the chart pin
  kind: state
  answer: 2.1.0.
  values:
  - 2.1.0
  lines:
  - path: applications/repertoire/Chart.yaml
    line: 9
- question: s3proxy went to 2.0.1 - who upgraded the chart?
  kind: history
  answer: Aditya Tanikanti, on 2026-08-19 in 7ac5383.
  values:
  - Aditya Tanikanti
  lines: []
- question: does portal's redis get the same disk on idfint as on idfprod?
  kind: difference
  answer: 'No: 5Gi on idfint, 32Gi on idfprod.'
  values:
  - 5Gi
  - 32Gi
  lines:
  - path: applications/portal/values-idfint.yaml
    line: 21
  - path: applications/portal/values-idfprod.yaml
    line: 21
- question: How many gafaelfawr frontends on idfint
  kind: state
  answer: '2.'
  values:
  - '2'
  lines:
  - path: applications/gafaelfawr/values-idfint.yaml
    line: 1
- question: which commit deployed templatebot 0.6.0
  kind: history
  answer: c7e5c73, by Jonathan Sick on 2026-08-18.
  values:
  - c7e5c73
  lines: []
- question: is there a way to see what a secrets sync would change before running it?
  kind: other
  answer: Yes, run phalanx secrets audit for the environment.
  values:
  - secrets audit
  lines:
  - path: docs/admin/audit-secrets.rst
    line: 13
- question: where does giftless run
  kind: uses
  answer: On roundtable-dev and roundtable-prod.
  values:
  - roundtable-dev
  - roundtable-prod
  lines:
  - path: environments/values-roundtable-dev.yaml
    line: 18
  - path: environments/values-roundtable-prod.yaml
    line: 18
- question: which firestore project does gafaelfawr use on idfprod
  kind: state
  answer: rsp-firestore-stable-e8eb.
  values:
  - rsp-firestore-stable-e8eb
  lines:
  - path: applications/gafaelfawr/values-idfprod.yaml
    line: 41
- question: what on idfprod runs the lsst/tutorial-notebooks repo as a test?
  kind: uses
  answer: mobu, in its tutorial flock.
  values:
  - mobu
  lines:
  - path: applications/mobu/values-idfprod.yaml
    line: 61
- question: I need the vault path prefix for idfprod secrets
  kind: state
  answer: secret/phalanx/idfprod.
  values:
  - secret/phalanx/idfprod
  lines:
  - path: environments/values-idfprod.yaml
    line: 15
- question: vault-secrets-operator chart vesion?
  kind: state
  answer: 2.7.0.
  values:
  - 2.7.0
  lines:
  - path: applications/vault-secrets-operator/Chart.yaml
    line: 8
