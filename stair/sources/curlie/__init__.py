"""The Curlie web directory: its dump, the local copy of it, and the source that asks that."""
