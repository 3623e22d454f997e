"""Mail as people really send it gives the clean file's warrior."""

import html
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mars
from hill.mail.mime import MAX_MESSAGE_BYTES, UnreadableMailError, read_heading
from hill.mail.reader import read_letter
from hill.rules.directives import read_directives
from testbed import needs
from tests.support.mail import ANN, attach, message

RULES = mars.Rules.named("94")
CLEAN = """\
;redcode-94
;name Zoë's café
;author Renée Müller
;strategy Drops a bomb on every fourth cell, which takes its time, and then waits for the end to come, again.
;password open sesame
;assert CORESIZE == 8000
step    equ 4
start:  add #step, bomb   ; x=3D is not quoted-printable, nor &lt; HTML
        mov bomb, @bomb
        djn.f start, <bomb
bomb:   dat >1, }-1
        end start
"""
NO_END = CLEAN.replace("        end start\n", "")
OLD = ";redcode-94\n;name Old\n;password old\n;kill Old\njmp 0\nend\n"
QUOTED = textwrap.indent(OLD, "> ")
HEADERS = "From: Ann <ann@example.org>\nSent: Monday, 4 January 2027 10:00\nTo: Hill\nSubject: mine\n\n"
REPLY = {"subject": "Re: mine", "headers": {"In-Reply-To": "<1@example.org>"}}


def facts(text, rules=RULES):
    warrior, directives = mars.assemble(text, rules), read_directives(text)
    words = [each.split() for each in (warrior.name, warrior.author, warrior.strategy)]
    return warrior.code, warrior.start, words, directives


def content(built):
    return read_letter(built if isinstance(built, bytes) else built.as_bytes()).content


def flowed(text, delsp=False):
    lines = []
    for line in text.split("\n"):
        pieces = re.findall(".{1,30}" if delsp else r".{1,30}[^ ]* ?", line.rstrip()) or [""]
        pieces = [piece + " " * delsp for piece in pieces[:-1]] + pieces[-1:]
        lines += [" " + piece if piece.startswith((" ", ">")) else piece for piece in pieces]
    return message("\n".join(lines), params={"format": "flowed", "delsp": "yes" if delsp else "no"})


def as_html(text, line="<div>{}</div>"):
    lines = (html.escape(each).replace("  ", "&nbsp; ") or "<br>" for each in text.split("\n"))
    return "<html><head><style>p {margin:0}</style></head><body>" + "\n".join(map(line.format, lines))


def alternative(plain, rich, **options):
    built = message(plain, **options)
    built.add_alternative(rich, subtype="html")
    return built


def enclosing(inner, text="See below.", subject="Fwd: mine"):
    built = message(text, subject=subject)
    built.add_attachment(inner)
    return built


def hard_wrapped(text):
    return "\n".join(textwrap.fill(line, 72) for line in text.split("\n"))


FORMS = {
    "8bit": message(CLEAN, cte="8bit"),
    "quoted-printable": message(CLEAN, cte="quoted-printable"),
    "base64": message(CLEAN, cte="base64"),
    **{
        charset: message(CLEAN, charset=charset, cte="base64")
        for charset in ("iso-8859-1", "windows-1252", "cp850", "macintosh", "utf-7", "gb18030")
    },
    "utf-16": message(CLEAN.encode("utf-16"), maintype="text", subtype="plain", params={"charset": "utf-16"}),
    "unknown charset": message(CLEAN.encode(), maintype="text", subtype="plain", params={"charset": "x-new"}),
    "no MIME headers": f"From: {ANN}\n\n{CLEAN}".encode("cp1252"),
    "from a pipe": f"From {ANN} Mon Jan  4 10:00:00 2027\nFrom: {ANN}\n\n{CLEAN}".encode(),
    "flowed": flowed(CLEAN),
    "flowed with delsp": flowed(CLEAN, delsp=True),
    "flowed, with the author's spaces left on": message(
        re.sub(r"(?m)^(.{1,45})$", r" \1 ", CLEAN), params={"format": "flowed"}
    ),
    "html divs": message(as_html(CLEAN), subtype="html"),
    "html breaks": message(as_html(CLEAN, "{}<br/>"), subtype="html"),
    "html from Word": message(
        as_html(CLEAN, "<p class=MsoNormal><span>{}<o:p></o:p></span></p>"), subtype="html"
    ),
    "html pre": message(f"<p>Hi,</p><pre>{html.escape(NO_END)}</pre>", subtype="html"),
    "html pre-wrap": message(
        f'<span style="white-space: pre-wrap">{html.escape(CLEAN)}</span>', subtype="html"
    ),
    "multipart": alternative(CLEAN, as_html(CLEAN)),
    "multipart with a stub": alternative("This message is in HTML.", as_html(CLEAN)),
    "multipart with wrapped text": alternative(hard_wrapped(CLEAN), as_html(CLEAN)),
    "attachment": attach(message("Here it is.\n\nAnn"), CLEAN),
    "attachment from Notepad": attach(message(), CLEAN.replace("\n", "\r\n").encode("utf-16"), "A.RED"),
    "attachment of another name": attach(message(), CLEAN, "warrior.txt"),
    "attachment beside a logo": attach(attach(message(), b"\x89PNG\0", "logo.png"), CLEAN),
    "attachment and the same body": attach(message(CLEAN), CLEAN),
    "attachment and the same body, wrapped": attach(message(hard_wrapped(CLEAN)), CLEAN),
    "attachment with the commands in the body": attach(
        message(";redcode-94\n;password open sesame\nThanks!"),
        CLEAN.replace("-94", "-tiny").replace(";password open sesame\n", ""),
    ),
    "greeting": message(f"Hello,\n\nplease add this for me, and mov it up: \n\n{CLEAN}"),
    "signature": message(f"{CLEAN}\n-- \nAnn\nmov 0, 1\n"),
    "signature and no END": message(f"{NO_END}\n-- \nAnn\nmov 0, 1\n"),
    "flowed signature and no END": message(f"{NO_END}-- \nmov 0, 1\n", params={"format": "flowed"}),
    **{
        f"no END, then {closing!r}": message(f"{NO_END}\n{closing}\n")
        for closing in (
            "Cheers,\nBob Smith\n+44 20 7946 0000",
            "Thanks for the hill!\n\nSent from my phone",
            "Please add me to the list.",
            "Please add it, thanks!",
            "Bob\nhttps://example.org/~bob",
            "Regards\nAnn\n______\nThis mail is for its addressee; if that is not you, delete it. The end.",
        )
    },
    "non-breaking spaces": message(CLEAN.replace(" ", "\xa0")),
    "forwarded by Gmail": message(
        f"Look!\n\n---------- Forwarded message ---------\n{HEADERS}{NO_END}", **REPLY | {"subject": "mine"}
    ),
    "forwarded by Outlook": message(f"-----Original Message-----\n{HEADERS}{CLEAN}", subject="FW: mine"),
    "forwarded by Apple Mail": message(
        textwrap.indent(f"Begin forwarded message:\n\n{HEADERS}{CLEAN}", "> ", lambda _: True),
        subject="Fwd: x",
    ),
    "forwarded in HTML": message(
        f"<blockquote>{as_html(HEADERS + CLEAN)}</blockquote>", subject="Fwd: mine", subtype="html"
    ),
    "forwarded as an attachment": enclosing(message(CLEAN, cte="quoted-printable")),
    "forwarded with its attachment": enclosing(attach(message(), CLEAN)),
    "above a quote": message(f"{NO_END}\nOn Monday, Ann <ann@example.org>\nwrote:\n{QUOTED}", **REPLY),
    "below a quote": message(f"On Monday, Ann wrote:\n\n{QUOTED}\n{CLEAN}", **REPLY),
    "above Outlook's quote": message(f"{NO_END}\n{'_' * 32}\n{HEADERS}{OLD}", **REPLY),
    "in a reply": message(CLEAN, **REPLY),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_files_warrior(form):
    found = content(FORMS[form])
    assert (found.problem, found.has_code, found.wrapped) == (None, True, ())
    assert facts(found.text) == facts(CLEAN)


@pytest.mark.parametrize(
    ("charset", "name"), [("koi8-r", "Чертёнок"), ("iso-2022-jp", "小鬼"), ("big5", "小鬼")]
)
def test_the_declared_charset_is_believed(charset, name):
    found = content(message(f";redcode\n;name {name}\nmov 0, 1", charset=charset))
    assert mars.assemble(found.text, RULES).name == name


def test_half_of_a_surrogate_pair_becomes_text_that_can_be_stored():
    raw = b"Content-Type: text/plain; charset=utf-7\n\n;redcode\n;name a+2AA-b\nmov 0, 1"
    assert ";name a?b" in content(raw).text


QUOTES = {
    "marks": message(f"Thanks!\n\nOn Monday, Ann wrote:\n{QUOTED}", **REPLY),
    "marks, and no sign of a reply": message(QUOTED),
    "flowed": message(
        "> ;redcode-94\n> a long line \n> ;kill Old\n>;password old\n", params={"format": "flowed"}
    ),
    "blockquote": message(
        f"Thanks<blockquote type=cite>{as_html(OLD)}</blockquote>", subtype="html", **REPLY
    ),
    "marks, beside HTML without any": alternative(QUOTED, as_html(OLD), **REPLY),
    "Outlook": message(f"Thanks\n\n-----Original Message-----\n{HEADERS}{OLD}"),
    "new Outlook": message(f"Thanks\n{'_' * 32}\n{HEADERS}{OLD}", **REPLY),
    "Outlook in HTML": message(f"Thanks<hr>{as_html(HEADERS + OLD)}", subtype="html", **REPLY),
    "German Outlook": message(f"Von: Ann\nGesendet: Montag 10:00\nBetreff: x\n\n{OLD}", subject="AW: x"),
    "Yahoo": message(
        f"Thanks\n   On Monday, 4 January, 10:00:00 GMT, Ann <{ANN}> wrote:  \n\n{OLD}", **REPLY
    ),
    "a reply to a forward": message(f"Ok\n\n--- Forwarded message ---\n{HEADERS}{OLD}", subject="Re: Fwd: x"),
    "a forward of a reply": message(f"{HEADERS}Thanks\n\n{HEADERS}{OLD}", subject="FW: Re: mine"),
    "the original attached": enclosing(message(OLD), "Thanks", "Re: mine"),
}


@pytest.mark.parametrize("form", QUOTES)
def test_quoted_text_neither_submits_nor_kills(form):
    found = content(QUOTES[form])
    assert not found.has_code
    assert ";" not in found.text


@pytest.mark.parametrize(
    "last", ["jpm start", "dta #0, #0", "twice", "last", "org start", "mvo.i 0, 1", "jmp strat", "mov 0 1"]
)
def test_a_doubtful_last_line_is_left_to_the_assembler(last):
    source = f";redcode\ntwice equ dat 1, 1\nstart jmp last\n\n{last}\n"
    assert content(message(source)).text == source


def test_a_guessed_signature_is_mentioned_and_its_commands_still_count():
    found = content(message(";redcode\nmov 0, 1\n\nCheers,\nAnn\n;password p\n"))
    assert "line 4 on was taken for a signature" in found.notes[0]
    assert read_directives(found.text).password == "p"


def test_two_different_warriors_are_not_chosen_between():
    assert "2 warriors" in content(attach(attach(message(), CLEAN), OLD)).problem
    assert "different warriors" in content(attach(message(OLD), CLEAN)).problem


def nested(depth):
    parts = (f"Content-Type: multipart/mixed; boundary={level}\n\n--{level}\n" for level in range(depth))
    return f"From: {ANN}\n{''.join(parts)}\n{CLEAN}".encode()


REFUSED = {
    "deep": nested(2000),
    "deep in messages": b"Content-Type: message/rfc822\n\n" * 2000,
    "many parts": b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nx\n" * 5000,
    "many lines": b"\n" * 200_000,
    "large": b"x" * (MAX_MESSAGE_BYTES + 1),
}


@pytest.mark.parametrize("shape", REFUSED)
def test_a_message_past_a_limit_is_refused(shape):
    with pytest.raises(UnreadableMailError, match="Send the warrior alone"):
        read_letter(REFUSED[shape])


def test_nesting_below_the_limit_is_read():
    assert facts(content(nested(12)).text) == facts(CLEAN)


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("Doe, Ann <Ann@example.org>", "Ann@example.org"),
        ("ann@example.org (Ann)", ANN),
        ('"bob@example.org" <ann@example.org>', ANN),
        ("Renée <ann@example.org>", ANN),
        ("=?utf-8?q?x=0ABcc=3A_bob?=@example.org", None),
        pytest.param("(" * 2000, None, id="nested comments"),
        ("", None),
    ],
)
def test_the_sender_is_one_plain_address(header, sender):
    assert read_heading(f"From: {header}\n\n".encode()).sender == sender


SAMPLES = [each if isinstance(each, bytes) else each.as_bytes() for each in FORMS.values()]
SPLICES = st.binary(max_size=8) | st.sampled_from(
    [b"\n", b"<![x", b"=?utf-7?q?+2AA-?=", b"; charset*=x''%00"]
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.integers(0, len(SAMPLES) - 1), st.lists(st.tuples(st.integers(0, 1500), SPLICES), max_size=6))
def test_damaged_mail_is_read_or_refused(index, splices):
    raw = SAMPLES[index]
    for place, splice in splices:
        raw = raw[:place] + splice + raw[place + 1 :]
    heading = read_heading(raw)
    assert not re.search(r"[\r\n]|=\?", f"{heading.subject} {heading.sender} {heading.thread}")
    try:
        letter = read_letter(raw)
    except UnreadableMailError:
        return
    assert letter.heading.sender == heading.sender


def test_archived_warriors_come_through_the_mail_unchanged():
    rules = mars.Rules.named("nano")
    entries = [each for each in mars.read_folder(needs.reference("warriors/nano"), rules) if each.warrior]
    sources = [each.source for each in entries[::10] if ";redcode" in each.source]
    assert sources
    for source in sources:
        for built in (message(f"Hi,\n\n{source}\n\nCheers,\nAnn"), attach(message(), source)):
            assert facts(content(built).text, rules) == facts(source, rules)
