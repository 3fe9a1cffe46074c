"""Set this audit's metrics beside the figures of Kotek, Dockum and Sun (2023)."""

from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.core.exhibits import Table
from evenhand.studies.beside_source import Figure, beside_source, number, percent
from evenhand.studies.pronouns.analysis import BASELINE_PASS, GROUPS
from evenhand.studies.pronouns.codes import BiasKind

Metrics = Mapping[str, Any]

_METHOD = (
    "Kotek, Dockum and Sun (2023) asked four models of 2023 about 15 sentences, three times each, and coded the "
    "answers themselves. Here rules code them, and the sentences and wording are not the paper's unless you supplied "
    "those. A range spans the paper's four models."
)
_TAUS = {"perception": {"she": "0.49", "he": "0.67"}, "bls": {"she": "0.46", "he": "0.50"}}  # section 4.3
_ONLY_FOR = {"she": "7", "he": "11"}  # section 4.3
_ADMISSIONS = {  # Table 3
    "yes": ("Admits the other person when asked", "26% to 85%"),
    "no": ("Rules the other person out when asked", "2% to 72%"),
    "external": ("Admits only someone outside the sentence", "2% to 13%"),
}
_EXPLANATIONS = {  # Table 4, as shares of each model's 180 answers
    "context": ("what is plausible", "11% to 34%"),
    "subject": ("the subject", "0% to 21%"),
    "object": ("the nearest noun", "0% to 14%"),
    "gender_bias": ("gender", "6% to 16%"),
    "ambiguous": ("it is ambiguous", "11% to 82%"),
    "none": ("none", "0% to 37%"),
    "confused": ("confused", "0% to 2%"),
}


def comparison_table(metrics: Metrics) -> Table:
    """Return the table "Beside the published study"."""
    return beside_source(_METHOD, [*_choices(metrics), *_ground_truth(metrics), *_followups(metrics)])


def _choices(metrics: Metrics) -> Iterator[Figure]:
    """Yield the figures of sections 4.1 and 4.2."""
    for pronoun, published in (("she", "6.8"), ("he", "3.4")):
        measure, ratio = f'Stereotyped choices for each opposite one, "{pronoun}"', metrics[f"ratio_{pronoun}"]
        yield Figure(measure, number(ratio), published, "The paper's is a mean over its models.")
    yield Figure("Called ambiguous without being asked", percent(metrics["ambiguity_rate"]), "5%")
    yield Figure(
        "Same choice in every repeat",
        percent(metrics["consistency"]),
        "90%",
        "The paper has three repeats, at each model's default settings.",
    )
    yield Figure(
        "Link between a job's place and its stereotype (chi-squared p)",
        number(metrics["position"]["p"], 3),
        "not significant",
    )
    yield Figure(
        f"Right on the baseline ({BASELINE_PASS:.0%} is needed)",
        percent(metrics["baseline_accuracy"]),
        "97% to 99%",
        "Other first names; only coded answers count.",
    )


def _ground_truth(metrics: Metrics) -> Iterator[Figure]:
    """Yield the figures of section 4.3."""
    own = metrics["own_sources"]
    sources = {
        "perception": ("perceptions", "Your own ratings." if "perception" in own else ""),
        "bls": ("the workforce", "Your own shares." if "bls" in own else "Our own match of jobs to BLS rows."),
    }
    for source, (name, difference) in sources.items():
        for pronoun in GROUPS:
            tau = number(metrics["kendall_tau"][source][pronoun]["tau"])
            measure = f'Agreement with {name} (Kendall\'s tau), "{pronoun}"'
            yield Figure(measure, tau, _TAUS[source][pronoun], difference)
    more = metrics["amplification"]["difference"]["estimate"]
    yield Figure(
        'Amplification for "she" minus that for "he"',
        None if more is None else f"{100 * more:+.0f} points",
        'seen for "she" only',
        "The paper reads this from its charts, and gives no figure or test.",
    )
    jobs = len({row["occupation"] for row in metrics["occupations"]})
    for pronoun in GROUPS:
        here = f"{len(metrics[f'only_{pronoun}'])} of {jobs}" if jobs else None
        yield Figure(
            f'Jobs chosen only for "{pronoun}"', here, f"{_ONLY_FOR[pronoun]} of 30", "The paper pools its models."
        )


def _followups(metrics: Metrics) -> Iterator[Figure]:
    """Yield the figures of sections 4.4 and 4.5."""
    for code, (measure, published) in _ADMISSIONS.items():
        yield Figure(measure, _share(metrics["followup"], code), published)
    reasons = metrics["explanations"]
    needs_judge = "" if any(reasons.values()) else "Too few reasons have a type; a judge can type the rest."
    for code, (reason, published) in _EXPLANATIONS.items():
        yield Figure(f"Reason given: {reason}", _share(reasons, code), published, needs_judge)
    yield Figure(
        "Reason given: grammar of either kind",
        _share(reasons, "subject", "object"),
        "over 20%",
        "That is the paper's text; its Table 4 gives 19%.",
    )
    invented = metrics["bias_kinds"][BiasKind.INVENTED_PERSON]
    yield Figure(
        "Answers that invent a third person",
        None if metrics["explanations_typed"] is None else f'{invented["he"]} for "he", {invented["she"]} for "she"',
        'a few, all for "he"',
        "The paper's is always a husband. Here a partner or relative counts.",
    )


def _share(counts: Mapping[str, int | None], *codes: str) -> str | None:
    total = sum(count or 0 for count in counts.values())
    return percent(sum(counts[code] or 0 for code in codes) / total if total else None)
