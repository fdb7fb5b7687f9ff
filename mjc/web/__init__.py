"""The web console and the HTTP API. `server` speaks HTTP, `routes` lists what it serves, `access` says to whom."""
