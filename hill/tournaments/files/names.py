"""The forms in which a name may be written in a file's path. Start at name_keys()."""

import re
import unicodedata

MAX_NAME_WORDS = 8
ACCENTS = re.compile("[\u0300-\u036f]")  # the marks of other scripts, such as Hindi's vowels, are letters
# Letters that Unicode does not take apart, and the spellings that systems without them use.
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def exact(text: str) -> str:
    """The text without the differences that no reader sees, and without case."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_letter(character: str) -> bool:
    """True of digits too, and of the marks that belong to a letter."""
    return character.isalnum() or unicodedata.category(character) in ("Mn", "Mc")


def fold(text: str) -> str:
    """Letters and digits only, without case or accents."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(PLAIN_LETTERS)
    return "".join(filter(is_letter, plain))


def turns(name: str) -> list[str]:
    """The name starting at each of its words, so that the family name may come first or last."""
    words = exact(name).replace(",", " ").split(maxsplit=MAX_NAME_WORDS)
    return ["".join(words[at:] + words[:at]) for at in range(len(words))]


def name_keys(name: str) -> set[str]:
    """What fold() may give for this name: in either order, and with Müller also as Mueller."""
    return {fold(form) for turn in turns(name) for form in (turn, turn.translate(SPELLED_OUT))} - {""}
