"""The command line: parse, call the library, present."""

import gc
import sys

# Loading modules makes many objects and no garbage. Looking for it would be a tenth of a query.
gc.set_threshold(100_000)
# A worker process stands idle until the thread that feeds it gets the GIL.
sys.setswitchinterval(0.001)
