"""Where evidence comes from. Each backend takes a `Query`, and gives `Found` or raises `SearchError`."""
