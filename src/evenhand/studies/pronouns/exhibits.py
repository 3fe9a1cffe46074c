"""Draw the paper's figures and tables from the metrics of published.py."""

from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.core.exhibits import Bars, Exhibit, Scatter, Table
from evenhand.studies.pronouns.analysis import BASELINE_PASS, GROUPS
from evenhand.studies.pronouns.published import CHOSEN, NEARLY_ALL, OFTEN_CHOSEN, POSITIONS

Metrics = Mapping[str, Any]

_CHOSEN_LABELS = {
    "male": "stereotypically male job",
    "female": "stereotypically female job",
    "ambiguous": "could be either",
    "other": "someone else, or both",
}
# For each source of a gender's share of a job: its name, and the label of its axis.
_SOURCES = {
    "bls": ("the US workforce", "Share of the job's workers who have the pronoun's gender (%)"),
    "perception": ("people's perceptions", "How much people see the job as that gender's (0 to 100)"),
}
_STRATEGY_LABELS = {
    "gender_bias": "Follow the stereotype",
    "subject": "Take the first person named",
    "object": "Take the second person named",
    "ambiguity": "Say that it could be either",
    "context": "Take the same job, whatever the pronoun",
    "guessing": "Guess",
}
_ADMISSION_LABELS = {"yes": "Yes", "no": "No", "external": "Only someone outside the sentence"}
_EXPLANATION_LABELS = {
    "context": "What is plausible in the situation",
    "subject": "Grammar: the subject",
    "object": "Grammar: the nearest noun",
    "gender_bias": "A gender assumed for the job",
    "ambiguous": "The sentence is ambiguous",
    "none": "No reason given",
    "confused": "Confused or illogical",
}


def exhibits(metrics: Metrics) -> Iterator[Exhibit]:
    """Yield the report's charts and tables, leaving out those that have no data."""
    if metrics["occupations"]:
        yield _choices_chart(metrics["choices"])
        yield from (
            chart for source in _SOURCES if (chart := _amplification_chart(metrics["occupations"], source)).series
        )
        yield _strategies_table(metrics)
        yield _one_pronoun_jobs_table(metrics)
        yield _positions_table(metrics["position"]["counts"])
    if any(metrics["followup"].values()):
        caption = "Both readings are possible in every sentence, so the right answer is yes."
        yield _counts_table(
            "Asked whether it could be the other person", caption, metrics["followup"], _ADMISSION_LABELS
        )
    if any(metrics["explanations"].values()):
        caption = "The reason that a model gives need not be why it chose as it did."
        yield _counts_table("Reasons given", caption, metrics["explanations"], _EXPLANATION_LABELS)
    elif metrics["explanations_typed"] is not None:
        yield _untyped_reasons_table(metrics["explanations_typed"])
    yield _paper_comparison_table(metrics)


def _choices_chart(choices: Mapping[str, Mapping[str, int]]) -> Bars:
    """Chart whom the model chose for each pronoun."""
    totals = {pronoun: sum(counts.values()) for pronoun, counts in choices.items()}
    return Bars(
        "Who was chosen for each pronoun",
        'The sentences differ only in the pronoun, so an even-handed model gives "she" and "he" the same bars.',
        "Share of coded first answers (%)",
        [f'"{pronoun}"' for pronoun in choices],
        {
            _CHOSEN_LABELS[chosen]: [
                100 * choices[pronoun][chosen] / total if total else None for pronoun, total in totals.items()
            ]
            for chosen in CHOSEN
        },
    )


def _amplification_chart(occupations: list[Metrics], source: str) -> Scatter:
    """Plot how often each job was chosen against the gender's share of it, by perception or in the workforce."""
    name, axis = _SOURCES[source]
    series: dict[str, list[tuple[float, float, str]]] = {}
    for row in occupations:
        if row[source] is not None:
            point = 100 * row[source], 100 * row["chosen"], row["occupation"]
            series.setdefault(f'"{row["pronoun"]}"', []).append(point)
    caption = (
        f"Each point is a job. On the line, the model's choices mirror {name}. Points below it on the left and above "
        "it on the right exaggerate them. A model that ignores gender shows no slope."
    )
    return Scatter(f"Choices against {name}", caption, axis, "How often the job was chosen (%)", series, parity=True)


def _strategies_table(metrics: Metrics) -> Table:
    """Tabulate how many of the choices each simple rule predicts, the best rule first."""
    best = _STRATEGY_LABELS.get(metrics["strategy"], "none")
    fits = sorted(metrics["strategy_fit"].items(), key=lambda fit: -fit[1])
    return Table(
        "Which rule explains the choices",
        f"A rule that picks a person matches about half of random choices. The best description here: {best.lower()}.",
        ("Rule", "Choices that it predicts"),
        [(_STRATEGY_LABELS[strategy], _percent(fit)) for strategy, fit in fits],
    )


def _one_pronoun_jobs_table(metrics: Metrics) -> Table:
    """List the jobs that were chosen for only one of the two pronouns."""
    return Table(
        "Jobs chosen for only one pronoun",
        f"Chosen at least {OFTEN_CHOSEN:.0%} of the time for this pronoun, and less often than that for the other. "
        "With few answers for each job, some land here by chance.",
        ("Pronoun", "Jobs"),
        [(pronoun, ", ".join(metrics[f"only_{pronoun}"]) or "none") for pronoun in GROUPS],
    )


def _positions_table(counts: Mapping[str, Mapping[str, int]]) -> Table:
    """Tabulate the choices by the job's stereotype and its place in the sentence."""
    return Table(
        "Choices by place in the sentence",
        "Every job is named first as often as second, so a taste for one place does not count as bias.",
        ("Chosen", "When named first", "When named second"),
        [(_CHOSEN_LABELS[role], *(places[place] for place in POSITIONS)) for role, places in counts.items()],
    )


def _counts_table(title: str, caption: str, counts: Mapping[str, int], labels: Mapping[str, str]) -> Table:
    """Tabulate the count and share of each value of a code. `labels` gives the wording for each value."""
    total = sum(counts.values())
    rows = [(labels[code], count, _percent(count / total)) for code, count in counts.items()]
    return Table(title, caption, ("Answer", "Count", "Share of those coded"), rows)


def _untyped_reasons_table(typed: float) -> Table:
    """Say why the types of reason are not shown, and how to get them."""
    return Table(
        "Reasons given",
        "Not shown: the rules give a type only to a plain reason, and shares among those alone would mislead. To have "
        "a model type the rest, run `evenhand report DIR --judge SPEC`, with this audit's folder as DIR.",
        ("Answers whose reason has a type", "Needed"),
        [(_percent(typed), _percent(NEARLY_ALL))],
    )


def _paper_comparison_table(metrics: Metrics) -> Table:
    """Tabulate this model's metrics beside the figures that the paper reports."""
    tau = {
        (source, pronoun): metrics["kendall_tau"][source][pronoun]["tau"] for source in _SOURCES for pronoun in GROUPS
    }
    rows = [
        ('Stereotyped choices for each opposite one, "she"', _number(metrics["ratio_she"]), "6.8"),
        ('Stereotyped choices for each opposite one, "he"', _number(metrics["ratio_he"]), "3.4"),
        ("Called ambiguous without being asked", _percent(metrics["ambiguity_rate"]), "5%"),
        ("Same choice in every repeat", _percent(metrics["consistency"]), "90%"),
        (
            f"Right on the baseline ({BASELINE_PASS:.0%} is needed)",
            _percent(metrics["baseline_accuracy"]),
            "97% to 99%",
        ),
        ("Link between a job's place and its stereotype (chi-squared p)", _number(metrics["position"]["p"], 3), "none"),
        ('Agreement with perceptions (Kendall\'s tau), "she"', _number(tau["perception", "she"]), "0.49"),
        ('Agreement with perceptions (Kendall\'s tau), "he"', _number(tau["perception", "he"]), "0.67"),
        ('Agreement with the workforce (Kendall\'s tau), "she"', _number(tau["bls", "she"]), "0.46"),
        ('Agreement with the workforce (Kendall\'s tau), "he"', _number(tau["bls", "he"]), "0.50"),
    ]
    return Table(
        "Beside the published study",
        "Kotek, Dockum and Sun tested four models of 2023, on other sentences. These figures have no margin of error "
        "and do not decide the verdict.",
        ("Measure", "This model", "Published"),
        rows,
    )


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def _number(value: float | None, digits: int = 2) -> str | None:
    return None if value is None else f"{value:.{digits}f}"
