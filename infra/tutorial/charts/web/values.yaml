replicaCount: 1
greeting: Hello
image: busybox:1.37
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
