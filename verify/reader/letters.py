"""One spelling for each letter. A bold or curly letter is never the plain one."""

import unicodedata

from verify.reader.notation import ACCENTS

COMBINING = {accent: accent for accent in ACCENTS.values()} | {"\u0305": ACCENTS["\\bar"]}
_VARIANTS = {"ϵ": "𝛜", "ϕ": "𝛟", "ϑ": "𝛝", "ϱ": "𝛠", "ℓ": "𝐥"}


def in_font(letter: str, font: str) -> str | None:
    """Any accent stays."""
    if font == "BOLD" and letter[0] in _VARIANTS:
        return _VARIANTS[letter[0]] + letter[1:]
    plain = unicodedata.name(letter[0], "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    try:
        return unicodedata.lookup(f"MATHEMATICAL {font} {plain}") + letter[1:]
    except KeyError:
        return letter if plain.startswith(f"MATHEMATICAL {font}") else None


def canonical(text: str) -> str:
    """A typed 𝑥 is x, 𝒙 is \\mathbf{x}, 𝒦 is \\mathcal{K} and ŷ is \\hat y."""
    if len(text) != 1 or not text.isalpha() or text == "ℓ":
        return text
    name, plain = unicodedata.name(text, ""), unicodedata.normalize("NFKC", text)
    if name.startswith("MATHEMATICAL ITALIC") or text == "ℎ":
        return plain
    if name.startswith("MATHEMATICAL BOLD ITALIC"):
        return in_font(plain, "BOLD") or text
    if name.startswith(("MATHEMATICAL SCRIPT", "SCRIPT CAPITAL")):
        return in_font(plain, "BOLD SCRIPT") or text
    parts = unicodedata.normalize("NFD", text)
    return parts if parts[1:] in COMBINING else text
