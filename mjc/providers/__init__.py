"""Reaches models: over HTTP in four dialects, as commands, or as objects in this process.

Everything above calls them through `caller.Caller`.
"""
