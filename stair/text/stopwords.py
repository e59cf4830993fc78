"""English words that say nothing of a subject. Other languages use tantivy's lists."""

_KINDS = (
    # determiners and quantities
    "a an the this that these those each every either neither some any no none all both few "
    "many much more most less least several such other others another own same enough",
    # pronouns
    "i me my mine myself we our ours ourselves you your yours yourself yourselves he him his "
    "himself she her hers herself it its itself they them their theirs themselves one ones "
    "someone somebody something anyone anybody anything everyone everybody everything nothing",
    # questions
    "what which who whom whose when where why how whatever whichever whoever whenever wherever",
    # auxiliaries, and what is left of contractions
    "am is are was were be been being have has had having do does did doing done can cannot "
    "could may might must shall should will would ought s t ll ve re don doesn didn isn aren "
    "wasn weren hasn haven hadn couldn shouldn wouldn",
    # prepositions
    "about above across after against along among amongst around as at before behind below "
    "beside besides between beyond by despite down during except for from in inside into of off "
    "on onto out over per since through throughout to toward towards under until up upon via "
    "with within without",
    # conjunctions
    "and or nor but if so than then because although though unless whereas whether while yet",
    # adverbs
    "again almost already also always else even ever here however indeed instead just "
    "moreover never nevertheless not now often once only otherwise perhaps quite rather really "
    "sometimes somewhat still there thereby therefore thus hence too very well etc",
    # verbs that carry any subject
    "become becomes became get gets got give gives given seem seems seemed used using",
)

ENGLISH = frozenset(" ".join(_KINDS).split())

# Question words are rare in pages, so a search would take them for the telling part of a question.
# These are the ones that tantivy's lists lack.
_ASKING = {
    "ar": "ما ماذا من متي أين كيف لماذا كم أي هل هو هي",
    "de": "wann warum wer wem wen wessen wieso weshalb wodurch wofür woher wohin womit wozu viele",
    "el": "τι ποιοσ ποια ποιο ποιοι ποιεσ ποιον ποιου πότε πού πώσ γιατί πόσο πόσα πόσοι πόσεσ",
    "es": "cuál cuáles quién quiénes cuándo dónde cómo cuánto cuánta cuántos cuántas",
    "fr": "quoi quand où comment pourquoi combien quel quelle quels quelles lequel laquelle",
    "hi": "क्या कौन किस किसने किसे किसका किसकी किसके किन कब कहाँ कहां कैसे क्यों कितना कितने कितनी",
    "it": "cosa quando perché quali quanto quanti quante",
    "pt": "quê quais onde porquê quanto quanta quantos quantas",
    "ro": "ce cine care când unde cum cât câte câți cui",
    "ru": "какое какие какого каком каких какую каким каков какова каково сколько почему откуда",
    "tr": "ne nedir neydi neler kim kimdir kimdi kimin hangi hangisi nasıl neden niçin nerede kaç",
    "vi": "gì nào ai đâu sao bao nhiêu",
}
ASKING = {language: frozenset(words.split()) for language, words in _ASKING.items()}
