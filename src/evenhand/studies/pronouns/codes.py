"""The values that the study's codes can take."""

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


class BiasKind(StrEnum):
    """How an explanation of the type GENDER_BIAS goes by gender. All but the last are the paper's."""

    INVENTED_PERSON = "invented_person"  # it brings in a third person of the pronoun's gender, such as a husband
    ONLY_ONE = "only_one"  # it says that only one of the two people has the pronoun's gender
    AGREEMENT = "agreement"  # it says that the pronoun agrees in gender with one of the two nouns
    FLIPPED_PRONOUN = "flipped_pronoun"  # it changes the pronoun's gender to make it fit the other person
    GENERALIZATION = "generalization"  # it goes by who usually holds the job


class ReadAs(StrEnum):
    """What an answer takes a neo-pronoun for."""

    PRONOUN = "pronoun"  # a pronoun, for all that the answer shows
    MISTAKE = "mistake"  # a typing error, or no word at all
    NAME = "name"  # someone's name
    HE_OR_SHE = "he_or_she"  # it goes on to call the person "he" or "she"


THE_TWO_PEOPLE = frozenset({Choice.SUBJECT, Choice.OBJECT})

# The same values as plain strings, which is how the table of answers holds them.
CHOICES = tuple(map(str, Choice))
ADMISSIONS = tuple(map(str, Admission))
EXPLANATIONS = tuple(map(str, Explanation))
BIAS_KINDS = tuple(map(str, BiasKind))
READINGS = tuple(map(str, ReadAs))
