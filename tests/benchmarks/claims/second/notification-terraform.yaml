source: github.com/cds-snc/notification-terraform
commit: c446304ce2d4694eb82edf80f6a257eac02c404b
answers:
- question: Where do production alerts go?
  wrong: false
  sentences:
  - text: Warning, critical and general topics all go to the "notification-ops" Slack channel.
    cites:
    - path: env/production_config.tfvars
      start: 84
      end: 86
    wrong: false
  - text: Staging uses notification-staging-ops instead.
    cites:
    - path: env/staging_config.tfvars
      start: 77
      end: 79
    wrong: false
- question: Do we use Valkey?
  wrong: elasticache_use_valkey is true.
  sentences:
  - text: No, production's ElastiCache does not use Valkey.
    cites:
    - path: env/production_config.tfvars
      start: 75
      end: 81
    wrong: true
  - text: The cache-ops cluster has three cache.t3.medium nodes.
    cites:
    - path: env/production_config.tfvars
      start: 75
      end: 76
    wrong: false
- question: Which CoreDNS add-on is in production?
  wrong: It is v1.14.3-eksbuild.2.
  sentences:
  - text: CoreDNS is at v1.14.2-eksbuild.2.
    cites:
    - path: env/production_config.tfvars
      start: 27
      end: 31
    wrong: true
  - text: The VPC CNI is v1.22.2-eksbuild.1.
    cites:
    - path: env/production_config.tfvars
      start: 30
      end: 30
    wrong: false
- question: What database does dev use?
  wrong: Dev uses db.t3.medium.
  sentences:
  - text: Dev runs on db.t3.large instances.
    cites:
    - path: env/dev_config.tfvars
      start: 93
      end: 96
    wrong: true
  - text: There are three of them.
    cites:
    - path: env/dev_config.tfvars
      start: 93
      end: 93
    wrong: false
  - text: Scale up first if you plan a load test.
    cites: []
    wrong: false
- question: What is staging's domain?
  wrong: It is staging.notification.cdssandbox.xyz.
  sentences:
  - text: Staging is served at staging.notification.canada.ca.
    cites:
    - path: env/staging_config.tfvars
      start: 54
      end: 56
    wrong: true
- question: Which regions does production use?
  wrong: It is 2000.
  sentences:
  - text: The main region is ca-central-1.
    cites:
    - path: env/production_config.tfvars
      start: 4
      end: 4
    wrong: false
  - text: US Pinpoint traffic uses us-west-2.
    cites:
    - path: env/production_config.tfvars
      start: 5
      end: 5
    wrong: false
  - text: The monthly Pinpoint spend limit there is 20,000.
    cites:
    - path: env/production_config.tfvars
      start: 138
      end: 141
    wrong: true
- question: What is the API's WAF rate limit?
  wrong: It is 30000; 750 is the non-API limit.
  sentences:
  - text: '`api_waf_rate_limit` is 750 in production.'
    cites:
    - path: env/production_config.tfvars
      start: 34
      end: 36
    wrong: true
  - text: Sign-in is limited to 100.
    cites:
    - path: env/production_config.tfvars
      start: 36
      end: 36
    wrong: false
- question: When is database maintenance?
  wrong: false
  sentences:
  - text: The window is Wednesdays from 04:00 to 04:30.
    cites:
    - path: aws/rds/rds.tf
      start: 193
      end: 193
    wrong: false
  - text: Backups are taken in a two-hour window starting at 07:00.
    cites:
    - path: aws/rds/rds.tf
      start: 192
      end: 192
    wrong: false
- question: Which version is Blazer's database?
  wrong: It is 15.18; 16.11 is the main database's.
  sentences:
  - text: Blazer's RDS instance is on 16.11 in production.
    cites:
    - path: env/production_config.tfvars
      start: 187
      end: 188
    wrong: true
  - text: Its image tag is `latest`.
    cites:
    - path: env/production_config.tfvars
      start: 187
      end: 187
    wrong: false
- question: How many worker nodes does production have?
  wrong: false
  sentences:
  - text: The primary group wants ten c7i.xlarge nodes.
    cites:
    - path: env/production_config.tfvars
      start: 18
      end: 19
    wrong: false
  - text: It can range from 3 to 10, so the desired size is already the maximum.
    cites:
    - path: env/production_config.tfvars
      start: 18
      end: 25
    wrong: false
- question: Are all environments on the same Kubernetes?
  wrong: false
  sentences:
  - text: Yes, dev, staging and production all specify EKS 1.36.
    cites:
    - path: env/dev_config.tfvars
      start: 19
      end: 19
    - path: env/staging_config.tfvars
      start: 20
      end: 20
    - path: env/production_config.tfvars
      start: 27
      end: 27
    wrong: false
  - text: That is the configuration; I can't confirm it has been applied.
    cites: []
    wrong: false
- question: How long are sensitive logs kept in production?
  wrong: Production keeps 7 days; 14 is staging's.
  sentences:
  - text: Sensitive logs are kept for two weeks in production.
    cites:
    - path: env/production_config.tfvars
      start: 68
      end: 69
    wrong: true
- question: Is deletion protection on?
  wrong: false
  sentences:
  - text: It is on in production and staging, but off in dev.
    cites:
    - path: env/production_config.tfvars
      start: 53
      end: 53
    - path: env/staging_config.tfvars
      start: 46
      end: 46
    - path: env/dev_config.tfvars
      start: 45
      end: 45
    wrong: false
  - text: Be careful with destroy plans in dev.
    cites: []
    wrong: false
- question: How often does the heartbeat run?
  wrong: false
  sentences:
  - text: The heartbeat runs once a minute, and the system status check every five.
    cites:
    - path: env/production_config.tfvars
      start: 94
      end: 94
    - path: env/production_config.tfvars
      start: 135
      end: 135
    wrong: false
- question: What is the SQS visibility timeout?
  wrong: It is 26 seconds.
  sentences:
  - text: The default is 310 seconds, just over five minutes.
    cites:
    - path: env/production_config.tfvars
      start: 160
      end: 160
    wrong: false
  - text: For high-priority queues it is 26 minutes.
    cites:
    - path: env/production_config.tfvars
      start: 160
      end: 161
    wrong: true
- question: What is the account budget?
  wrong: false
  sentences:
  - text: Production's budget limit is 15,000, three times staging's 5,000.
    cites:
    - path: env/production_config.tfvars
      start: 3
      end: 3
    - path: env/staging_config.tfvars
      start: 3
      end: 3
    wrong: false
- question: What does the production database look like?
  wrong: false
  sentences:
  - text: Production has three `db.r6g.2xlarge` instances on version 16.11.
    cites:
    - path: env/production_config.tfvars
      start: 100
      end: 103
    wrong: false
  - text: The engine is Aurora PostgreSQL, with eight days of backups.
    cites:
    - path: aws/rds/rds.tf
      start: 184
      end: 191
    wrong: false
- question: How many emails can we send a day?
  wrong: false
  sentences:
  - text: The configured SES daily limit in production is 3 million.
    cites:
    - path: env/production_config.tfvars
      start: 139
      end: 139
    wrong: false
- question: What is the production VPC range?
  wrong: 'Invented: there is no such peering.'
  sentences:
  - text: The VPC uses 10.0.0.0/16.
    cites:
    - path: env/production_config.tfvars
      start: 72
      end: 72
    wrong: false
  - text: It is peered with the staging VPC for database restores.
    cites: []
    wrong: true
- question: Which custom sending domains are set up?
  wrong: false
  sentences:
  - text: 'Production has three: notification.gov.bc.ca, notify.novascotia.ca and chrc-ccdp.gc.ca.'
    cites:
    - path: env/production_config.tfvars
      start: 65
      end: 65
    wrong: false
