"""Compare texts as people mean them, whatever their case and accents. Start at words_of()."""

import re
import unicodedata

MAX_WORD_CHARACTERS = 40
WORD = re.compile(r"[^\W_]+")
# Unicode does not split these letters into a base and an accent.
PLAIN_LETTERS = str.maketrans("øłđðħ\N{LATIN SMALL LETTER DOTLESS I}", "olddhi") | str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
)


def folded(text: str) -> str:
    """The text in lower case, with no accents and single spaces."""
    split = unicodedata.normalize("NFKD", text).casefold().translate(PLAIN_LETTERS)
    return " ".join("".join(each for each in split if not unicodedata.combining(each)).split())


def words_of(text: str) -> list[str]:
    """Its different words, folded. A text with no letter or digit, such as `:-)`, is split at its spaces."""
    plain = folded(text)
    return list(dict.fromkeys(word[:MAX_WORD_CHARACTERS] for word in WORD.findall(plain) or plain.split()))
