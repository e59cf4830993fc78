"""The whole address of what a page refers to."""

import re
from urllib.parse import quote, unquote

from ada_url import join_url

from stair.net.urls import normalise

_NOT_RELATIVE = re.compile(r"[/\\]|[^/]*:")
_IN_FRAGMENT = "%/?:@!$&'()*+,;="


class Resolver:
    """It remembers, since a page names most addresses several times."""

    def __init__(self, url: str, base: str | None = None) -> None:
        self._url = url
        self._base = (base and normalise(base, url)) or url
        self._known: dict[str, str] = {}

    def web(self, reference: str) -> str:
        """Without its fragment, and "" unless it is on the web."""
        address = self.whole(reference)
        return "" if address.startswith("file:") else address

    def whole(self, reference: str) -> str:
        """Likewise, but a local file's relative references lead to other files."""
        if "#" in reference and "#/" not in reference and "#!/" not in reference:
            reference = reference.partition("#")[0]
        if (address := self._known.get(reference)) is None:
            address = normalise(reference, self._base) or self._file(reference.strip())
            self._known[reference] = address
        return address

    def link(self, href: str) -> str:
        """With its fragment."""
        path, _, fragment = href.strip().partition("#")
        address = self.whole(path) if path else self._url
        if not (address and fragment):
            return address
        return f"{address.partition('#')[0]}#{quote(fragment, safe=_IN_FRAGMENT)}"

    def _file(self, reference: str) -> str:
        if not self._base.startswith("file:") or _NOT_RELATIVE.match(reference):
            return ""
        try:
            address = re.split(r"[?#]", join_url(self._base, reference))[0]
        except ValueError:
            return ""
        # Spelt as the file's own address is when it is added.
        is_here = address.startswith("file:///")
        return quote(unquote(address), safe="/").replace("%3A", ":", 1) if is_here else ""
