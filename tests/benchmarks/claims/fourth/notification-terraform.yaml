source: github.com/cds-snc/notification-terraform
commit: c446304ce2d4694eb82edf80f6a257eac02c404b
answers:
- question: What is production's budget?
  wrong: It says "12000" where the cited lines give "15000".
  sentences:
  - text: The account budget limit is 12000.
    cites:
    - path: env/production_config.tfvars
      start: 2
      end: 3
    wrong: true
- question: How large is the production node group?
  wrong: false
  sentences:
  - text: Production wants ten `c7i.xlarge` workers, with a floor of three and a ceiling of ten.
    cites:
    - path: env/production_config.tfvars
      start: 18
      end: 25
    wrong: false
- question: What is the daily email limit in production?
  wrong: false
  sentences:
  - text: '`ses_daily_email_limit` is three million.'
    cites:
    - path: env/production_config.tfvars
      start: 139
      end: 139
    wrong: false
- question: How often is system status checked?
  wrong: It says "15" where the cited lines give "5".
  sentences:
  - text: The production check runs every 15 minutes against api.notification.canada.ca.
    cites:
    - path: env/production_config.tfvars
      start: 132
      end: 135
    wrong: true
- question: Is the production database protected from deletion?
  wrong: false
  sentences:
  - text: Yes, the cluster's `deletion_protection` follows `enable_delete_protection`, which is true in production.
    cites:
    - path: aws/rds/rds.tf
      start: 200
      end: 200
    - path: env/production_config.tfvars
      start: 53
      end: 53
    wrong: false
- question: Are logs forwarded to Sentinel in dev?
  wrong: It says "off" where the cited lines give "on".
  sentences:
  - text: Sentinel forwarding is off in dev.
    cites:
    - path: env/dev_config.tfvars
      start: 44
      end: 44
    wrong: true
- question: What happens when sign-in is rate limited?
  wrong: false
  sentences:
  - text: The WAF blocks the request with a 429, counting per IP address.
    cites:
    - path: aws/eks/waf.tf
      start: 195
      end: 218
    wrong: false
  - text: Production sets that limit to 100.
    cites:
    - path: env/production_config.tfvars
      start: 36
      end: 36
    wrong: false
- question: Where do secrets live?
  wrong: false
  sentences:
  - text: 1Password is the single source of truth, with one vault for production and another for everything else.
    cites:
    - path: docs/creatingSecrets.md
      start: 5
      end: 7
    wrong: false
  - text: Check that you have access to the right one before you start.
    cites: []
    wrong: false
- question: What is the production VPC range?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The VPC uses 10.0.0.0/16.
    cites:
    - path: env/production_config.tfvars
      start: 72
      end: 72
    wrong: false
  - text: It is peered with a hot standby in the Calgary region.
    cites: []
    wrong: true
- question: What is dev's domain?
  wrong: It says "dev.notify.cdssandbox.xyz" where the cited lines give "dev.notification.cdssandbox.xyz".
  sentences:
  - text: Dev is served under dev.notify.cdssandbox.xyz.
    cites:
    - path: env/dev_config.tfvars
      start: 54
      end: 54
    wrong: true
- question: How often does the heartbeat run?
  wrong: false
  sentences:
  - text: In production it fires once a minute.
    cites:
    - path: env/production_config.tfvars
      start: 94
      end: 94
    wrong: false
  - text: The Lambda times out after 60 seconds.
    cites:
    - path: aws/heartbeat/lambda.tf
      start: 12
      end: 13
    wrong: false
- question: What is the priority database queue called?
  wrong: It says "priority-db-tasks.fifo" where the cited lines give "priority-database-tasks.fifo".
  sentences:
  - text: In production it is `priority-db-tasks.fifo`.
    cites:
    - path: env/production_config.tfvars
      start: 162
      end: 162
    wrong: true
  - text: The default visibility timeout is 310 seconds.
    cites:
    - path: env/production_config.tfvars
      start: 160
      end: 160
    wrong: false
- question: Which custom sending domains does production have?
  wrong: false
  sentences:
  - text: 'There are three: notification.gov.bc.ca, notify.novascotia.ca and chrc-ccdp.gc.ca.'
    cites:
    - path: env/production_config.tfvars
      start: 65
      end: 65
    wrong: false
- question: When is database maintenance?
  wrong: false
  sentences:
  - text: The maintenance window is Wednesday from 04:00 to 04:30, and backups are taken between 07:00 and 09:00.
    cites:
    - path: aws/rds/rds.tf
      start: 191
      end: 193
    wrong: false
- question: How is state locked?
  wrong: false
  sentences:
  - text: State is kept encrypted in S3 in ca-central-1 and locked with the DynamoDB table `terraform-state-lock-dynamo`.
    cites:
    - path: env/terragrunt.hcl
      start: 213
      end: 224
    wrong: false
- question: Which CoreDNS add-on does production run?
  wrong: It says "v1.14.1-eksbuild.2" where the cited lines give "v1.14.3-eksbuild.2".
  sentences:
  - text: Production runs CoreDNS v1.14.1-eksbuild.2 on EKS 1.36.
    cites:
    - path: env/production_config.tfvars
      start: 27
      end: 28
    wrong: true
- question: What is the SNS spend limit in production?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The monthly limit is 30000, with a separate 2000 for us-west-2.
    cites:
    - path: env/production_config.tfvars
      start: 138
      end: 140
    wrong: false
  - text: Raising either needs written approval from the Treasury Board.
    cites: []
    wrong: true
- question: Does production use Valkey?
  wrong: false
  sentences:
  - text: 'It does: `elasticache_use_valkey` is on, and both caches have three `cache.t3.medium` nodes.'
    cites:
    - path: env/production_config.tfvars
      start: 75
      end: 81
    wrong: false
- question: Which Postgres does Blazer use?
  wrong: It says "15.8" where the cited lines give "15.18".
  sentences:
  - text: Blazer's database is on 15.8 in production, and its image tag is `latest`.
    cites:
    - path: env/production_config.tfvars
      start: 187
      end: 188
    wrong: true
- question: How many database instances does production have?
  wrong: It says "two" where the cited lines give "three".
  sentences:
  - text: There are two instances of class `db.r6g.2xlarge`.
    cites:
    - path: env/production_config.tfvars
      start: 100
      end: 101
    wrong: true
