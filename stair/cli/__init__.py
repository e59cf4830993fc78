"""The command line: parse, call the library, present."""

import gc

# Loading modules makes many objects and no garbage. Looking for it would be a tenth of a query.
gc.set_threshold(100_000)
