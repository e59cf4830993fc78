from stair.extract.fields import printable  # noqa: F401
