# Questions about infra/example, for `mergeops eval`. Model-written and model-labelled.
- question: What is the log retention in staging?
  facts: 14
  citations: terraform/environments/staging.tfvars:4
  follow_ups:
    - question: What about production?
      facts: 90
      citations: terraform/environments/production.tfvars:4

- question: Which image tag does checkout run in production?
  facts: 2.14.1
  citations: charts/checkout/values-production.yaml:3

- question: What is checkout's memory limit in production?
  facts: [[768Mi, 768 MiB]]
  citations: charts/checkout/values-production.yaml:15-17

- question: Would the production orders database survive the loss of a zone?
  playbook: database-failover
  citations: terraform/environments/production.tfvars:8

- question: How many orders did the shop take yesterday?
  refuse: true
