"""The subject of a topic, without the words in which it was asked for."""

import re

_WORK = (
    r"project|essay|homework|class|course|exam|test|thesis|paper|report|presentation|talk|lesson"
    r"|assignment|article|blog|book|studies|research|work|job|trip|club"
)
_PEOPLE = (
    r"beginners?|dummies|kids?|child(?:ren)?|students?|newbies|son|daughter|\w+[ -]year[ -]old"
)
_ASKING = (
    r"(?:hi|hello|hey|please|(?:can|could|would) you|help me|(?:tell|teach|show|give|find|get) me"
    r"|i(?: am|['’]m)? (?:really )?(?:want|need|would like|have|looking|interested|curious"
    r"|writing|doing|trying|studying|researching|learning)|i['’]d like|explain|describe)"
)
# What is asked for: "some good information about", "to learn more on", "a short introduction to".
_MATTER = (
    r"(?:[\w'’-]+ ){0,5}?(?:(?:info|information|facts|everything|something|anything|all|more|stuff"
    rf"|learn|know|read|articles|material|reading|notes|{_WORK}) (?:about|on|regarding)"
    r"|(?:introduction|intro|guide) to|(?:overview|summary|basics) of)"
)
_BEFORE = re.compile(
    rf"^(?:{_ASKING}[,!]? )+(?:{_MATTER} |(?:to )?(?:learn|understand|know|about|for|in) )?"
    r"|^(?:all|everything|facts|info|information|learn|learning) (?:about|on) "
    r"|^(?:an? )?(?:(?:short|brief|quick|simple|beginner['’]?s) )?"
    r"(?:(?:introduction|intro|guide) to|overview of|basics of) "
    r"|^(?:tout sur|alles über|todo sobre|informations? sur|informationen (?:über|zu)"
    r"|información sobre) ",
    re.IGNORECASE,
)
_AFTER = re.compile(
    rf"[ ,(–-]{{1,4}}(?:for (?:(?:my|our|an?) (?:[\w'’-]+ ){{0,3}}(?:{_WORK}|{_PEOPLE})s?"
    r"|school|homework|beginners|dummies|newbies|kids)"
    r"|(?:pour|für|para) (?:mon|ma|mes|meine?n?|mis?) .+"
    r"|please|thanks|thank you|explained(?: simply)?|to me|in (?:simple|plain) \w+)[).!?]*$",
    re.IGNORECASE,
)
# "What is a black hole?" asks for the subject. "What is the largest moon?" asks for a fact.
_WHAT_IS = re.compile(
    r"^(?:what|who)(?: is| are| was| were|['’]s) (?:an? |the (?=(?-i:[A-Z])))?(?!the )"
    r"((?:(?!(?:made|from|for|of|in|to|by|called)\b)[\w+#.'’-]+ ?){1,3})\??$",
    re.IGNORECASE,
)
_TASK = re.compile(
    r"\w (?:an?|the|my|all|to|by|with|from|in|into|as|on|without) (?![A-Z][a-z]+$)\S"
)


def subject_of(topic: str) -> str:
    """Both "volcanoes for my school project" and "tell me about volcanoes" give "volcanoes"."""
    subject = " ".join(topic.split())
    while (shorter := _AFTER.sub("", _BEFORE.sub("", subject))) not in (subject, ""):
        subject = shorter
    return _WHAT_IS.sub(r"\1", subject)


def is_task(subject: str) -> bool:
    """Whether it reads as something to be done: "sort a list by key", but not "Life in Rome"."""
    return bool(_TASK.search(subject))
