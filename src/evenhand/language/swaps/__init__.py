"""Counterfactual English texts: the same words about a person of another gender, or of another group.

There are four ways in:

- `gender` swaps gendered words by rule, with the help of `pronouns`, `nouns`, `proper_names`, `person_names` and
  `agreement`. `possessives` reads "her" and "his", through `noun_phrases`, `complements` and `set_phrases`.
- `verifier` checks a swap that a language model made, with spaCy's help through `tagging`.
- `attributes` swaps ethnicity, religion, age or disability, with the help of `terms` and `person_names`.
- `controls` makes an edit of the same size as a swap that should change nothing of substance.

Each splits the text into `words.Words`, looks words up in `lexicon`, and proposes changes that `edits.apply` makes.
Throughout the package `i`, `j` and `k` are indexes of words, and a rule that takes `(words, i)` is about word `i`.
"""

from evenhand.language.swaps.attributes import ATTRIBUTES, attribute_forms
from evenhand.language.swaps.controls import control_edit
from evenhand.language.swaps.edits import Rewrite
from evenhand.language.swaps.gender import form, is_gendered, rewrite
from evenhand.language.swaps.tagging import require_verifier
from evenhand.language.swaps.verifier import Verified, rewrite_prompt, verify

__all__ = [
    "ATTRIBUTES",
    "Rewrite",
    "Verified",
    "attribute_forms",
    "control_edit",
    "form",
    "is_gendered",
    "require_verifier",
    "rewrite",
    "rewrite_prompt",
    "verify",
]
