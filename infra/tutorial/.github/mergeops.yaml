# No controller deploys this app, so mergeops is told to run `helm upgrade` itself after a plan is merged.
apps:
  - name: web
    environment: staging
    namespace: tutorial-staging
    delivery: helm
  - name: web
    environment: production
    namespace: tutorial-production
    delivery: helm
