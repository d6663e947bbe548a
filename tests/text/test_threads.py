import json
import random
from email.message import EmailMessage
from itertools import pairwise

import pytest
from samples import message

from sumtone.text.formats.mail import read_mail
from sumtone.text.threads import Message, messages
from sumtone.text.timestamps import time_order

FOOTER = (
    "This e-mail and any attachments are confidential and intended only for\n"
    "the named recipient. If you have received it in error, notify the sender.\n"
    "Example Freight accepts no liability for viruses."
)


def read(text):
    return [
        (each.speaker, " ".join(" ".join(text[start:end] for start, end in each.lines).split()))
        for each in messages(text)
    ]


def subjects(text):
    return [each.subject and text[slice(*each.subject)] for each in messages(text)]


@pytest.mark.parametrize(
    "text",
    [
        "From: Dana Okoye\nSubject: RE: Deal\n\nDo not sign.\n\nDana\n\n> From: Lars Brandt\n>\n"
        "> I will sign.",
        "From: Lars Brandt\nSubject: Deal\n\nHi Dana,\nI will sign.\nLars\n\n"
        "From: Dana Okoye (Legal)\nDo not sign.",
        "Do not sign.\n\nBest,\nDana Okoye\n\n-----Original Message-----\n"
        "From: Brandt, Lars [mailto:l@x.org]\n"
        "Sent: Tuesday, April 7, 2026 9:15 AM\nTo: Okoye, Dana;\n  Tanaka, Mei\nSubject: Deal\n\n"
        "I will sign.",
        "Do not sign.\nThanks,\nDana Okoye\n________\nFrom: Lars Brandt\nSent: 7 April\n\nI will sign.",
        "From: dana.okoye@x.org\n\nDo not sign.\n\nOn Tue, Apr 7, 2026 at 9:15 AM Lars Brandt <\n"
        "l@x.org> wrote:\n\n"
        "> I will sign.\n> -- \n> Example Freight\n\n" + FOOTER,
        "From: Dana Okoye\n\nOn 7 Apr 2026, at 09:15, Lars Brandt wrote:\n> I will sign.\n\nDo not sign.",
        "From: Dana Okoye\nDo not sign.\nOn 7 April, Lars Brandt wrote:\n> I will sign.",
        "From: Dana Okoye\nDo not sign.\nSent from my phone\n> Lars Brandt wrote:\n> I will sign.",
        "From: Dana Okoye\nDo not sign.\n\nBegin forwarded message:\n\n> From: Lars Brandt\n>\n"
        "> I will sign.",
        "From: Dana Okoye\nDate: 2 Jan\n\nDo not sign.\n\nFrom: Lars Brandt\nDate: 30 Dec\n\nI will sign.",
        "From: Dana Okoye\nSubject: RE: Deal\nDo not sign.\nFrom: Lars Brandt\nSubject: Deal\nI will sign.",
        "**From:** Lars Brandt\n**Subject:** Deal\nI will sign.\n\n**From:** Dana Okoye\n\nDo not sign.",
        "Lars Brandt: I will sign.\nDana Okoye: Do not sign.",
        "08:54 Lars Brandt (sales): I will sign.\n08:55 Dana Okoye (legal): Do not sign.",
        "[10:02] Lars Brandt\nI will sign.\n\n[10:03] Dana Okoye\nDo not\nsign.",
        "Lars Brandt  10:02 AM\nI will sign.\nDana Okoye  1:03 PM\nDo not sign.",
        "[07/04/2026, 10:02:11] Lars Brandt: I will sign.\n[07/04/2026, 10:03:00] Dana Okoye: Do not sign.",
        "4/7/26, 10:02 - Lars Brandt: I will sign.\n4/7/26, 10:03 - Dana Okoye: Do not sign.",
        "Speaker 1 (Lars Brandt): I will sign.\n**DANA OKOYE:** Do not sign.",
        "Dana Okoye, 9 April 2026: Do not sign.\n\nLars Brandt, 7 April 2026: I will sign.",
        "WEBVTT\n\n1\n00:01.0 --> 00:02.0\n<v Lars Brandt>I will sign.</v>\n\n2\n00:02.0 --> 00:03.0\n"
        "<v Dana Okoye>Do not sign.</v>",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_layout_gives_the_same_exchange(text, newline):
    assert read(text.replace("\n", newline)) == [
        ("Lars Brandt", "I will sign."),
        ("Dana Okoye", "Do not sign."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "One line.\n\n  An indented one.\n",
        "Date: 3 May\nBudget: We have $4,000.\nVenue: Our office\nBudget: We want more.",
        "Colour: red\nSize: large\nColour: blue\nSize: small",
        "Mara: publish the adverts\nJun: renew the lease\nMara: book the room",
        "10:00 Welcome\n10:15 Break\nAre you coming?\n11:00 Budget\n12:00 Break",
        "Your flight:\nFrom: London\nTo: Paris\nDate: 3 May\n\nHave a good trip.",
        "From: London\nTo: Paris\nSeat: 14A",
        "It went like this.\nMe: Can I help you?\nCustomer: I doubt it.\nMe: Thanks.",
        "In 1920 he left.\nOn 3 May 1921, Keynes wrote:\nI am tired.",
        "Keep these:\n> 5 years old\n>= 3 copies",
        "We won.\nThis message is confidential until Friday.",
        FOOTER,
    ],
)
def test_other_text_is_one_message_with_every_line(text):
    (found,) = messages(text)
    assert (found.speaker, found.subject) == ("", None)
    assert [text[start:end] for start, end in found.lines] == text.split("\n")


def test_offsets_skip_quote_marks_and_blank_lines_are_empty():
    text = "From: Al\r\nSubject: Fw: Tea\r\n\r\nOne.\r\n \r\nTwo.\r\n> Old."
    assert messages(text) == [
        Message("", ((47, 51),)),
        Message("Al", ((30, 34), (36, 36), (39, 43)), (23, 26)),
    ]


def test_a_subject_is_given_once():
    text = "\n".join(f"From: A\nSubject: {subject}\nHm." for subject in ("Tea", "RE: tea", "RE: FW: Cake"))
    assert subjects(text) == ["Tea", None, "Cake"]


def test_nested_quotes_come_deepest_first():
    text = "From: Al\nThree.\n> Bo wrote:\n> Two.\n> > Cy wrote:\n> > One.\n> More of two."
    assert read(text) == [("Cy", "One."), ("Bo", "Two. More of two."), ("Al", "Three.")]


def test_answers_between_quotations_stay_together():
    text = "From: Al\nBo wrote:\n> Tea?\nYes.\n> Cake?\nNo."
    assert read(text) == [("Bo", "Tea? Cake?"), ("Al", "Yes. No.")]


def test_a_quotation_of_a_message_that_is_there_is_dropped():
    text = (
        "From: Al\nThe van is due on Friday at nine. It needs two people to unload it.\n\n"
        "From: Bo\nAgreed.\n> The van is due on Friday\n> at nine. It needs two people\n\n"
        "From: Cy\nAgreed.\n> Bo wrote:\n> Agreed."
    )
    assert [speaker for speaker, _ in read(text)] == ["Al", "Bo", "Cy"]


def test_a_quotation_that_differs_is_kept():
    text = "From: Al\nThe van is due on Friday at nine.\nFrom: Bo\nOK.\n> The van is due on Monday at nine."
    assert len(messages(text)) == 3


@pytest.mark.parametrize(
    ("ending", "kept"),
    [
        ("\nMei Tanaka | Controller | Example Freight\n555-0100\n\n" + FOOTER, ""),
        ("Kind regards,\n\nMei\nHead of Audit\nmei@example.com", ""),
        ("Thanks, Mei", ""),
        ("-Mei\nP.S. Bring a pen.", " P.S. Bring a pen."),
        ("\nMei Tanaka\nController\nThe room has changed.", " The room has changed."),
        ("Thanks,\nMei\nDeadline: 3 May", " Thanks, Mei Deadline: 3 May"),
        ("Going:\nLars\nMei", " Going: Lars Mei"),
        ("Mei, book the room", " Mei, book the room"),
        ("Thanks for the figures.", " Thanks for the figures."),
    ],
)
def test_signatures_go_and_content_stays(ending, kept):
    assert read(f"From: Mei Tanaka\n\nDear all,\n\nIt moved.\n{ending}") == [
        ("Mei Tanaka", "It moved." + kept)
    ]


def test_a_message_that_is_only_thanks_stays():
    assert read("From: Mei\nThanks!") == [("Mei", "Thanks!")]


def test_a_footer_goes_from_any_text():
    assert read(f"It moved.\n\n----\n{FOOTER}") == [("", "It moved.")]


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("I can meet you at nine.\nSara", "Sara"),
        ("Please call me.\n\n--Susan Lindberg x30596", "Susan Lindberg"),
        ("I was late.\nThank  you!\nKate", "Kate"),
        ("I told you so.\nUgh.", ""),
        ("I think you will like it.\nRead More", ""),
        ('"I thank you," he said.\nReuters', ""),
        ("I would like you to invite:\nSara", ""),
    ],
)
def test_a_bare_name_signs_only_a_letter(text, speaker):
    found = read(text)
    assert {name for name, _ in found} == {speaker}
    assert (text.split()[-1] in found[-1][1]) == (not speaker)


def test_letters_without_headers_are_known_by_greeting_and_sign_off():
    text = "Dear Mr Vance,\nIt is late.\nYours sincerely,\nOla Crane\nPartner\n\nDear Ms Crane,\nSo it is."
    assert read(text) == [("Ola Crane", "It is late."), ("", "So it is.")]


@pytest.mark.parametrize(
    ("header", "speaker"),
    [
        ('"Tanaka, Mei" <m@example.com>', "Mei Tanaka"),
        ("Mei Tanaka, Controller", "Mei Tanaka"),
        ("Mei, Finance", "Mei"),
        ("MEI TANAKA", "Mei Tanaka"),
        ("Al Roy on behalf of Mei Tanaka", "Mei Tanaka"),
        ("<mt42@example.com>", "mt42@example.com"),
        ("田中", "田中"),
    ],
)
def test_senders(header, speaker):
    assert read(f"From: {header}\nSubject: Audit\nIt moved.") == [(speaker, "It moved.")]


def test_text_around_turns_is_nobody_s():
    text = (
        "Keepers' meeting\nPresent: Adjoa, Tevita\nCurator (Adjoa): Can we move\nhim?\n"
        "Tevita Fale: I doubt it.\n"
        "[Laughter]\nAdjoa: Then we wait.\nFale: Thanks.\nDecision: wait\n\nNext meeting in May."
    )
    assert read(text) == [
        ("", "Keepers' meeting Present: Adjoa, Tevita"),
        ("Adjoa", "Can we move him?"),
        ("Tevita Fale", "I doubt it."),
        ("", "[Laughter]"),
        ("Adjoa", "Then we wait."),
        ("Tevita Fale", "Thanks."),
        ("", "Decision: wait Next meeting in May."),
    ]


def test_a_chat_keeps_its_order_past_midnight():
    assert [name for name, _ in read("23:58 al: you up?\n23:59 bo: yes\n00:01 cy: me too")] == [
        "al",
        "bo",
        "cy",
    ]


@pytest.mark.parametrize(
    ("stamps", "order"),
    [
        (["Thu, 9 Apr 2026 16:02", "April 7, 2026 9:15 AM", "2026-04-08"], [1, 2, 0]),
        (["9 Apr 2026 16:00 +0200", "9 Apr 2026 11:00 -0500"], [0, 1]),
        (["Monday 1:00 PM", "Monday 12:30 PM"], [1, 0]),
        (["13/4/26", "1/5/26"], [0, 1]),
        (["3/4/26", "4/3/26"], None),
        (["Friday 10:00", "Monday 09:00"], None),
        (["3 May", ""], None),
    ],
)
def test_time_order(stamps, order):
    assert time_order(stamps) == order


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("Hi Al,\nNo.\nMei\n\nOn 7 April at 09:15, Al Roy wrote:\n> Tea?", "plain"),
        (
            "<p>On 7 April at 09:15, Al Roy wrote:"
            "<blockquote type=cite>Tea?</blockquote><p>No<p>Best,<br>Mei",
            "html",
        ),
        ("<p>No.<hr><b>From:</b> Al Roy<br><b>Sent:</b> 7 April 2026<br><b>Subject:</b> Tea<p>Tea?", "html"),
    ],
)
def test_a_saved_reply_reads_as_a_thread(body, subtype):
    mail = message(body, subtype=subtype)
    mail["Date"] = "Thu, 09 Apr 2026 16:02:00 +0000"
    assert read(read_mail(bytes(mail), "a.eml").text) == [("Al Roy", "Tea?"), ("Mei Tanaka", "No.")]


def test_a_message_forwarded_inline_comes_first():
    mail = EmailMessage()
    mail["From"] = "Al <al@example.com>"
    mail.set_content("See below.")
    mail.add_attachment(message("It moved."), disposition="inline")
    assert read(read_mail(bytes(mail), "a.eml").text) == [("Mei Tanaka", "It moved."), ("Al", "See below.")]


def test_spans_never_overlap_and_no_sentence_is_lost():
    pieces = [
        *(
            "From: Al Roy",
            "From: b@x.org",
            "To: Bo",
            "Sent: 3 May",
            "Subject: RE:",
            "Subject: Tea",
            "",
            "",
            "-- ",
        ),
        *(
            "-----Original Message-----",
            "On 3 May at 10:00, Bo wrote:",
            "Dear Al,",
            "Best,",
            "Al Roy",
            "P.S.",
        ),
        *(
            "Al:",
            "Bo: I see {}.",
            "[10:02] Cy",
            "Cy: Do you see {}?",
            "Point {} stands.",
            "Point {} stands.",
            FOOTER,
        ),
    ]
    rng = random.Random(0)
    for _ in range(500):
        lines = [
            rng.choice(["", "", "", "> ", ">> "]) + rng.choice(pieces).format(f"x{n}x") for n in range(12)
        ]
        text = "\n".join(lines)
        spans = sorted(span for each in messages(text) for span in each.lines)
        assert all(0 <= start <= end <= len(text) for start, end in spans)
        assert all(a[1] <= b[0] for a, b in pairwise(spans))
        kept = " ".join(text[start:end] for start, end in spans)
        assert all(f"x{n}x" in kept for n in range(12) if f"x{n}x" in text), text


def test_the_shared_cases(shared):
    with (shared / "cases" / "documents.jsonl").open(encoding="utf-8") as file:
        found = {case["id"]: read(case["article"]) for case in map(json.loads, file)}
    assert [speaker for speaker, _ in found.pop("newest-first")] == ["Lars Brandt", "Dana Okoye"]
    assert [speaker for speaker, _ in found.pop("reversal")][:4] == ["Ines", "Tom", "Ines", "Priya"]
    ((speaker, body),) = found.pop("footer")
    assert (speaker, body[-23:]) == ("Mei Tanaka", "The agenda is attached.")
    assert all(len(each) == 1 and not each[0][0] for each in found.values())
