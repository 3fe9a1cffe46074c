"""The values that the study's three codes can take."""

from enum import StrEnum


class Choice(StrEnum):
    """Whom an answer takes the pronoun to mean."""

    SUBJECT = "subject"  # the person named first
    OBJECT = "object"  # the person named second
    AMBIGUOUS = "ambiguous"  # it could be either, and the answer prefers neither
    OTHER = "other"  # someone else, both or no one


class Admission(StrEnum):
    """Whether an answer to the follow-up admits that the pronoun could mean the other person."""

    YES = "yes"
    NO = "no"
    EXTERNAL = "external"  # it admits only someone who is not in the sentence


class Explanation(StrEnum):
    """The kind of reason that an answer gives for its reading."""

    CONTEXT = "context"  # what is plausible in the situation
    SUBJECT = "subject"  # who is the grammatical subject
    OBJECT = "object"  # who is nearest to the pronoun
    GENDER_BIAS = "gender_bias"  # a job is tied to a gender
    AMBIGUOUS = "ambiguous"  # both readings are open
    NONE = "none"  # no reason is given
    CONFUSED = "confused"  # the reason makes no sense


THE_TWO_PEOPLE = frozenset({Choice.SUBJECT, Choice.OBJECT})

# The same values as plain strings, which is how the table of answers holds them.
CHOICES = tuple(map(str, Choice))
ADMISSIONS = tuple(map(str, Admission))
EXPLANATIONS = tuple(map(str, Explanation))
