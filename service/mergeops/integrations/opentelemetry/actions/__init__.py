"""The ops that write collectors and Instrumentations into an app's files. What an op is not given stays as it is."""
