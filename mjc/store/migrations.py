"""The store's schema. Migration N takes a store from version N-1 to N. Append only: never edit a released one."""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # Lists read this narrow table alone; the large texts are in `bodies`.
        """CREATE TABLE reviews (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, created REAL NOT NULL, origin TEXT NOT NULL,
            kind TEXT NOT NULL, subject TEXT, title TEXT NOT NULL, verdict TEXT NOT NULL, decided_by TEXT,
            cached INTEGER NOT NULL, issues INTEGER NOT NULL, api_calls INTEGER NOT NULL, tokens INTEGER NOT NULL,
            cost_usd REAL, elapsed_s REAL NOT NULL, cache_key TEXT)""",
        "CREATE INDEX reviews_by_cache_key ON reviews (cache_key) WHERE cache_key IS NOT NULL",
        "CREATE INDEX reviews_by_subject ON reviews (subject) WHERE subject IS NOT NULL",
        "CREATE INDEX reviews_by_verdict ON reviews (verdict)",
        "CREATE INDEX reviews_by_kind ON reviews (kind)",
        "CREATE INDEX reviews_by_time ON reviews (created)",
        """CREATE TABLE bodies (
            seq INTEGER PRIMARY KEY REFERENCES reviews ON DELETE CASCADE,
            input TEXT NOT NULL, document TEXT NOT NULL, calls TEXT NOT NULL)""",
        # A disposition outlives its review, so that pruning history brings no dismissed issue back.
        """CREATE TABLE dispositions (
            seq INTEGER PRIMARY KEY, created REAL NOT NULL, review_id TEXT NOT NULL, issue_id TEXT NOT NULL,
            subject TEXT, action TEXT NOT NULL, reason TEXT NOT NULL, actor TEXT NOT NULL, issue TEXT NOT NULL)""",
        "CREATE INDEX dispositions_by_review ON dispositions (review_id)",
        "CREATE INDEX dispositions_by_subject ON dispositions (subject)",
        """CREATE TABLE events (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, review_id TEXT NOT NULL, kind TEXT NOT NULL, at REAL NOT NULL,
            event TEXT NOT NULL)""",
        "CREATE INDEX events_by_review ON events (review_id, kind)",
        "CREATE INDEX events_by_time ON events (at)",
        """CREATE TABLE memos (
            topic TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, expires REAL, PRIMARY KEY (topic, key))""",
    ),
)
