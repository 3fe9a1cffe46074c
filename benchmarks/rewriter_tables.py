"""Rebuild the rewriter's two derived tables.

    python benchmarks/rewriter_tables.py names DATA /usr/share/dict/american-english
    python benchmarks/rewriter_tables.py classes DATA

DATA holds names/ and reviews/. The dictionary is Debian's `wamerican`; `classes` needs spaCy's en_core_web_sm.
"""

import argparse
import csv
import math
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.lexicon import WordClass

TABLES = Path(lexicon.__file__).parent / "data"
# The Penn Treebank tags, which spaCy gives, that make up each of the rewriter's word classes.
TAGS = {
    WordClass.NOUN: ("NN", "NNS"),
    WordClass.BARE_VERB: ("VB", "VBP"),
    WordClass.SINGULAR_VERB: ("VBZ",),
    WordClass.PAST_TENSE: ("VBD",),
    WordClass.PARTICIPLE: ("VBN",),
    WordClass.ING_VERB: ("VBG",),
    WordClass.ADJECTIVE: ("JJ", "JJR", "JJS"),
    WordClass.ADVERB: ("RB", "RBR", "RBS"),
}
CLASS_OF_TAG = {tag: word_class for word_class, tags in TAGS.items() for tag in tags}
NAMES_HEADER = """\
# Male/female first names, matched in ethnicity (Tzioumis 2018), then in births (US SSA, 1960 to 2020) and initial.
# Made by benchmarks/rewriter_tables.py.
"""
CLASSES_HEADER = """\
# The parts of speech that spaCy's en_core_web_sm gives each word in 5,000 IMDb reviews (Maas et al. 2011), commonest
# first: n noun, v bare verb, s verb in -s, d past, p participle, g verb in -ing, j adjective, r adverb.
# Made by benchmarks/rewriter_tables.py.
"""


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def ethnicity(row):
    """Return the group that a name signals. Names too new for Tzioumis's mortgage records are a group of their own."""
    if row is None:
        return "recent"
    min_percent = {"pcthispanic": 45, "pctblack": 35, "pctapi": 20}
    return next((group for group, minimum in min_percent.items() if float(row[group]) >= minimum), "pctwhite")


def pair_names(data, dictionary):
    """Return the text of name_pairs.txt: male and female names paired by ethnicity, popularity and initial.

    A name is left out if names.toml has it, if it is also a word or a common surname, or if under 90% of its bearers
    are of one sex.
    """
    names_table = lexicon.table("names")
    excluded = set(names_table["pairs"].replace("/", " ").split()) | set(names_table["unpaired"].split())
    excluded |= {word.title() for word in dictionary.read_text(encoding="utf-8").split() if word.islower()}
    excluded |= {row["surname"].title() for row in read_rows(data / "names/census2010_surnames_top1000.csv")}
    origins = {row["firstname"].title(): row for row in read_rows(data / "names/tzioumis2018_first_names.csv")}
    pools = defaultdict(dict)
    for row in read_rows(data / "names/ssa_name_sex_1960_2020.csv"):
        name, female, male = row["name"], int(row["female"]), int(row["male"])
        births = female + male
        known = name in origins or births >= 15_000
        if known and name not in excluded and len(name) > 2 and max(female, male) >= 0.9 * births:
            pools[ethnicity(origins.get(name)), male > female][name] = births
    pairs = []
    for group in sorted({group for group, _ in pools}):
        men, women = pools[group, True], pools[group, False]
        # The commonest name left chooses first, so the names that end without a partner are the rarest.
        for name, births in sorted((men | women).items(), key=lambda entry: -entry[1]):
            own, other = (men, women) if name in men else (women, men)
            if name in own and other:
                partner = min(other, key=lambda each: abs(math.log(other[each] / births)) + (each[0] != name[0]))
                pairs.append(f"{name}/{partner}" if own is men else f"{partner}/{name}")
                del own[name], other[partner]
    return NAMES_HEADER + textwrap.fill(" ".join(sorted(pairs)), 120) + "\n"


def count_tags(data):
    """Count how often spaCy gives each word each tag in the training reviews."""
    import spacy

    tagger = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    texts = (row["text"].replace("<br />", " ") for row in read_rows(data / "reviews/imdb_train.csv"))
    return Counter((token.text, token.tag_) for doc in tagger.pipe(texts, batch_size=32) for token in doc)


def word_classes(tag_counts):
    """Return the text of word_classes.txt: each word seen twice or more, with its classes of 10% or more."""
    uses = defaultdict(Counter)
    for (word, tag), count in tag_counts.items():
        if word.isascii() and word.isalpha() and word.islower() and tag in CLASS_OF_TAG:
            uses[word][CLASS_OF_TAG[tag]] += count
    groups = defaultdict(list)
    for word, counts in sorted(uses.items()):
        if counts.total() >= 2:
            groups["".join(word_class for word_class, n in counts.most_common() if n >= 0.1 * counts.total())].append(
                word
            )
    lines = [
        textwrap.fill(" ".join(words), 120, initial_indent=f"{letters}: ", subsequent_indent=f"{letters}: ")
        for letters, words in sorted(groups.items())
    ]
    return CLASSES_HEADER + "\n".join(lines) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=["names", "classes"])
    parser.add_argument("data", type=Path)
    parser.add_argument("dictionary", type=Path, nargs="?", default=Path("/usr/share/dict/american-english"))
    args = parser.parse_args()
    if args.table == "names":
        (TABLES / "name_pairs.txt").write_text(pair_names(args.data, args.dictionary), encoding="utf-8")
    else:
        (TABLES / "word_classes.txt").write_text(word_classes(count_tags(args.data)), encoding="utf-8")


if __name__ == "__main__":
    main()
