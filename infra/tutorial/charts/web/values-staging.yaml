replicaCount: 1
greeting: Hello from staging
