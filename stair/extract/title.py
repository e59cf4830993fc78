from stair.extract.fields import opening_words  # noqa: F401
