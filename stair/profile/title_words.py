"""English words that fill the titles of pages on every visit."""

# These neither begin nor end the name of an interest.
BOILERPLATE = frozenset(
    " ".join(
        (
            # the furniture of sites
            "homepage page pages site sites website welcome official login logout signin inbox "
            "password untitled loading results download downloads faq faqs blog blogs "
            "forum forums wiki docs documentation archive archives index menu category newsletter "
            "com org net www html htm php pdf http https inc ltd llc encyclopedia dictionary amp",
            # the commonest sites
            "google gmail youtube wikipedia reddit github facebook twitter instagram linkedin ebay "
            "pinterest tiktok netflix yahoo bing duckduckgo imdb quora stackoverflow",
            # kinds of article
            "guide guides tutorial tutorials tips tricks review reviews introduction intro "
            "overview basics beginner beginners explained examples example ideas ways things "
            "steps reasons list lists part chapter episode edition faq checklist cheat sheet vs "
            "versus comparison definition meaning facts info article articles latest updated "
            "alternative alternatives recommendations ratings tested pros cons",
            # praise and selling
            "best top good better easy simple quick ultimate complete essential perfect amazing "
            "awesome cheap buy sale deals price prices near today",
            # verbs of headlines and instructions
            "make makes made use uses need needs know want says said say learn find fix choose "
            "choosing understand understanding getting started takes take look looks like go "
            "goes going come comes keep try improve create add see let lets visit",
        )
    ).split()
)

# These may be part of a name, as in "time travel", but are too vague to be one.
VAGUE = frozenset(
    " ".join(
        (
            "home news new old free online web video videos photo photos picture pictures image "
            "images search shop store product products service services account support help "
            "contact information resources reference community company group center centre",
            "time times day days week weeks month months year years daily weekly night morning "
            "hour hours minutes first second last next two three four five ten early late future "
            "january february march april may june july august september october november "
            "december monday tuesday wednesday thursday friday saturday sunday",
            "people man men woman women life live world way thing work works working place places "
            "name names number type types kind case point state states country city local national "
            "international global public general real big small great little long high low full "
            "back right wrong open common different difference important modern advanced basic",
            "question questions answer answers problem problems issue issues error errors change "
            "changes update updates release version report study story stories project projects "
            "system systems tool tools file files value method methods plan post posts thread "
            "pull request requests commit commits "
            "discussion notes course class lesson data app apps application feature features",
            "business development design management experience cost costs quality control process "
            "practice practices benefits effects strategy solution solutions options model models "
            "analysis research source level size form field area line light game book books "
            "market industry growth success trends platform software technology program team",
            "build building making learning start starting set setup run running read reading "
            "watch play show shows call end check test care love history map maps weather power "
            "black white red blue green stuff later personal interesting uk us usa series",
        )
    ).split()
)
