"""What the web page's links and forms call a stored page."""

from functools import lru_cache
from hashlib import sha256

from stair.text.addresses import public_address


@lru_cache(maxsize=1024)
def page_name(url: str) -> str:
    """Its address. A digest stands for any credentials, since two pages may differ only in them."""
    if url.startswith("file:") or (public := public_address(url)) == url:
        return url
    return f"{public} {sha256(url.encode()).hexdigest()[:6]}"
