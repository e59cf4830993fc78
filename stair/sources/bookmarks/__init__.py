"""The user's own links: addresses, lists of them, and bookmark exports."""
