"""The part of MathML that a document's formulas may use: what only lays symbols out."""

MATH_TAGS = frozenset({
    "menclose", "merror", "mfenced", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded",
    "mphantom", "mprescripts", "mroot", "mrow", "ms", "mspace", "msqrt", "mstyle", "msub",
    "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover", "none",
})  # fmt: skip
MATH_ATTRIBUTES = frozenset({
    "accent", "accentunder", "close", "columnalign", "displaystyle", "fence", "form", "largeop",
    "linethickness", "mathvariant", "movablelimits", "notation", "open", "scriptlevel",
    "separators", "stretchy", "width",
})  # fmt: skip
