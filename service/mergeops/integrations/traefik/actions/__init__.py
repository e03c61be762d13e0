"""The ops that write Traefik's objects into an app's files. `migrate` derives them from an NGINX Ingress."""
