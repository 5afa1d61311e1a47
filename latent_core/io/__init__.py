"""Bytes to a table or to audio."""
