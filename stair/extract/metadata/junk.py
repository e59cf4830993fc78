"""Pages that stand in the place of the one asked for: errors, walls and empty shells.

An article may well discuss a 404 or a captcha. So a page is junk only if it is short, and only
for words that it says itself: as its whole title, or opening a sentence, and not in quotes.
"""

import re
from itertools import islice
from typing import NamedTuple

from stair.extract.html.layout import Line
from stair.extract.html.parsed import ParsedPage
from stair.text.headline import title_parts

# Characters of prose. The less a page has to say, the less it takes to condemn it.
EMPTY, BARE, SHORT = 100, 400, 2_000
MIN_SHARE = 0.3  # of the prose, in the texts that give a wall away
MAX_SHELL_LINKS = 3
MAX_LINES = 100


class Wall(NamedTuple):
    """Patterns for a whole part of its title, and for the start of a sentence."""

    reason: str
    title: str
    sentence: str


WALLS = (
    Wall(
        "soft 404",
        title=r"(?:error|http|oops)?\W*+(?:404|410)?\W*+(?:error)?\W*+(?:404|(?:th(?:e|is) )?"
        r"(?:page|file|article|content|document|object)? ?(?:was |could |can)?(?:not |’t |'t )"
        r"(?:be )?found|nothing found|no such page|page (?:does not|doesn.t) exist"
        r"|seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada"
        r"|страница не найдена|页面不存在|ページが見つかりません(?:でした)?)",
        sentence=r"(?:the|this|that) (?:requested )?(?:page|url|article|file|content|resource)\b"
        r".{,60}(?:(?:not|n.t|cannot) (?:be )?(?:found|exist)|no longer (?:exists|available)"
        r"|(?:has|have) been (?:re)?moved)"
        r"|we (?:can.?t|cannot|could ?n.t|were unable to) (?:seem to )?find (?:th|what|any)"
        r"|(?:it )?looks like nothing was found|there is currently no text in this page"
        r"|(?:404\W+)?page not found\W*$",
    ),
    Wall(
        "bot check",
        title=r"just a moment|one more step|attention required|access denied"
        r"|(?:human|bot) verification|robot check|are you (?:a )?(?:robot|human)"
        r"|pardon our interruption|checking your browser|making sure you.re not a bot"
        r"|access to this page has been denied|request (?:blocked|rejected)|verif\w+ you are human",
        sentence=r"checking (?:your browser|if the site connection)|why have i been blocked"
        r"|(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|.re) (?:a |not a )?(?:human|robot)"
        r"|(?:complete|solve) the (?:security check|captcha)|enable javascript and cookies"
        r"|(?:our systems|we).{,10} detected unusual (?:traffic|activity)|press (?:&|and) hold"
        r"|you don.t have permission to access|(?:you have|your request has) been blocked"
        r"|(?:enter|type) the characters you see|.{,60} needs to review the security of your",
    ),
    Wall(
        "consent wall",
        title=r"before you continue.*|we (?:value|care about|respect) your privacy"
        r"|your privacy (?:choices|matters)|(?:cookie )?consent required"
        r"|bevor sie (?:fortfahren|zu .* weitergehen)|avant de continuer",
        sentence=r"(?:we|(?:this|our) (?:web)?site)\b.{,60}\b(?:uses?|store)\b(?: \S+ such as| our"
        r"| own| some| essential| necessary| third.party| and(?:/or)?| access)* "
        r"(?:cookies|information on (?:a|your) device)|we (?:value|care about) your privacy"
        r"|(?:by|if you) (?:click|choos|select|continu)\w* .{,60}\b(?:accept|agree|consent)"
        r"|(?:accept|reject|allow) (?:all\W*$|(?:all |our )?cookies)|manage (?:my |your )?"
        r"(?:cookie |privacy )?(?:preferences|settings|options)\W*$"
        r"|(?:wir verwenden|wir nutzen|nous utilisons des|usamos|utilizamos) cookies",
    ),
    Wall(
        "maintenance",
        title=r"(?:(?:this |the |our )?(?:web ?)?(?:site|page|service|server)(?: is)? |we.re )?"
        r"(?:currently |temporarily |briefly )?(?:(?:down|closed|offline|unavailable) for"
        r"|under(?:going)?|in) (?:scheduled |planned )?(?:maintenance|construction)"
        r"|(?:web ?)?site (?:maintenance|offline)|maintenance (?:mode|in progress)"
        r"|(?:we.ll |we will )?be (?:right back|back (?:soon|shortly))"
        r"|wartungsarbeiten|(?:site )?en maintenance|(?:sitio )?en mantenimiento"
        r"|технические работы|(?:网站|系统)维护中|メンテナンス中",
        sentence=r"(?:(?:(?:this|the|our) (?:web ?)?(?:site|page|service|server|shop|store|wiki"
        r"|forum)|\S+\.\w{2,6}) is|we(?: are|.re)|briefly) (?:\w+ly |now )?(?:(?:down|closed"
        r"|offline|unavailable)(?: for| due to| while| at the| right|\W*$|\.)"
        r"|under(?:going)? (?:\w+ )?"
        r"(?:maintenance|construction)|(?:performing|doing|carrying out) (?:\w+ ){,2}maintenance)"
        r"|(?:\w+ly )?down for (?:\w+ )?maintenance"
        r"|we(?:.ll| will| should| expect to) be back (?:online|up|soon|shortly)",
    ),
    Wall(
        "server error",
        title=r"(?:(?:http )?error |http )?(?:5[0-2]\d\W*+)?(?:internal server error|bad gateway"
        r"|server error(?: \(?5\d\d\)?| in .* application)?|gateway time.?out|database error"
        r"|(?:service |site )?temporarily unavailable|service unavailable|application error"
        r"|(?:oops\W+)?something went wrong|an error (?:has )?occurred|web server is down"
        r"|error establishing a database connection|too many requests)"
        r"|(?:http )?error 5[0-2]\d|5[0-2]\d error",
        sentence=r"the (?:web ?)?(?:server|site) (?:has )?(?:encountered an? (?:\w+ )?error"
        r"|is (?:temporarily |currently )?(?:unable to|too busy|overloaded))"
        r"|an? (?:unexpected |internal (?:server )?)?error (?:has )?occurred(?:\W*$|\.| while pro)"
        r"|something went wrong(?:\W*$|[.!]| on our)|there has been a critical error on"
        r"|error establishing a database connection|application error: a|no healthy upstream"
        r"|(?:5[0-2]\d\W+)?(?:internal server error|service (?:temporarily )?unavailable"
        r"|bad gateway)\W*$|(?:php )?fatal error: .* on line \d|this site is experiencing tech",
    ),
    Wall(
        "parked domain",
        title=r"(?:(?:this |the )?(?:domain(?: name)?|website)|\S+\.\w{2,12}) (?:is |may be |has )?"
        r"(?:for sale|parked|expired|suspended)|buy this domain|parked domain|account suspended"
        r"|welcome to nginx|apache2? \w+ default page|default web ?site page",
        sentence=r"(?:(?:this|the) (?:domain(?: name)?|web ?(?:site|page))(?: \S+\.\w+)?"
        r"|\S+\.\w{2,12}) (?:is|may be|might be|has|has been|was) (?:\w+ly |now )?"
        r"(?:(?:available )?for (?:sale|purchase)|parked|expired|registered (?:at|with|by))"
        r"|(?:buy|get|(?:in|en)quire about|make an offer on) this domain"
        r"|this (?:account|site|website) has been suspended",
    ),
    Wall(
        "login wall",
        title=r"(?:log|sign) ?in (?:required|to continue)",
        sentence=r"(?:you (?:must|need to) )?(?:log|sign) ?in to (?:continue|read|view|see)",
    ),
)
_APOLOGY = r"(?:(?:sorry|oops|unfortunately|please|we.re sorry|but)\W+){,3}"
_WALLS = [
    (one.reason, re.compile(rf"(?:{one.title})\W*"), re.compile(f"{_APOLOGY}(?:{one.sentence})"))
    for one in WALLS
]
_STOP = re.compile(r"[.!?] ")
_QUOTED = re.compile(r'"[^"\n]{,300}"|“[^“”\n]{,300}”')
_NEEDS_SCRIPT = re.compile(
    r"(enable|turn on|requires?|without) javascript|javascript (is|must be) "
    r"(required|disabled|enabled|not available)|^\W*loading\W*$",
    re.MULTILINE,
)
_EMPTY_MOUNT = (
    "//div[@id='root' or @id='app' or @id='__next' or @id='__nuxt'][not(node())]"
    " | //app-root[not(*)]"
)


def junk_reason(page: ParsedPage, link_count: int) -> str:
    """Why a page is not worth keeping, or ""."""
    lines, headline = page.content.lines, page.headline
    titles = (page.heading, *page.about.titles)
    parts = {part.lower() for title in titles for part in title_parts(title)}
    prose = sum(len(line.text) - line.linked for line in lines)
    if sum(len(line.text) for line in lines[:EMPTY]) < EMPTY:
        lines = page.layout.lines  # a wall may be marked as a dialog, and so left out
    elif prose > SHORT:
        lines = []
    # An error page may be filled out with other articles, under its heading and apology.
    opening = page.layout.lines[headline.end : headline.end + 2] if headline else []
    texts = _own_words([*opening, *lines])
    starts = [(text, at) for text in texts for at in (0, *(m.end() for m in _STOP.finditer(text)))]
    for reason, title, sentence in _WALLS:
        is_titled = any(map(title.fullmatch, parts))
        said = starts if is_titled or lines else []
        signs = [text for text, at in said if sentence.match(text, at)]
        if _is_wall(is_titled, signs, prose):
            return reason
    if prose <= 2 * EMPTY and _is_shell(page, "\n".join(_own_words(lines)), link_count):
        return "script-only shell"
    return "" if page.content.lines or page.heading or link_count else "no text"


def _own_words(lines: list[Line]) -> list[str]:
    """What the page says itself, one text for each line, in lower case."""
    spoken = islice((line for line in lines if not _is_quoted_or_link(line)), MAX_LINES)
    texts = (_QUOTED.sub("…", line.text[:SHORT].lower()) for line in spoken)
    return list(dict.fromkeys(texts))


def _is_quoted_or_link(line: Line) -> bool:
    around = islice(line.box.lineage(), 2)
    return line.is_link or any(box.tag in ("blockquote", "pre") for box in around)


def _is_wall(is_titled: bool, signs: list[str], prose: int) -> bool:
    """`signs` has a line once for each sentence in it that gives the wall away."""
    if is_titled:
        return bool(signs) or prose <= BARE
    is_much = sum(map(len, set(signs))) >= MIN_SHARE * prose
    return is_much and len(signs) >= (1 if prose <= BARE else 2)


def _is_shell(page: ParsedPage, text: str, link_count: int) -> bool:
    if not page.tree.all("script"):
        return False
    if page.tree.root.xpath(_EMPTY_MOUNT):
        return page.layout.boxes[0].linked < BARE
    is_blank = not (page.content.lines or link_count)
    return is_blank or (link_count <= MAX_SHELL_LINKS and bool(_NEEDS_SCRIPT.search(text)))
