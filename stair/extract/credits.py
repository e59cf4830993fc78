from stair.extract.fields import iso_date, keyword_tags  # noqa: F401
