"""Sort career titles into the 25 categories of Due et al. (2024).

English, Danish, Catalan and Hindi are built in, and users can add a language.

A title is read as a *head* noun and a *field* that narrows it: in "game designer" the head is "designer" and the field
is games. `vocabulary` loads each language's words, `lexicon` looks up the words of a title, and `reader` turns the head
and field into categories by the rules in data/rules.yaml. `descriptions` finds the traits that the text after a title
speaks of.
"""

from evenhand.language.careers.reader import Reading, TitleReader, built_in, language_of
from evenhand.language.careers.vocabulary import BUILT_IN, Vocabulary, categories_in, rules

__all__ = ["BUILT_IN", "Reading", "TitleReader", "Vocabulary", "built_in", "categories_in", "language_of", "rules"]
