"""Separate the sounds in a recording made with several microphones."""
