"""The Curlie web directory: its dump, the local copy made from that, and the source that asks it."""
