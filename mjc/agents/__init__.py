"""Plugs mjc into coding agents: installing, hooks and transcripts. docs/agents.md is the manual."""
