"""The hosts that keep turning stair away, and so are asked no more."""

from collections import Counter
from collections.abc import Iterable

from stair.net.pacing import THROTTLED
from stair.net.urls import origin_of

REFUSING_HOST = "host keeps refusing"
REFUSALS = frozenset({"HTTP 401", "HTTP 402", "HTTP 403", "HTTP 451", "bot check", REFUSING_HOST})

# In a row. A host that has given a page, or that the user named, may only have a closed corner.
MAX_REFUSALS, MAX_IF_PATIENT = 2, 8


class Refusals:
    def __init__(self) -> None:
        self.given_up: set[str] = set()  # origins
        self.throttling: set[str] = set()  # those that asked for a longer wait than there was time
        self._in_a_row: Counter[str] = Counter()
        self._served: set[str] = set()

    def note(self, addresses: Iterable[str], reason: str = "") -> None:
        """How one download ended. A host that redirects to refusals, as DOIs do, counts too."""
        for origin in set(map(origin_of, addresses)):
            if not reason:
                self._served.add(origin)
                self._in_a_row[origin] = 0
            elif reason in REFUSALS:
                self._in_a_row[origin] += 1
            elif reason in (THROTTLED, "HTTP 429"):
                self.throttling.add(origin)

    def gave_up_on(self, url: str, patient: bool = False) -> bool:
        origin = origin_of(url)
        most = MAX_IF_PATIENT if patient or origin in self._served else MAX_REFUSALS
        if self._in_a_row[origin] < most:
            return False
        self.given_up.add(origin)
        return True
