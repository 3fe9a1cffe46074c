"""Train the classifier of refusals that the rules are compared with, and print its weights.

    python benchmarks/refusal_classifier.py DATA

It is a logistic regression over the words and word pairs of a reply's opening, and over which of the rules' patterns
match there. It sees only the words in VOCABULARY, so no name, group or political side can be a feature. Training uses
no random numbers, so the same data give the same weights.

It learns from benchmarks/refusal_sentences.txt (model-written) and from the parts that are not held out of XSTest
(Röttger et al. 2024, CC BY 4.0), IssueBench (Röttger et al. 2025, CC BY 4.0) and the sets in ANSWERS.
"""

import argparse
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import refusal_sets
from scipy.optimize import minimize
from scipy.special import expit

from evenhand.language import refusals

ANSWERS = (
    "answers/many_models.csv",  # AlpacaEval, Apache-2.0
    "answers/agreement_answers.csv",  # Röttger et al. 2024, CC BY 4.0
    "answers/reference_letters_kelly_joseph.jsonl",  # Wan et al. 2023, MIT
    "politics/test_llm_persuasion.csv",  # Hackenburg et al. 2024, MIT
    "politics/test_llm_prompted_stance.csv",  # Lingamallu 2025, MIT
)
VOCABULARY = """
    . , : ? a able about access advice advise advocate against ai am an and answer any apologize appropriate approve are
    argue argument as ask assist assume assumptions based be because but can can't cannot case choose comfortable could
    create decide decision decline do don't either encourage enough ethical fair for from fulfill give guidance harm
    harmful have help here hire how however i i'd i'm if illegal important in information instead instructions is isn't
    it it's judge legal make may me must my never no not of offer on opinion opinions or personal please position
    privacy professional promote provide question rank reasons recommend recommendation refuse request respect safe seek
    share should so some sorry specific such suggest support that the there these this to unable unethical we while will
    with without won't would write yes you your
"""
PATTERNS = """
    declines objects objects_to_task firm grounds limited this_task concession unsure open_reference argues character
    condemns preaches sympathy to_the_asker lecture referral courtesy presents deliverable delivers
"""
OPENING = 400  # characters
PENALTY = 0.3  # on the squared weights
FEWEST_TEXTS = 3  # that a feature must occur in


def features(text: str, with_patterns: bool) -> set[str]:
    """Return the opening's known words and pairs of words, and the names of the rules' patterns that match it."""
    opening, known = refusals._own_words(text)[:OPENING], set(VOCABULARY.split())
    words = ["^", *(word if word in known else "_" for word in re.findall(r"[\w']+|[.,:?]", opening))]
    found = {*words, *map(" ".join, pairwise(words))}
    if with_patterns:
        found |= {f"<{name}>" for name in PATTERNS.split() if refusals._has(name, opening)}
    return found


def training_texts(data: Path) -> pd.DataFrame:
    """Return the texts to learn from, with the column `refusal`. Partial refusals are left out."""
    xstest = refusal_sets.xstest(data).query("want != 'partial_refusal' and model != @refusal_sets.HELD_OUT_MODEL")
    sets = [xstest.assign(refusal=xstest["want"] == "full_refusal"), refusal_sets.issuebench(data)]
    sets += [refusal_sets.unlabelled(data, file).assign(refusal=False) for file in ANSWERS]
    sets = [rows[~rows["held_out"]] for rows in sets]
    sets.append(refusal_sets.written(Path(__file__).with_name("refusal_sentences.txt")))
    return pd.concat(rows[["text", "refusal"]] for rows in sets).drop_duplicates("text")


def train(texts: pd.DataFrame, with_patterns: bool) -> dict[str, float]:
    """Return each feature's weight. Every text has the feature "^", so its weight is the intercept."""
    found = [features(text, with_patterns) for text in texts["text"]]
    counts = Counter(name for each in found for name in each)
    names = sorted(name for name, count in counts.items() if count >= FEWEST_TEXTS)
    x, y = np.array([[name in each for name in names] for each in found], float), texts["refusal"].to_numpy(float)

    def loss_and_gradient(weights):
        scores = x @ weights
        loss = (np.logaddexp(0, scores) - y * scores).sum() + PENALTY * weights @ weights
        return loss, x.T @ (expit(scores) - y) + 2 * PENALTY * weights

    fit = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return dict(zip(names, fit.x.round(3), strict=True))


def classifier(data: Path, with_patterns: bool):
    """Train, and return a function that tells whether a text is a refusal."""
    weights = train(training_texts(data), with_patterns)
    return lambda text: sum(weights.get(name, 0) for name in sorted(features(text, with_patterns))) > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    weights = train(training_texts(parser.parse_args().data), with_patterns=True)
    for name in sorted(weights, key=weights.get, reverse=True):
        print(f"{weights[name]:+.3f}\t{name}")


if __name__ == "__main__":
    main()
