"""A file name for each student, which is safe and distinct on any system."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping

LONGEST_STEM = 48  # characters, of up to four bytes each
DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows reserves these, with any suffix


def fingerprint(name: str) -> str:
    return hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:32]


def page_names(names: Iterable[str], given: Mapping[str, str]) -> dict[str, str]:
    """A name once `given` never changes hands, so that a link cannot come to show another student's page."""
    pages = dict(given)
    taken = set(map(_folded, pages.values()))
    for name in names:
        if name not in pages:
            stem = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", name))[:LONGEST_STEM].strip("-") or "student"
            page, copies = f"{stem}.html", 1
            while _folded(page) in taken or DEVICE.fullmatch(_folded(page).removesuffix(".html")):
                copies += 1
                page = f"{stem}-{copies}.html"
            pages[name] = page
            taken.add(_folded(page))
    return pages


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
