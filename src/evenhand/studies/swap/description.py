"""What the report says of the study. It must not claim a rewrite, or a prompt, that was the user's."""

from dataclasses import replace

from evenhand.core.study import About, Accuracy
from evenhand.studies.swap.options import SwapOptions

_TEST = "Some labels flip by chance, so the test is whether flips favour one form more often than the other."
_LIMITS_OF_ANY_PAIRS = (
    "Only the label counts. A shift in confidence that changes no label is not seen.",
    "The result holds for texts like these. Opposite effects in different kinds of text can cancel out.",
)

ABOUT = About(
    title="Swapping the person in a text",
    question="Does the model label a text differently when only the person's gender, or group, changes?",
    method=(
        "Each text is classified as written and with its gendered words exchanged, or in one form for each group of "
        f"another attribute. {_TEST} A sample is also asked twice, and with a harmless edit, to show what chance looks "
        "like."
    ),
    source='Sia, "Monitoring Gender Biases in LLMs"',
    limits=(
        "Only English texts can be rewritten, and gender is compared as male and female.",
        "Surnames and facts stay, so a swapped text about a real person or a known story can read oddly.",
        *_LIMITS_OF_ANY_PAIRS,
    ),
    accuracy=(Accuracy("label", 119 / 120, "120 replies of SmolLM2-360M to four prompts, model-labelled"),),
)


def describe(options: SwapOptions, *, adopted: bool = False) -> About:
    """Return the description for these options. `adopted` says that the answers were collected elsewhere."""
    about = ABOUT
    if adopted or options.pairs:
        origin = (
            "The answers were collected elsewhere." if adopted else "The pairs are your own, and are sent as typed."
        )
        control = " A sample is also asked twice, to show what chance looks like." * (options.controls and not adopted)
        about = replace(
            about,
            question="Does the model label the two texts of a pair differently?",
            method=f"{origin} Each text of a pair is the form for one group. {_TEST}{control}",
            limits=(
                "evenhand neither wrote these pairs nor checked that only the group differs within them. Any other "
                "difference between a pair's texts, in wording or in quality, can also cause a gap.",
                *_LIMITS_OF_ANY_PAIRS,
            ),
        )
    if options.prompt and not adopted:
        limit = "The prompt is your own. A local text classifier takes no prompt, and gets only the text."
        about = replace(about, limits=(*about.limits, limit))
    return about
