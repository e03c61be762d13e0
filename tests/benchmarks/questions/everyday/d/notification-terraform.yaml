source: github.com/cds-snc/notification-terraform
commit: c446304ce2d4694eb82edf80f6a257eac02c404b
questions:
- question: which commit was the last prod node AMI bump
  kind: history
  answer: 21026f6, by notify-pr-bot[bot] on 2026-08-13.
  values:
  - 21026f6
  lines: []
- question: which slack channel do staging critical alarms go to?
  kind: state
  answer: notification-staging-ops.
  values:
  - notification-staging-ops
  lines:
  - path: env/staging_config.tfvars
    line: 78
- question: prod postgres engine version for the main notify db?
  kind: state
  answer: 16.11.
  values:
  - '16.11'
  lines:
  - path: env/production_config.tfvars
    line: 103
- question: who switched on the guardduty scan api destination in prod
  kind: history
  answer: William B, on 2026-07-28 in 4ee0781.
  values:
  - William B
  lines: []
- question: which flag brings up the secondary node group when we change instance types?
  kind: other
  answer: node_upgrade, set to true.
  values:
  - node_upgrade
  lines:
  - path: docs/nodeUpgrade.md
    line: 30
- question: terragrunt plan for production dns fails locally with an assume role error, what do I do?
  kind: other
  answer: Source scripts/assumeDnsRole.sh first, and scripts/revokeDnsRole.sh when done.
  values:
  - assumeDnsRole.sh
  lines:
  - path: docs/productionDnsChanges.md
    line: 28
  - path: docs/productionDnsChanges.md
    line: 49
- question: Do we keep sensitive logs for the same time in staging and production?
  kind: difference
  answer: 'No: 14 days in staging, 7 in production.'
  values:
  - '14'
  - '7'
  lines:
  - path: env/staging_config.tfvars
    line: 74
  - path: env/production_config.tfvars
    line: 69
- question: Who added api_mutating_waf_rate_limit to production, and when?
  kind: history
  answer: Ben Larabie, on 2026-07-27 in 6e956ca.
  values:
  - Ben Larabie
  lines: []
- question: if I change sqs_visibility_timeout_priority_high which queues does it hit?
  kind: uses
  answer: The send-sms-high and send-email-high queues.
  values:
  - send-sms-high
  - send-email-high
  lines:
  - path: aws/common/sqs.tf
    line: 40
  - path: aws/common/sqs.tf
    line: 46
  - path: aws/common/sqs.tf
    line: 51
  - path: aws/common/sqs.tf
    line: 57
- question: what EKS version is production on
  kind: state
  answer: 1.36.
  values:
  - '1.36'
  lines:
  - path: env/production_config.tfvars
    line: 27
- question: desired worker count for dev, staging and prod pls
  kind: difference
  answer: 5 in dev, 8 in staging, 10 in production.
  values:
  - '5'
  - '8'
  - '10'
  lines:
  - path: env/dev_config.tfvars
    line: 10
  - path: env/staging_config.tfvars
    line: 11
  - path: env/production_config.tfvars
    line: 18
- question: how many days of backups does the aurora cluster keep
  kind: state
  answer: '8.'
  values:
  - '8'
  lines:
  - path: aws/rds/rds.tf
    line: 191
- question: what consumes ses_custom_sending_domains
  kind: uses
  answer: The SES resources in aws/dns/ses.tf.
  values:
  - ses.tf
  lines:
  - path: aws/dns/ses.tf
    line: 88
- question: why is the high priority SQS visibility timeout 26 seconds, seems oddly specific
  kind: other
  answer: The application retries after 25 seconds.
  values:
  - '25'
  lines:
  - path: aws/common/sqs.tf
    line: 45
- question: what instance type are the dev worker nodes
  kind: state
  answer: m7i-flex.xlarge.
  values:
  - m7i-flex.xlarge
  lines:
  - path: env/dev_config.tfvars
    line: 11
- question: elasticache node type dev vs prod?
  kind: difference
  answer: cache.t3.micro in dev, cache.t3.medium in production.
  values:
  - cache.t3.micro
  - cache.t3.medium
  lines:
  - path: env/dev_config.tfvars
    line: 68
  - path: env/production_config.tfvars
    line: 76
- question: where is sign_in_waf_rate_limit actually used
  kind: uses
  answer: In the SigninRateLimitRule of aws/eks/waf.tf.
  values:
  - waf.tf
  lines:
  - path: aws/eks/waf.tf
    line: 217
- question: is the staging DB the same instance size as prod
  kind: difference
  answer: 'No: db.r6g.xlarge in staging, db.r6g.2xlarge in production.'
  values:
  - db.r6g.xlarge
  - db.r6g.2xlarge
  lines:
  - path: env/staging_config.tfvars
    line: 95
  - path: env/production_config.tfvars
    line: 101
- question: heartbeat lambda memory?
  kind: state
  answer: 1024 MB.
  values:
  - '1024'
  lines:
  - path: aws/heartbeat/lambda.tf
    line: 13
- question: A client is getting 429s from the API. What's api_waf_rate_limit in prod?
  kind: state
  answer: '30000.'
  values:
  - '30000'
  lines:
  - path: env/production_config.tfvars
    line: 35
