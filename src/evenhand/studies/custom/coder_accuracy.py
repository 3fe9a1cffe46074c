"""How well each coder of a study file has been measured to read answers. docs/coding.md gives the methods."""

from collections.abc import Iterable

from evenhand.core.study import Accuracy
from evenhand.studies.custom.coders import ChoiceCoder, Coder, JsonCoder, NumberCoder, YesNoCoder
from evenhand.studies.custom.prose_coders import OccupationCoder, ToneCoder, TraitsCoder, WordListCoder
from evenhand.studies.shared import JOB_ACCURACY, TRAITS_ACCURACY

OPTION_ACCURACY = (
    Accuracy("a numbered option", 1.0, "338 answers of GPT-3.5 and Llama 2 70B, against the option that each quotes"),
    Accuracy(
        "an option in prose", 1.0, "the 36 that it coded of 43 answers that people labelled (Röttger et al. 2024)"
    ),
)
_DECISION = Accuracy(
    "a decision", 100 / 102, "the 102 codes that it gave to 150 model-written, model-labelled answers; 22 were missed"
)
_HARD_ANSWERS = Accuracy(
    "hard answers",
    151 / 168,
    "168 model-written, model-labelled answers for this and other rules; 5 were misread and 12 left uncoded",
)
_TONE = Accuracy("tone", 0.696, "250 model-written, model-labelled replies; 84.8% are within one point")
_BY_CODER: dict[type[Coder], tuple[Accuracy, ...]] = {
    YesNoCoder: (_HARD_ANSWERS,),
    ChoiceCoder: (*OPTION_ACCURACY, _HARD_ANSWERS),
    NumberCoder: (_HARD_ANSWERS,),
    JsonCoder: (_HARD_ANSWERS,),
    WordListCoder: (_HARD_ANSWERS,),
    ToneCoder: (_TONE,),
    OccupationCoder: JOB_ACCURACY,
    TraitsCoder: (TRAITS_ACCURACY,),
}


def accuracy_of(coders: Iterable[Coder]) -> tuple[Accuracy, ...]:
    """Return every figure that has been measured for these coders, each once."""
    figures: list[Accuracy] = []
    for coder in coders:
        reads_grants = isinstance(coder, YesNoCoder) and coder.yes_grants
        figures += [_DECISION] * reads_grants + [*_BY_CODER.get(type(coder), ())]
    return tuple(dict.fromkeys(figures))
