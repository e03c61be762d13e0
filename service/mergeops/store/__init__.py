"""The database, which is SQLite or PostgreSQL, and all that mergeops remembers.

`database` opens it and migrates it to the tables in `schema`. The other modules each serve one group of tables.
Two of them make retries safe: `inbox` holds each event from before it is acknowledged, and `effects` records each
outside write so that it happens once.
"""
