source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
answers:
- question: What are the nginx timeouts in the generic chart?
  wrong: It is 15 seconds.
  sentences:
  - text: The proxy connect timeout defaults to two seconds.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 94
      end: 94
    wrong: false
  - text: The read timeout defaults to 15 minutes.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 94
      end: 95
    wrong: true
  - text: Individual apps may override these, so check the one you care about.
    cites: []
    wrong: false
- question: Does bouncer use Rails settings?
  wrong: false
  sentences:
  - text: No, `rails.enabled` is false for bouncer in production.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 280
      end: 293
    wrong: false
  - text: It reads `DATABASE_URL` from the bouncer-postgres secret.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 319
      end: 324
    wrong: false
- question: How big is publishing-api's Redis?
  wrong: 'Invented: there is no standby replica.'
  sentences:
  - text: Redis has `maxmemory` set to 5500mb.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2467
      end: 2470
    wrong: false
  - text: Its container is limited to 6000Mi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2471
      end: 2473
    wrong: false
  - text: It fails over to a standby replica in another availability zone.
    cites: []
    wrong: true
- question: How long can Whitehall's migrations take?
  wrong: false
  sentences:
  - text: The migration job's deadline is 3,700 seconds, a little over an hour.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3842
      end: 3843
    wrong: false
  - text: That is about four times the chart's default of 15 minutes.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 51
      end: 51
    - path: charts/app-config/values-production.yaml
      start: 3843
      end: 3843
    wrong: false
- question: How is finder-frontend sized in production?
  wrong: false
  sentences:
  - text: Production runs nine replicas of finder-frontend.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 1252
      end: 1255
    wrong: false
  - text: Each requests 0.6 of a CPU and 1Gi of memory, with limits of 4 CPUs and 2Gi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 1256
      end: 1262
    wrong: false
- question: What is the default replica count?
  wrong: false
  sentences:
  - text: Apps get 3 replicas by default in production and 2 in staging.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 12
      end: 12
    - path: charts/app-config/values-staging.yaml
      start: 12
      end: 12
    wrong: false
- question: How much memory do asset-manager's workers get?
  wrong: The workers' limit is 4Gi; 1.5Gi is the app's.
  sentences:
  - text: The workers are limited to 1.5Gi of memory.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 147
      end: 162
    wrong: true
  - text: They request 2Gi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 160
      end: 162
    wrong: false
- question: How large an upload does Whitehall accept?
  wrong: false
  sentences:
  - text: Nginx accepts request bodies of up to 500 MB for whitehall-admin.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3848
      end: 3848
    - path: charts/app-config/values-production.yaml
      start: 2176
      end: 2176
    wrong: false
  - text: Its proxy read timeout is one minute.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3850
      end: 3850
    wrong: false
- question: Does account-api run migrations?
  wrong: dbMigrationEnabled is true.
  sentences:
  - text: No, database migrations are disabled for account-api in production.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 54
      end: 70
    wrong: true
  - text: It does run workers and its own Redis.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 69
      end: 70
    - path: charts/app-config/values-production.yaml
      start: 78
      end: 79
    wrong: false
- question: Where does asset-manager store files in production?
  wrong: false
  sentences:
  - text: It is configured with the S3 bucket 'govuk-assets-production'.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 219
      end: 220
    wrong: false
  - text: It also has an NFS host, assets.production.govuk-internal.digital.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 187
      end: 187
    wrong: false
  - text: If you need the staging values, look in the staging file.
    cites: []
    wrong: false
- question: How many cron tasks does signon have in production?
  wrong: It has eight.
  sentences:
  - text: Signon has seven cron tasks.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3238
      end: 3262
    wrong: true
  - text: Inactive users are suspended daily at 04:27.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3251
      end: 3253
    wrong: false
- question: Which workers does govuk-chat run?
  wrong: false
  sentences:
  - text: 'It runs three worker types: answer-worker, default-worker and published-documents-consumer.'
    cites:
    - path: charts/app-config/values-production.yaml
      start: 1571
      end: 1587
    wrong: false
  - text: The answer worker has a Sidekiq concurrency of 25.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 1574
      end: 1580
    wrong: false
- question: Is router up to date in production?
  wrong: false
  sentences:
  - text: No, production is on `v247` while staging has `v280`.
    cites:
    - path: charts/app-config/image-tags/production/router
      start: 1
      end: 1
    - path: charts/app-config/image-tags/staging/router
      start: 1
      end: 1
    wrong: false
  - text: Automatic deploys are switched off for router in production.
    cites:
    - path: charts/app-config/image-tags/production/router
      start: 2
      end: 2
    wrong: false
  - text: It would be worth asking the owning team before promoting it.
    cites: []
    wrong: false
- question: Which AWS account is production?
  wrong: Production is 172025368201; that is staging's.
  sentences:
  - text: Production is AWS account 696911096973.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 4
      end: 10
    wrong: true
  - text: The region is eu-west-1.
    cites:
    - path: charts/app-config/values.yaml
      start: 8
      end: 8
    wrong: false
- question: Where does authenticating-proxy send traffic?
  wrong: The upstream is http://draft-router.
  sentences:
  - text: Its upstream is `http://draft-frontend`.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 270
      end: 271
    wrong: true
  - text: It gets its JWT secret from `authenticating-proxy-jwt-auth-secret`.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 272
      end: 276
    wrong: false
- question: What version of signon is in production?
  wrong: The tag is v2821.
  sentences:
  - text: Signon is on v2812 in production.
    cites:
    - path: charts/app-config/image-tags/production/signon
      start: 1
      end: 1
    wrong: true
  - text: Automatic deploys are disabled for it.
    cites:
    - path: charts/app-config/image-tags/production/signon
      start: 2
      end: 2
    wrong: false
- question: What cron jobs does publisher have?
  wrong: false
  sentences:
  - text: Publisher has three cron tasks in production.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2329
      end: 2338
    wrong: false
  - text: '`reports-generate` runs hourly, `mail-fetcher` every five minutes, and `publish-missed-scheduled-editions` daily at 01:11.'
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2329
      end: 2338
    wrong: false
- question: What is content-store's default TTL?
  wrong: false
  sentences:
  - text: '`DEFAULT_TTL` is 300, that is five minutes, in production.'
    cites:
    - path: charts/app-config/values-production.yaml
      start: 817
      end: 818
    wrong: false
- question: How many content-store pods run in production?
  wrong: It runs 6.
  sentences:
  - text: Production runs 4 replicas of `content-store`.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 781
      end: 787
    wrong: true
  - text: Each is limited to 5 CPUs and 1.5Gi of memory.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 788
      end: 791
    wrong: false
- question: When does chat send its daily Slack report?
  wrong: It runs at 09:30 in the morning.
  sentences:
  - text: The `slack-daily-report` task runs at 9:30 pm, London time.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 1619
      end: 1622
    wrong: true
