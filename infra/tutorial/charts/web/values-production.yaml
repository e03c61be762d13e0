replicaCount: 3
greeting: Welcome to the shop
