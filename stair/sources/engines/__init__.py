"""The search services, one file for each. `pyproject.toml` lists them as entry points."""
