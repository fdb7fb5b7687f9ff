"""What mjc remembers, in one SQLite file. Each module here holds the queries of one table."""
