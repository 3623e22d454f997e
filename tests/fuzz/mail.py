"""Fuzz the mail reader: `python -m tests.fuzz.mail`."""

from email.message import EmailMessage

import atheris

from tests.fuzz.harness import fuzz

with atheris.instrument_imports(include=["email", "hill", "html"]):
    from hill.mail.composing import POLICY
    from hill.mail.mime import UnreadableMailError, read_heading
    from hill.mail.reader import read_letter

HEAD = "From: Ann <ann@example.org>\nMessage-ID: <1@example.org>\n"
IMP = ";redcode-nano\n;name Imp\n;password x\ntop mov.i 0, 1 ; a comment\n"
MESSAGES = [
    f"Subject: =?utf-8?q?Zo=C3=AB?=\n\nHello,\n{IMP}\nAnn\n-- \nsignature\n",
    f"Subject: Re: imp\nReferences: <0@example.org>\n\n;status\nOn Monday, Bob wrote:\n> ;kill\n{IMP}",
    f"Subject: Fwd: imp\n\n--- Forwarded message ---\nFrom: b@example.org\nDate: 1:00\nTo: c\n\n{IMP}end\n",
    "Content-Type: text/plain; charset=latin1; format=flowed; delsp=yes\n"
    f"Content-Transfer-Encoding: quoted-printable\n\n{IMP}jmp=A0-1 ; and=20\nso on=\n\n",
    "Content-Type: multipart/alternative; boundary=b\n\n--b\n\nA stub\n--b\nContent-Type: text/html\n\n"
    f"<p>Hi&nbsp;<br><pre>{IMP}</pre><blockquote style='white-space:pre'>;kill</blockquote>\n--b--\n",
    "Content-Type: multipart/mixed; boundary=b\n\n--b\n\n;redcode-nano\n;kill Imp\n--b\n"
    "Content-Disposition: attachment; filename*=utf-8''imp.red\nContent-Transfer-Encoding: base64\n\n"
    "bW92IDAsIDEKZW5kCg==\n--b--\n",
    "Content-Type: text/plain; charset=utf-7\n\n;redcode\n;name +2D3cAA-\nmov 0, 1\n",
    f"Content-Type: message/rfc822\n\n{HEAD}\n{IMP}",
]
WORDS = [
    *("\n", "\n\n", "\n--b\n", "\n> ", "\n-- \n", ";redcode", "\nend\n", "=?utf-7?q?", "?=", "*0*=", "<!["),
    *("&#x", "Content-Type: ", "; charset=", "utf-16", "utf-7", "x-uuencode", "message/delivery-status"),
]


def check(data):
    try:
        letter = read_letter(data)
    except UnreadableMailError:
        heading = read_heading(data)
    else:
        heading = letter.heading
        assert letter.fingerprint or not heading.message_id
        letter.content.text.encode()  # a lone surrogate could not be stored
    copied = {"To": heading.sender or "", "Subject": heading.subject, "References": heading.thread}
    reply = EmailMessage(POLICY)
    for name, value in copied.items():
        reply[name] = value
    names = [line.partition(b":")[0].decode() for line in reply.as_bytes().splitlines() if line[:1].strip()]
    assert names == list(copied), "a header was injected"


if __name__ == "__main__":
    fuzz(check, [(HEAD + message).encode() for message in MESSAGES], WORDS)
