"""Reads a change to files, from git or from a patch, into one `Case`."""
