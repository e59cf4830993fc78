"""The user's interests, and the digests that follow them."""
