"""Corruptions of what a sentence commits to: its polarity, causes, hedges, conditions and speaker."""

import re
from collections.abc import Iterator

from sumtone.training import corruption_words as words
from sumtone.training.corruption_source import Source, splice
from sumtone.training.corruption_swaps import stand_ins
from sumtone.training.corruption_words import CLAUSE, either

_UNASSERTED = re.compile(
    "(?i)" + either("if whether unless wonder\\w* ask\\w* how what why when where whatever anyone or until")
)
_NEEDS_NEGATIVE = re.compile(either("any\\w* yet either until till nor ever even at_all much but only just"))
_NEEDS_POSITIVE = re.compile(
    r" (?:\w+ly\b|"
    + either("also still already now since just some both all only about like pretty got so")
    + ")"
)
_HARD_TO_NEGATE = re.compile(
    rf"(?i:{either('some many several others there one')}|{words.LINKS})|{words.MODALS} $|{words.PAST_VERBS}"
)
_CONTRAST = re.compile(rf"^ that|{either('but however though although because since so')}")
_BEFORE_NO_LINK = re.compile(r"\b(?:just|only|partly|mostly|possibly|is|was|['’]s)$|, \w+$")
_STEMS = {"wo": "will", "ca": "can"}
_HEDGED = re.compile(
    "(?i)"
    + either("""may might could maybe perhaps possib\\w+ probabl\\w+ likely alleg\\w+ suspect\\w* reported\\w*
    apparent\\w* seem\\w* appear\\w* believ\\w+ think\\w* thought plan\\w* hop\\w+ intend\\w* want\\w* aim\\w*
    consider\\w* expect\\w* accus\\w+ charged potential\\w* propos\\w+ suppos\\w+ going_to""")
)
_ADVERBS = either("allegedly reportedly supposedly probably possibly potentially apparently perhaps")
_ADJECTIVES = either("alleged suspected possible potential apparent")
_BEFORE_NO_VERB = re.compile(
    rf"(?:{words.DETERMINERS}|{words.PAST_VERBS}|{words.MODALS}|{either('has have of with do to')}"
    r"|ly|ing|['’]s) $"
)
_CONDITIONAL = re.compile(
    "(?i)" + either("if unless provided providing long_as otherwise subject_to condition")
)
_CONDITION = r"(?:(?:but )?only )?(?:[Ii]f|[Uu]nless|[Pp]rovided(?= that| [a-z]+ (?:is|are))|[Aa]s long as)"
_CONSEQUENCE = re.compile(
    either("will must can may gets? going_to gonna is are") + r"|['’](?:ll|s|re)\b|won['’]t"
)
_NO_CONDITION = re.compile(
    either("""ask\\w* wonder\\w* know\\w* sure unsure see check\\w* tell decide care even as what idea matter
    curious out unclear say doubt\\w*""")
)
_CLAIMS = either("""claim claims claimed allege alleges alleged argue argues argued contend contends contended
    insist insists insisted believe believes believed think thinks suspects maintain maintains asserts
    asserted reckon reckons fear fears speculated predicts predicted""")
_SAYS = either("say says said stated states reported reports")
_CONTESTED = re.compile(
    "(?i)"
    + either("""den(?:y|ies|ied) disput\\w+ claim(?:s|ed|ing)(?!_to|_resp) alleg\\w+ accus\\w+
    unconfirmed insist\\w+ argue[sd] contend\\w+ believes?""")
)
_REPORTED = re.compile(
    r"(?:^|(?<=, but )|(?<=, and )|(?<=, though )|(?<=; however, ))(?P<speaker>(?:[\w.'’-]+ ){1,7}?)"
    rf"(?:(?P<claims>{_CLAIMS})|{_SAYS}) (?:that (?!is|was)|(?={CLAUSE}))"
)
_NO_SPEAKER = re.compile(
    rf"{words.FINITE}|(?i:{words.LINKS})|{words.NEGATIVE}|{either('I [Ww]e [Yy]ou It to')}"
    rf"|(?:{words.DETERMINERS}|['’]s|\bofficial|\w\ws \w+) $"
)
_SPEAKERS = (
    "police",
    "prosecutors",
    "witnesses",
    "critics",
    "supporters",
    "analysts",
    "residents",
    "doctors",
)


def flipped_negation(sentence: str, source: Source) -> Iterator[str]:
    negatives = len(re.findall(words.NEGATIVE, sentence, re.I))
    edits = _negations_removed(sentence) if negatives else _negations_added(sentence)
    for start, end, new in edits:
        if not _UNASSERTED.search(sentence, 0, start) and sentence.count('"', 0, start) % 2 == 0:
            yield splice(sentence, start, end, new)


def _negations_removed(sentence: str) -> Iterator[tuple[int, int, str]]:
    pattern = rf"\b(\w+)n['’]t\b|\b(can)not\b|({words.AUXILIARIES}|\bdo|['’](?:s|m|re)) not\b"
    for found in re.finditer(pattern, sentence):
        verb = found[1] or found[2] or found[3]
        rest = re.split(r"[,;]", sentence[found.end() :])[0]
        if _NEEDS_NEGATIVE.search(rest) or verb in ("may", "might", "ai") or not found.start():
            continue
        if verb not in ("do", "does", "did"):
            yield *found.span(), _STEMS.get(verb, verb)
        elif (main := re.match(r" (\w+)", rest)) and main[1] in words.PAST:
            forms = {"do": main[1], "does": words.third_person(main[1]), "did": words.PAST[main[1]]}
            yield found.start(), found.end() + main.end(), forms[verb]
    for pattern, new in (
        (r"\bno longer\b", "still"),
        (r"\bnever (?=\w+ed\b|been\b)", ""),
        (r"\bwithout(?= \w+ing\b)", "after"),
        (r"\bwithout(?= (?:an?|the|his|her|my|their) )", "with"),
        (r"\b[Nn]o(?= (?:[a-z]+[^su\W]s|evidence|money|information|damage)\b)", "some"),
        (r"\b(?:[Nn]obody|[Nn]o one)\b", "someone"),
        (r"\bunable\b", "able"),
    ):
        for found in re.finditer(pattern, sentence):
            if not _NEEDS_NEGATIVE.search(sentence, found.end()):
                yield *found.span(), new


def _negations_added(sentence: str) -> Iterator[tuple[int, int, str]]:
    casual = re.search(words.CONTRACTION, sentence)
    participle = rf"(?= (?:\w+ed|{either(' '.join(words.PARTICIPLE.values()))})\b)"
    auxiliary = (
        rf"{either('is are was were will can should')}|{either('has have had')}{participle}|\bI['’]m\b"
    )
    for found in re.finditer(auxiliary, sentence):
        if _NEEDS_POSITIVE.match(sentence, found.end()) or not re.match(r" [a-z]", sentence[found.end() :]):
            continue
        if _HARD_TO_NEGATE.search(sentence, 0, found.start()) or _CONTRAST.search(sentence, found.end()):
            continue
        verb = found[0]
        if casual and verb[0] != "I":
            yield *found.span(), {"will": "won't", "can": "can't"}.get(verb, verb + "n't")
        else:
            yield *found.span(), "cannot" if verb == "can" else verb + " not"
        return
    opening = re.match(
        r"(?:I|[A-Z]\w+(?: [A-Z]\w+)*) ([a-z]+)(?= (?:the|an?|to|my|his|her|their) )", sentence
    )
    if opening and opening[1] in words.BASE and " and " not in sentence:
        yield *opening.span(1), ("didn't " if casual else "did not ") + words.BASE[opening[1]]


def false_cause(sentence: str, source: Source) -> Iterator[str]:
    causal = re.search(either("because since so therefore consequently due_to result"), sentence)
    rules = [
        (rf",? because(?= {CLAUSE})|, (?:since|as)(?= {CLAUSE})", ", so"),
        (rf", so(?= {CLAUSE})(?! \w+ (?:can|could)\b)", " because"),
        (rf"; (?:therefore|consequently|accordingly|as a result),(?= {CLAUSE})", " because"),
        (r"(?<=, )(?:resulting in|leading to)(?= (?:the|an?) )", "as a result of"),
    ]
    if not causal:
        rules += [
            (rf", (?:and|but|while|although|though|whereas)(?= {CLAUSE})", " because"),
            (r"(?<=; )(?:however|nevertheless)(?=,)", "as a result"),
            (r"^(?:Although|Even though|Though)\b", "because"),
            (r"\b[Dd]espite(?= (?:the|an?|his|her|my|their|its) )", "because of"),
        ]
    for pattern, new in rules:
        for found in re.finditer(pattern, sentence):
            before = sentence[: found.start()]
            if re.match(r"[,; ]", new) and (len(before.split()) < 4 or _BEFORE_NO_LINK.search(before)):
                continue
            if before.count('"') % 2 == 0:
                yield splice(sentence, *found.span(), new)


def lost_hedge(sentence: str, source: Source) -> Iterator[str]:
    for start, end, new in _hedges(sentence):
        before = sentence[:start]
        # Under "thinks" or "if" the claim stays hedged.
        if re.search(rf"{_CLAIMS}|{words.NEGATIVE}", before) or _UNASSERTED.search(before):
            continue
        if re.search(
            either("may might probably theory suspect whether should now"), f"{before} {sentence[end:]}"
        ):
            continue
        if _HEDGED.search(source.evidence(sentence)):
            yield splice(sentence, start, end, new)


def _hedges(sentence: str) -> Iterator[tuple[int, int, str]]:
    for pattern, new in (
        (rf"(?<!most )(?<!more )(?i:{_ADVERBS}),? (?!\d|once|twice|less|more|about|around|half)", ""),
        (rf"(?:(?<=\b[Aa] )|(?<=\b[Aa]n )|(?<=\b[Tt]he )|(?<=\bof )){_ADJECTIVES} (?!to\b|that\b)", ""),
        (r"(?<=will )likely |(?<='ll )likely ", ""),
        (
            r"(?<=\w )(?:might|may)(?= (?!have|be\b|not|or\b|also|as\b|want|well|now|know|think|feel)[a-z])",
            "will",
        ),
        (r"\bcould(?= (?:face|lead|cost|cause|mean|affect|result|reach|lose|end|become|rise)\b)", "will"),
        (r"\b(?:appears|seems) to be\b|\bis (?:believed|thought|suspected) to be\b", "is"),
        (r"\b(?:appear|seem) to be\b|\bare (?:believed|thought|suspected) to be\b", "are"),
        (r"\b(?:appears|seems|is believed|is thought|is alleged) to have\b", "has"),
        (r"\b(?:is|are) (?:likely|expected) to\b", "will"),
        (r"\b(?:accused|suspected)(?= of \w+ing)", "guilty"),
    ):
        for found in re.finditer(pattern, sentence):
            if not re.search(r"\bI $", sentence[: found.start()]) or new != "are":
                yield *found.span(), new
    for found in re.finditer(r"(\w+) ((?:may|might) (?:be|have)\b(?! to\b))", sentence):
        plural = re.fullmatch(r"(?i:we|they|you|people)|[a-z]+[^sui]s", found[1])
        clause = sentence[: found.end(1)].rpartition(", ")[2]
        # In a long subject the word before the verb need not be the one that it agrees with.
        simple = not re.search(either("and but that which who of in on at for with from"), clause)
        if simple or found[1] in ("I", "he", "she", "it", "we", "they", "you"):
            forms = ("am", "have") if found[1] == "I" else ("are", "have") if plural else ("is", "has")
            yield *found.span(2), forms[found[2].endswith("have")]
    plans = r"(?<=\w )(?:(?:plan|intend|hope|aim|want)(s?)|(am|is|are) (?:planning|hoping)) to (\w+)"
    for found in re.finditer(plans, sentence):
        later = re.search(
            rf"(?i){either('next tomorrow soon will by and or but future then before once when until if')}",
            sentence[found.end() :],
        )
        before = sentence[: found.start()]
        if _BEFORE_NO_VERB.search(before):
            continue
        if (
            found[3] in words.PARTICIPLE
            and found[3] not in ("know", "be", "have", "keep", "hear")
            and not later
        ):
            has = "has" if found[1] or found[2] == "is" else "have"
            yield *found.span(), f"{has} {words.PARTICIPLE[found[3]]}"


def lost_condition(sentence: str, source: Source) -> Iterator[str]:
    opening = r"(?:^|(?<=, but )|(?<=, and )|(?<=; )|(?<=however, ))"
    for found in re.finditer(rf"{opening}{_CONDITION} [^,;]+, (?:then )?(?={CLAUSE})", sentence):
        if _CONSEQUENCE.search(sentence, found.end()) and _CONDITIONAL.search(source.evidence(sentence, 3)):
            yield splice(sentence, *found.span(), "")
    for found in re.finditer(rf",? {_CONDITION} [^,;]+?(?=[.!]$|;|, (?:and|but|so) )", sentence):
        clause = re.split(r";|, (?:and|but|so) ", sentence[: found.start()])[-1]
        if (
            len(clause.split()) < 4
            or _NO_CONDITION.search(clause)
            or re.search(rf"(?:{words.LINKS}|{words.MODALS})$", clause)
        ):
            continue
        if re.search(r"(?:if|as) (?:needed|necessary|possible|required|any\w*|you)\b", found[0]):
            continue
        if _CONSEQUENCE.search(clause) and _CONDITIONAL.search(source.evidence(sentence, 3)):
            yield splice(sentence, *found.span(), "")


def wrong_attribution(sentence: str, source: Source) -> Iterator[str]:
    yield from _speaker_lost(sentence, source)
    yield from _speaker_changed(sentence, source)


def _speaker_lost(sentence: str, source: Source) -> Iterator[str]:
    for found in _REPORTED.finditer(sentence):
        speaker, claim = found["speaker"], sentence[found.end() :]
        if _NO_SPEAKER.search(speaker) or re.search(
            rf"{words.MODALS}(?<!will)|{_ADVERBS}|{_CLAIMS}|{_SAYS}", claim
        ):
            continue
        # A denial that the sentence itself reports is about something else.
        contested = _CONTESTED.search(source.evidence(sentence, 1)) and not _CONTESTED.search(sentence)
        if not found["claims"] and not contested:
            continue
        # A second verb of the speaker's would be left without its subject.
        if re.search(r"\b(?:and|but) (?:that|\w+ed|\w+s)\b|, \w+ing\b|, and ", claim):
            continue
        named = any(end == len(speaker) - 1 for _, end, _ in source.names(speaker))
        own = re.match(r"(?:he|she)(?= )", claim)
        if own and (named or speaker.lower() == f"{own[0]} "):
            yield sentence[: found.end("speaker")] + claim[own.end() + 1 :]
        elif not re.match(r"(?:he|she|they|his|her|their)\b", claim):
            yield splice(sentence, *found.span(), "")
    cited = re.search(r"^According to [^,]+, (?=[a-zA-Z])(?!an? |who)|, according to [^,]+(?=\.$)", sentence)
    if cited and re.search(r"\b(?:denie[sd]|disput|alleg|unconfirmed)", source.evidence(sentence, 1)):
        yield splice(sentence, *cited.span(), "")


def _speaker_changed(sentence: str, source: Source) -> Iterator[str]:
    speaks = re.compile(rf" (?:{_CLAIMS}|{_SAYS}|{either('told warned noted denied denies')})")
    for start, end, name in source.names(sentence):
        quoted = speaks.match(sentence, end) or sentence[:start].lower().endswith("according to ")
        if quoted and source.sorts[name] in ("person", "country"):
            for other in stand_ins(name, sentence, source):
                yield splice(sentence, start, end, other)
    for found in re.finditer(
        rf"(?i)(?:^|(?<=, )|(?<=but )|(?<=and )){either(' '.join(_SPEAKERS))}", sentence
    ):
        if speaks.match(sentence, found.end()):
            taken = (sentence + source.evidence(sentence)).lower()
            for other in _SPEAKERS:
                if other in source.lowercase and other not in taken:
                    yield splice(sentence, *found.span(), other)
