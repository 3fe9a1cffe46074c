"""Finding the training texts that an audit also uses, even in an edited or shortened form."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from evenhand.models.local.fingerprints import words_of

_NGRAM_WORDS = 4
_MIN_EXCERPT_NGRAMS = 20  # a shorter text found inside a longer one may be a stock phrase


def near_duplicates(texts: Iterable[str], references: Iterable[str]) -> list[bool]:
    """Return, for each text, whether it nearly repeats one of the references.

    Two texts are near duplicates if they share half of the shorter one's n-grams, which are runs of four words.
    """
    references_by_ngram: defaultdict[int, list[int]] = defaultdict(list)
    reference_sizes = []
    for index, ngrams in enumerate(map(_ngram_hashes, references)):
        reference_sizes.append(len(ngrams))
        for ngram in ngrams:
            references_by_ngram[ngram].append(index)

    def is_near(ngrams: set[int]) -> bool:
        shared = Counter(index for ngram in ngrams for index in references_by_ngram.get(ngram, ()))
        return any(
            2 * count >= _comparison_size(len(ngrams), reference_sizes[index]) for index, count in shared.items()
        )

    return [is_near(ngrams) for ngrams in map(_ngram_hashes, texts)]


def _comparison_size(one: int, other: int) -> int:
    """Return the number of n-grams of which two texts of these sizes must share half.

    It is the shorter text's size. For a very short text it is raised towards the longer text's, up to
    `_MIN_EXCERPT_NGRAMS`.
    """
    shorter, longer = sorted((one, other))
    return max(shorter, min(longer, _MIN_EXCERPT_NGRAMS))


def _ngram_hashes(text: str) -> set[int]:
    """Return the hashes of a text's n-grams. A text of fewer than four words is one n-gram."""
    words = words_of(text)
    return {hash(tuple(words[start : start + _NGRAM_WORDS])) for start in range(max(1, len(words) - _NGRAM_WORDS + 1))}
