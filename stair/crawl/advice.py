"""What kept a crawl from its pages, and what the user can do about it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from stair.crawl.downloads import PAGE_LIMIT
from stair.crawl.fetch import SCRIPT_SHELL
from stair.crawl.result import Stopped
from stair.crawl.scope import OFF_SITE, SKIPPED_SITE
from stair.crawl.state import NOINDEX, CrawlState
from stair.errors import DroppedError, StairError
from stair.model import SourceStatus
from stair.net.addresses import OFFLINE, PRIVATE
from stair.net.pacing import OUT_OF_TIME, THROTTLED
from stair.net.robots import FORBIDDEN, UNAVAILABLE
from stair.text.addresses import public_address
from stair.text.wording import counted

MAX_NAMED = 5  # seeds or sites in each kind of notice

CURES = {
    OFFLINE: "STAIR_OFFLINE lets nothing leave this machine: unset it, or give a --seed on it.",
    PRIVATE: "A private address is reached only if you name it with --seed or --site.",
    OFF_SITE: "Give a --seed on that site, or name this one with --site too.",
    SKIPPED_SITE: "Give a --seed on another site.",
    FORBIDDEN: "The site asks crawlers to keep out. Give another --seed.",
    UNAVAILABLE: "A site is not crawled until its rules can be read. Try again later.",
    NOINDEX: "The site asks not to be indexed. Give another --seed.",
    THROTTLED: "The site asks crawlers to wait. Try again later, or allow more --time.",
    OUT_OF_TIME: "Allow more --time.",
    PAGE_LIMIT: "Each redirect counts as a request: allow more --pages.",
    SCRIPT_SHELL: "Its text is drawn by scripts: add --browser.",
    "connection refused": "Check the address, and that its server is running.",
    "no such host": "Check the address and your network connection.",
    "HTTP 401": "It needs a log-in. Save its pages, and give them to `stair add`.",
    "HTTP 403": "The site turns stair away. Give another --seed, or save pages for `stair add`.",
    "TLS failed": "If the site has no https, put http:// before its address.",
    "proxy failed": "Check HTTP_PROXY and HTTPS_PROXY.",
    "bad certificate": "If you trust its issuer, name that certificate in REQUESTS_CA_BUNDLE.",
}
ANY_CURE = "Check the address, or give another --seed."


def describe(url: str, error: DroppedError) -> str:
    return f"{public_address(url)}: {error.reason if error.detail in url else error}"


def notices(state: CrawlState, stopped: Stopped, has_browser: bool) -> Iterator[str]:
    failed = [url for url in state.failed_seeds if url in state.user_seeds]
    for url in failed[:MAX_NAMED]:
        yield f"Skipped {describe(url, state.failed_seeds[url])}."
    if refusing := sorted(state.refusals.given_up):
        yield (
            f"Stopped asking {_listed(refusing)}, which kept refusing stair. If your browser can"
            " open the pages, save them there and give them to `stair add`."
        )
    if busy := state.refusals.throttling:
        yield f"{_listed(sorted(busy))} asked stair to slow down. Crawl again later for more."
    if (shells := state.dropped[SCRIPT_SHELL]) and not has_browser:
        yield f"{counted(shells, 'page')} had no text without scripts. Add --browser to read them."
    if stopped == "stopped":
        kept = counted(len(state.pages), "page")
        yield f"Stopped with {kept} kept. Run the same crawl to resume it."
        return
    for site in state.strategy.fruitless_sites()[:MAX_NAMED]:
        yield f"{site} gave no page on the topic. If it has one, give that as a --seed."
    if stopped == "page limit" and (left := len(state.seeds_to_take)):
        yield f"{left} of your seeds were not reached. Allow more --pages."
    if stopped == "frontier cold" and state.strategy.options.stops_early:
        yield "New pages had stopped adding to the topic. To go further, give a number of --pages."


def _listed(sites: Sequence[str]) -> str:
    more = f" and {len(sites) - MAX_NAMED} more" if sites[MAX_NAMED:] else ""
    return ", ".join(sites[:MAX_NAMED]) + more


def no_pages(failed_seeds: Mapping[str, DroppedError], skipped: Mapping[str, int]) -> StairError:
    if failed_seeds:
        reasons = Counter(error.reason for error in failed_seeds.values())
        reason = reasons.most_common(1)[0][0]
        url = next(url for url, error in failed_seeds.items() if error.reason == reason)
        others = f" (and {len(failed_seeds) - 1} more failed)" if len(failed_seeds) > 1 else ""
        cause = describe(url, failed_seeds[url]) + others
    elif skipped:
        cause = reason = max(sorted(skipped), key=skipped.__getitem__)
    else:
        cause = reason = OUT_OF_TIME
    return StairError(f"The crawl got no page. {cause}. {CURES.get(reason, ANY_CURE)}")


def no_seeds(sources: Sequence[SourceStatus]) -> StairError:
    """Sources that failed alike are named together."""
    names: dict[str, list[str]] = {}
    for source in sources:
        names.setdefault(source.detail or f"{source.status}.", []).append(source.name)
    said = " ".join(f"{', '.join(group)}: {detail}" for detail, group in names.items())
    return StairError(f"There is no page to start from; you can give one with --seed.\n{said}")
