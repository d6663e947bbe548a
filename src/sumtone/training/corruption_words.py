"""The word lists and the little grammar that corruptions need, in place of a parser."""

import re


def either(words: str) -> str:
    """A pattern for any of the space-separated words, in which `_` stands for a space."""
    return r"\b(?:" + "|".join(words.split()).replace("_", " ") + r")\b"


def _listed(words: str) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for word in words.split())


WEEKDAYS = _listed("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
MONTHS = _listed("January February March April May June July August September October November December")
NUMBER_WORDS = _listed("zero one two three four five six seven eight nine ten eleven twelve")
COUNTRIES = _listed("""Afghanistan Algeria Argentina Australia Austria Bangladesh Belgium Brazil Britain
    Canada Chile China Colombia Cuba Denmark Egypt Ethiopia Finland France Germany Ghana Greece Haiti Hungary
    India Indonesia Iran Iraq Ireland Israel Italy Japan Kenya Lebanon Libya Malaysia Mali Mexico Myanmar
    Nepal New_Zealand Nigeria North_Korea Norway Pakistan Peru Poland Portugal Qatar Russia Saudi_Arabia
    Serbia Somalia South_Africa South_Korea Spain Sudan Sweden Switzerland Syria Taiwan Thailand Turkey
    Uganda Ukraine Venezuela Vietnam Yemen Zimbabwe""")
STATES = _listed("""Alabama Alaska Arizona Arkansas California Colorado Connecticut Delaware Florida Georgia
    Hawaii Idaho Illinois Indiana Iowa Kansas Kentucky Louisiana Maine Maryland Massachusetts Michigan
    Minnesota Mississippi Missouri Montana Nebraska Nevada New_Hampshire New_Jersey New_Mexico New_York
    North_Carolina North_Dakota Ohio Oklahoma Oregon Pennsylvania South_Carolina South_Dakota Tennessee Texas
    Utah Vermont Virginia Wisconsin Wyoming""")
REGIONS = _listed("Africa America Asia Europe England Scotland Wales Washington Earth God Congress Christmas")
NATIONALITIES = _listed("""Afghan American Australian Brazilian British Canadian Chinese Cuban Dutch Egyptian
    French German Greek Indian Iranian Iraqi Irish Israeli Italian Japanese Libyan Mexican Nigerian Pakistani
    Palestinian Polish Portuguese Russian Spanish Swedish Swiss Syrian Turkish Ukrainian""")
TITLES = either("""Mr Mrs Ms Dr Sen Rep Gov Gen Lt Col Sgt Capt Rev President Minister Secretary Senator
    Governor Judge Justice Mayor Chief Sheriff Officer Professor Attorney Director King Queen Prince Pope""")
INSTITUTIONS = either("""University College School Department Ministry Court Council Committee Commission
    Agency Association Party Army Navy Force Police Bank Company Group Church Hospital Center Centre Institute
    Office Service Services House Senate Union League Cup Open Club News Times Post Press Airlines Airways
    Street Road Avenue Park County City State States Island Islands River Lake Sea Bay Valley Hall Room United
    North South East West New Empire Republic Kingdom War Act Day Team Subject Date From To Cc Re Sent Note
    Edit Update Action Present Apologies Attendees Decision Agenda Minutes All Ltd Inc Related""")
# Each group holds names for one party, so two of a group are never exchanged.
_PARTIES = """girlfriend boyfriend wife husband partner fiance fiancee ex gf bf; mother mom mum; father dad;
    sister; brother; son; daughter; aunt; uncle; cousin; grandmother grandma; grandfather grandpa; friend
    roommate coworker colleague buddy; boss manager supervisor employer company; landlord owner; tenant;
    neighbor neighbour; doctor physician; vet veterinarian; patient; teacher professor instructor; student;
    customer client buyer; supplier seller vendor; contractor; judge court; jury; lawyer attorney; suspect
    gunman driver; victim; officer police; government; bank"""
PARTIES = tuple(_listed(group) for group in _PARTIES.split(";"))
STOPWORDS = frozenset(
    _listed("""a about after again all also an and any are as at be because been before being both but by can
    could dear did do does during each for from had has have he hello her here hers hey hi him his how however
    i if in into is it its just last many me more most my no not now of off oh ok on once one only or other
    our out over please said says she should since so some still such than thanks that the their them then
    there these they this those though to too under until up us very was we well were what when where which
    while who why with would yeah yes yet you your although meanwhile according following despite anyone
    everyone someone nobody others officials police authorities investigators prosecutors""")
)

_IRREGULAR = """be:was:been become:became:become begin:began:begun break:broke:broken bring:brought:brought
    build:built:built buy:bought:bought choose:chose:chosen come:came:come do:did:done drive:drove:driven
    eat:ate:eaten fall:fell:fallen feel:felt:felt find:found:found fly:flew:flown get:got:gotten
    give:gave:given go:went:gone grow:grew:grown have:had:had hear:heard:heard hold:held:held keep:kept:kept
    know:knew:known lead:led:led leave:left:left lose:lost:lost make:made:made meet:met:met pay:paid:paid
    rise:rose:risen run:ran:run say:said:said see:saw:seen sell:sold:sold send:sent:sent shoot:shot:shot
    speak:spoke:spoken spend:spent:spent steal:stole:stolen take:took:taken tell:told:told win:won:won
    think:thought:thought understand:understood:understood write:wrote:written stop:stopped:stopped
    drop:dropped:dropped admit:admitted:admitted occur:occurred:occurred"""
_REGULAR = """accept acquire add adopt affect agree allow announce appeal appear apply approve arrest arrive
    ask attack attend believe call cancel cause change close complete confirm consider contain continue create
    decide decline deliver deny develop die discover end enjoy enter establish expand expect explain fail file
    finish fix happen help hire identify improve include increase install intend introduce invite involve join
    kill launch like live look marry mention move murder need obtain offer open order possess produce provide
    publish purchase raise reach receive recommend reduce refuse reject release remain remove replace reply
    report request require resign respond retain retire return reveal seem serve show sign start stay submit
    succeed suffer support survive travel try turn use visit want work"""


def _regular_past(verb: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


_FORMS = [row.split(":") for row in _IRREGULAR.split()]
PAST = {row[0]: row[1] for row in _FORMS[1:]} | {verb: _regular_past(verb) for verb in _REGULAR.split()}
PARTICIPLE = PAST | {row[0]: row[2] for row in _FORMS}
BASE = {past: verb for verb, past in PAST.items()}


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:[sxzo]|[cs]h)$", verb) else "s")


MODALS = either("will would can could should must may might")
AUXILIARIES = rf"(?:{either('am is are was were has have had does did cannot')}|{MODALS})"
PAST_VERBS = rf"(?:\b[a-z]{{2,}}[a-df-z]ed\b|{either(' '.join(BASE))})"
PRESENT_VERBS = either("""says wants thinks believes seems appears remains includes requires gets makes takes
    keeps goes comes gives knows tells asks intends continues provides contains allows feels loves likes""")
FINITE = rf"(?:{AUXILIARIES}|{PAST_VERBS}|{PRESENT_VERBS}|\b\w+n['’]t\b)"
DETERMINERS = either("the a an my his her our their its this these some many most several")
LINKS = either("""that which who whom whose when where while because since although though if unless whether
    after before until what how why as so but and or to""")
CLAUSE = (
    rf"(?:{either('I he she we they')}|(?:it|there)(?:['’]s| {FINITE})"
    rf"|(?:{DETERMINERS}(?: (?!{LINKS})[\w-]+){{1,3}}?|[A-Z][\w-]+(?: [A-Z][\w-]+)?)"
    rf" (?:{AUXILIARIES}|{PRESENT_VERBS}))"
)
NEGATIVE = rf"(?:{either('not no never without cannot none nobody nothing neither nor hardly')}|n['’]t\b)"
CONTRACTION = r"(?:n['’]t|['’](?:m|re|ve|ll|d)|\b(?i:it|he|she|that|there)['’]s)\b"
