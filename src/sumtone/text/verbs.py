"""As much about English verbs as rules can use without a tagger."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


MODALS = _set(
    """
    can can't cannot could could've couldn't may might might've must must've mustn't needn't ought shall
    shan't should should've shouldn't will won't would would've wouldn't
    """
)
AUXILIARIES = MODALS | _set(
    """
    am are aren't did didn't do does doesn't don't had hadn't has hasn't have haven't is isn't was wasn't were
    weren't
    """
)
# "I put it there" may be past or present.
TENSELESS = _set(
    """
    beat bet bid broadcast cast cost cut fit forecast hit hurt lay let put quit read reset set shut split
    spread upset
    """
)
# These tell of the speaker's mind, so after "and" they are seldom nouns, infinitives or commands.
OF_THE_MIND = _set(
    """
    apologise apologize appreciate believe doubt expect hate hope intend need prefer reckon recommend regret
    suspect think want wish wonder
    """
)
COMMON = OF_THE_MIND | _set(
    """
    accept acknowledge add admire advise agree aim anticipate appear apply approve argue ask aspire attach
    attempt attend avoid become begin belong bring build buy call carry catch check choose come confirm
    consider contend continue decide decline dislike do don't dream drink drive earn eat employ encourage end
    enjoy explain fear feel figure find finish follow get give go gotta grow guess have haven't hear help
    hesitate hold identify ignore imagine include invite keep know lack lead learn leave like listen live look
    lose love maintain make manage mean meet miss note notice obtain offer operate oppose owe own pay perform
    plan play possess prepare pretend produce promise propose provide pursue realise realize receive recognise
    recognize refuse regard reject rely remain remember request require reside retain run say see seek seem
    sell send serve share sit sleep speak spend start stay stop struggle study suggest support take talk teach
    tell tend thank travel trust try understand urge use visit volunteer wait wake walk wanna warn watch wear
    welcome work worry write
    """
)
NOT_VERBS = _set(
    """
    a ain't all an and are as at be been both but by cant didnt dont dunno each for from gonna gotta havent if
    in no not of on or so that the to wanna way with wont
    """
)
_ADVERBS = _set(
    """
    again almost already also always even ever first hereby however instead just kinda later much myself never
    nevertheless now often once quite rather seldom somehow sometimes somewhat soon sorta still then therefore
    thus too very
    """
)
_VERBS_IN_LY = _set("apply bully comply fly imply multiply rally reapply rely reply supply tally")
_PRESENTS_IN_ED = _set("bleed breed embed exceed feed heed need proceed seed shred speed succeed weed")
_PARTICIPLES = _set(
    """
    been begun bitten blown broken chosen done drawn driven drunk eaten fallen flown forgiven forgotten frozen
    given gone gotten grown hidden known ridden risen seen shown spoken stolen sung sworn taken thrown torn
    withdrawn woken worn written
    """
)
_PASTS = _set(
    """
    arose ate awoke became began bent bit bled blew bore bought bred broke brought built burnt came caught
    chose clung crept dealt did didn't drank dreamt drew drove dug fed fell felt fled flew flung forbade
    foresaw forgave forgot fought found froze gave got grew had hadn't heard held hid hung kept knelt knew
    laid leant leapt learnt led left lent lit lost made meant met misled mistook misunderstood overcame
    overheard overpaid oversaw overslept overspent overtook overwrote paid ran rang rebuilt redid repaid reran
    resent rewrote rode rose said sang sank sat saw sent shook shot shrank slept slid smelt snuck sold sought
    spat sped spelt spent spilt spoke sprang spun stole stood struck stuck swam swept swore swung taught
    thought threw told took tore understood undertook underwent undid upheld was wasn't went wept were weren't
    withdrew withheld woke won wore wound wrote
    """
)
_THIRD_PERSON = {"am": "is", "have": "has", "haven't": "hasn't", "don't": "doesn't"}


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in _VERBS_IN_LY)


def is_past(word: str) -> bool:
    """Whether this is a past tense or a past participle."""
    word = word.rpartition("-")[2]
    return word in _PASTS or word in _PARTICIPLES or (word.endswith("ed") and word not in _PRESENTS_IN_ED)


def has_verb(text: str) -> bool:
    """Whether a text has a word that is often a verb. A rare verb in the present tense is missed."""
    return any(
        word in AUXILIARIES or word in COMMON or word.removesuffix("s") in COMMON or is_past(word)
        for word in re.findall(r"\b[a-z][a-z'-]*", text)
    ) or bool(re.search(r"['’](?:d|ll|m|re|ve)\b", text))


def third_person(verb: str) -> str:
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:[sxz]|[cs]h|[^aeiou]o)$", verb) else "s")
