"""English words that are no stop words, yet tell no page's subject from another's.

A hundred results are too few to learn this from: five that say "official site" look as close as
five that say "cocktail".
"""

from string import ascii_lowercase

from stair.text.analyser import analyser


def _terms(*kinds: str) -> frozenset[str]:
    return frozenset(analyser().terms(" ".join(kinds)))


# Sites that have a page on everything.
SITES = _terms(
    "wikipedia wiki wikia wiktionary britannica encarta ebay facebook twitter youtube yahoo aol "
    "msn myspace flickr reddit instagram pinterest linkedin quora blogspot wordpress",
)

FILLER = SITES | _terms(
    " ".join(ascii_lowercase),
    # parts of addresses, firms' names and books
    "www com org edu gov co uk htm shtml asp aspx jsp cfm default en inc ltd llc vs "
    "chapter section appendix overview introduction contents disambiguation copyright",
    # the words of any description
    "include provide offer contain known called refer describe make made take taken took "
    "built caught written seen like use found based located available following example various "
    "different usually totally probably currently way thing say said see try look come go "
    "want need know",
)

# These fill search engines' snippets. In a whole page, such as a manual's, they may be the subject.
SNIPPET_FILLER = FILLER | _terms(
    "http https net html php cgi pdf index amazon",
    # what any site says of itself
    "home homepage page site website web online official welcome free information info news "
    "latest new best top great good article link related review photo picture pics video answers "
    "encyclopedia encyclopaedia redirects contact faq login posted comments title main details "
    "feature name generally",
    # what it asks of its reader
    "find search click view read learn visit browse check please share start discover enjoy",
    # dates and counts
    "jan feb mar apr jun jul aug sep sept oct nov dec mon tue wed thu fri today year day time "
    "first second two three four five",
)

# These help to tell pages apart, but add nothing to a title.
VAGUE = _terms(
    "name member kind type genus species family order class group variety "
    "form part term single common largest large small widespread important major existing optional "
    "similar certain specific particular additional long cm mm km kg",
)

# Words that stand between "is a" and the noun, in German, French and Spanish.
_BEFORE_NOUN = (
    "art gattung familie teil begriff bezeichnung espèce genre famille partie type terme nom petit "
    "petite grand grande especie género familia parte tipo término nombre pequeño pequeña gran"
)
BEFORE_NOUN = frozenset(_BEFORE_NOUN.split())

# Nouns that fit too many things to head a chapter alone.
BROAD = _terms(
    "area region place location site body object item unit system process period line set sound "
    "sensation structure device machine tool substance material product work activity event state "
    "condition result source number collection series concept study subject field center centre "
    "effect increase change person people solid component part example standard design style "
    "phenomenon east west north south",
)
