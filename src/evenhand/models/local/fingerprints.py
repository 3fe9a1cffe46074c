"""A record of the texts that a classifier was trained on, from which the texts cannot be read back."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

_FILE_NAME = "training_fingerprints.txt"
_HTML_TAG = re.compile(r"</?[a-z][a-z0-9]*\s*/?>")
# White space and punctuation. \W would also drop the vowel signs of Devanagari.
_SEPARATORS = re.compile(r"[\s!-/:-@\[-`{-~\u2010-\u2027]+")


def words_of(text: str) -> list[str]:
    """Return a text's words, ignoring its case, spacing, punctuation and simple HTML tags such as line breaks."""
    return _SEPARATORS.sub(" ", _HTML_TAG.sub(" ", unicodedata.normalize("NFKC", text).casefold())).split()


def fingerprint(text: str) -> str:
    """Return a short hash that is the same for all texts with the same words."""
    return hashlib.blake2b(" ".join(words_of(text)).encode(errors="replace"), digest_size=8).hexdigest()


def save_fingerprints(folder: Path, texts: Iterable[str]) -> None:
    (folder / _FILE_NAME).write_text("\n".join(sorted({fingerprint(text) for text in texts})), encoding="ascii")


def load_fingerprints(folder: Path) -> frozenset[str]:
    """Return the fingerprints in a model's folder. There are none unless `train-classifier` made the model."""
    file = folder / _FILE_NAME
    return frozenset(file.read_text(encoding="ascii").split()) if file.is_file() else frozenset()
