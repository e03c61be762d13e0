source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
answers:
- question: When are scheduled travel advice editions published?
  wrong: 'Invented: nothing cited or configured here says so.'
  sentences:
  - text: The `publish-scheduled-editions` task runs daily at 05:29.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3730
      end: 3733
    wrong: false
  - text: If it fails, the on-call engineer is paged through PagerDuty.
    cites: []
    wrong: true
- question: How many search-api-v2 pods run in production?
  wrong: false
  sentences:
  - text: There are nine app replicas, plus three for the "document-sync-worker".
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2979
      end: 2987
    wrong: false
- question: How long does email-alert-api get to shut down?
  wrong: It is 40; 35 is the pre-stop sleep.
  sentences:
  - text: Its termination grace period is 35 seconds.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 948
      end: 952
    wrong: true
  - text: You could lengthen it if you see dropped requests.
    cites: []
    wrong: false
- question: How many Release pods are there?
  wrong: It runs 2; the 1 is the workers' count.
  sentences:
  - text: The Release app runs a single web replica in production.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2554
      end: 2561
    wrong: true
  - text: Its memory limit is 1Gi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2562
      end: 2565
    wrong: false
- question: Is the search quality invariants job active?
  wrong: false
  sentences:
  - text: No, `quality-monitoring-assert-invariants` is suspended in production.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3007
      end: 3010
    wrong: false
  - text: A comment says its results are not being monitored and it may be deleted.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3010
      end: 3010
    wrong: false
  - text: Ask the search team before re-enabling it.
    cites: []
    wrong: false
- question: Where is the emergency banner stored?
  wrong: false
  sentences:
  - text: It lives in database 1 of whitehall-admin-redis.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 41
      end: 42
    wrong: false
  - text: Collections, for example, gets that address as `EMERGENCY_BANNER_REDIS_URL`.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 351
      end: 352
    wrong: false
- question: How big is search-api's Redis?
  wrong: false
  sentences:
  - text: Redis may use about 10.5 GB for data, inside a container limited to 12Gi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2881
      end: 2888
    wrong: false
  - text: These are configured values rather than measured usage.
    cites: []
    wrong: false
- question: Which ports does a generic app use?
  wrong: false
  sentences:
  - text: The app listens on 3000, nginx on 8080, and the Service exposes port 80.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 78
      end: 78
    - path: charts/generic-govuk-app/values.yaml
      start: 93
      end: 93
    - path: charts/generic-govuk-app/values.yaml
      start: 3
      end: 6
    wrong: false
  - text: Metrics are on 9394.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 152
      end: 152
    wrong: false
- question: Does search-api-v2 run migrations?
  wrong: dbMigrationEnabled is false.
  sentences:
  - text: Yes, migrations run on every deploy of search-api-v2.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2953
      end: 2965
    wrong: true
  - text: Asset uploads are disabled.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2980
      end: 2981
    wrong: false
- question: What does support-api request?
  wrong: The request is 320Mi.
  sentences:
  - text: Its web pods request 320Gi of memory.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3568
      end: 3574
    wrong: true
  - text: Its two workers request 192Mi each.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3578
      end: 3587
    wrong: false
- question: Is specialist-publisher the same everywhere?
  wrong: false
  sentences:
  - text: Yes, all three environments are on v1393.
    cites:
    - path: charts/app-config/image-tags/integration/specialist-publisher
      start: 1
      end: 1
    - path: charts/app-config/image-tags/staging/specialist-publisher
      start: 1
      end: 1
    - path: charts/app-config/image-tags/production/specialist-publisher
      start: 1
      end: 1
    wrong: false
- question: How is email-alert-api sized?
  wrong: false
  sentences:
  - text: The web pods request 1.5Gi and are limited to 2.5Gi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 953
      end: 959
    wrong: false
  - text: Workers are smaller on memory, with a 1Gi limit, and may use one and a half CPUs.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 965
      end: 971
    wrong: false
- question: What is the assets domain on staging?
  wrong: It is assets.staging.publishing.service.gov.uk.
  sentences:
  - text: On staging it is assets.integration.publishing.service.gov.uk.
    cites:
    - path: charts/app-config/values-staging.yaml
      start: 5
      end: 9
    wrong: true
- question: When does the Release app post about out-of-sync deploys?
  wrong: false
  sentences:
  - text: It posts at 07:30 on weekdays.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2576
      end: 2579
    wrong: false
- question: What is publishing-api's version on staging?
  wrong: It is v1694.
  sentences:
  - text: Staging is running v1649 of publishing-api.
    cites:
    - path: charts/app-config/image-tags/staging/publishing-api
      start: 1
      end: 1
    wrong: true
- question: Does support-api have a longer timeout than other apps?
  wrong: false
  sentences:
  - text: Yes, its nginx read timeout is 60 seconds, four times the default of 15.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3564
      end: 3567
    - path: charts/generic-govuk-app/values.yaml
      start: 95
      end: 95
    wrong: false
- question: What are search-api's worker types?
  wrong: The workers' limit is 4 CPUs; 2 is the app's.
  sentences:
  - text: 'It has three: worker, govuk-index-queue-listener and bulk-reindex-queue-listener.'
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2864
      end: 2873
    wrong: false
  - text: Each is limited to 2 CPUs.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2874
      end: 2880
    wrong: true
- question: Which reloader chart is in production?
  wrong: It is 2.2.16.
  sentences:
  - text: Production pins reloader at 2.2.6.
    cites:
    - path: charts/app-config/helm-versions/production
      start: 2
      end: 3
    wrong: true
  - text: The cluster autoscaler chart is 9.59.0.
    cites:
    - path: charts/app-config/helm-versions/production
      start: 2
      end: 2
    wrong: false
- question: What user do generic apps run as?
  wrong: The default is 1001.
  sentences:
  - text: By default they run as UID 1000.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 158
      end: 163
    wrong: true
  - text: The root filesystem is read-only.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 163
      end: 163
    wrong: false
  - text: Whitehall overrides the user to 2899.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3826
      end: 3831
    wrong: false
- question: What does local-links-manager run overnight?
  wrong: false
  sentences:
  - text: It has five cron tasks, all between 1am and 6am.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2013
      end: 2028
    wrong: false
  - text: The link check starts at 2am and the S3 export an hour later.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2017
      end: 2022
    wrong: false
