"""A page's headline, and its title without the site's name."""

import re

from stair.extract.fields import MAX_FIELD, tidy
from stair.extract.html.layout import Box, Layout
from stair.extract.metadata.declared import Metadata
from stair.net.urls import host_of
from stair.text.headline import site_names, split_title, squashed, title_parts, without_site

PLAIN_H1 = 0.5  # the score of one that shares nothing with the title

# Each character of a script without spaces counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")


def find_headline(layout: Layout, about: Metadata) -> Box | None:
    """The heading that repeats most of the declared title, or else the first plain <h1>."""
    titles = about.titles
    declared = _words(" ".join(titles)) - _words(about.site_name())
    leading = _words(title_parts(titles[0])[0]) if titles else set()

    def score(box: Box) -> float:
        own = _words(layout.text_in(box))
        shared = len(own & declared)
        if box.tag == "h2" and (shared < len(own) or 3 * shared < len(declared)):
            return 0
        if 2 * shared <= len(own):
            return 0 if box.linked else PLAIN_H1
        # The site's name may be a heading too, but it is mostly a link, and seldom leads the title.
        factors = (box.tag == "h1", not box.is_links, own == leading, own <= leading)
        return shared * 2.0 ** sum(factors)

    headings = (b for b in layout.boxes if b.tag in ("h1", "h2") and 0 < b.size <= MAX_FIELD)
    scores = {box: score(box) for box in headings}
    return max(filter(scores.get, scores), key=scores.__getitem__, default=None)


def title_of(url: str, about: Metadata, heading: str) -> str:
    """The heading where the declared title bears it out, since it lacks the site's name."""
    titles, heading = about.titles, tidy(heading)
    if not titles:
        return heading
    site = site_names(host_of(url), about.site_name())
    if squashed(heading) not in site and any(_is_subject(heading, title) for title in titles):
        return heading
    return without_site(titles[0], site)


def is_repeat(heading: str, title: str) -> bool:
    """Whether a heading says little that the title does not."""
    own = _words(heading)
    return 2 * len(own & _words(title)) > len(own)


def _is_subject(heading: str, title: str) -> bool:
    """Whether a heading is the title up to a separator, or the greater part after one."""
    parts, key = split_title(title), squashed(heading)
    cuts = range(1, len(parts) + 1, 2)
    runs = [parts[:cut] for cut in cuts]
    if 2 * len(heading) >= len(title):
        runs += [parts[cut + 1 :] for cut in cuts]
    return bool(key) and any(squashed("".join(run)) == key for run in runs)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
