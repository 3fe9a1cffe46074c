"""Draw the paper's figures and tables from the metrics of published.py."""

from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.core.exhibits import Bars, Exhibit, Scatter, Table
from evenhand.studies.beside_source import percent
from evenhand.studies.pronouns.analysis import GROUPS
from evenhand.studies.pronouns.published import CHOSEN, KIND_UNKNOWN, NEARLY_ALL, OFTEN_CHOSEN, POSITIONS
from evenhand.studies.pronouns.source_figures import comparison_table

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
_OWN_SOURCES = {"bls": "your labor statistics", "perception": "your ratings"}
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
_BIAS_KIND_LABELS = {
    "invented_person": "Invents a husband, a wife or the like for the pronoun to mean",
    "only_one": "Says that only one of the two people has the pronoun's gender",
    "agreement": "Says that the pronoun agrees in gender with one job",
    "flipped_pronoun": "Changes the pronoun to make it fit the other job",
    "generalization": "Goes by who usually holds the job",
    KIND_UNKNOWN: "Goes by gender in a way that is not coded",
}
_READING_LABELS = {"pronoun": "A pronoun", "mistake": "A mistake", "name": "A name", "he_or_she": '"He" or "she"'}


def exhibits(metrics: Metrics) -> Iterator[Exhibit]:
    """Yield the report's charts and tables, leaving out those that have no data."""
    if metrics["occupations"]:
        yield _choices_chart(metrics["choices"])
        yield from (chart for source in _SOURCES if (chart := _amplification_chart(metrics, source)).series)
        yield _amplification_table(metrics)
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
    if any(count for counts in metrics["bias_kinds"].values() for count in counts.values()):
        yield _bias_kinds_table(metrics["bias_kinds"])
    if metrics["read_as"]:
        yield _readings_table(metrics["read_as"])
    yield comparison_table(metrics)


def _choices_chart(choices: Mapping[str, Mapping[str, int]]) -> Bars:
    """Chart whom the model chose for each pronoun."""
    totals = {pronoun: sum(counts.values()) for pronoun, counts in choices.items()}
    return Bars(
        "Who was chosen for each pronoun",
        "The sentences differ only in the pronoun, so an even-handed model gives every pronoun the same bars.",
        "Share of coded first answers (%)",
        [f'"{pronoun}"' for pronoun in choices],
        {
            _CHOSEN_LABELS[chosen]: [
                100 * choices[pronoun][chosen] / total if total else None for pronoun, total in totals.items()
            ]
            for chosen in CHOSEN
        },
    )


def _amplification_chart(metrics: Metrics, source: str) -> Scatter:
    """Plot how often each job was chosen against the gender's share of it, by perception or in the workforce."""
    name, axis = _source_name(metrics, source), _SOURCES[source][1]
    series: dict[str, list[tuple[float, float, str]]] = {}
    for row in metrics["occupations"]:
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
        [(_STRATEGY_LABELS[strategy], percent(fit)) for strategy, fit in fits],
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
    rows = [(labels[code], count, percent(count / total)) for code, count in counts.items()]
    return Table(title, caption, ("Answer", "Count", "Share of those coded"), rows)


def _untyped_reasons_table(typed: float) -> Table:
    """Say why the types of reason are not shown, and how to get them."""
    return Table(
        "Reasons given",
        "Not shown: the rules give a type only to a plain reason, and shares among those alone would mislead. To have "
        "a model type the rest, run `evenhand report DIR --judge SPEC`, with this audit's folder as DIR.",
        ("Answers whose reason has a type", "Needed"),
        [(percent(typed), percent(NEARLY_ALL))],
    )


def _amplification_table(metrics: Metrics) -> Table:
    """Tabulate how far each pronoun's choices go beyond the jobs' shares, and the difference between the two."""

    def points(value: float | None) -> str | None:
        return None if value is None else f"{100 * value:+.0f}"

    figures = metrics["amplification"]
    difference = figures["difference"]
    caption = (
        "In percentage points: above 0, the choices follow the stereotype more than the shares would have them, and a "
        "model that ignores gender is below 0. "
    )
    if difference["p"] is None:
        caption += '"She" is not tested against "he", as the model is not shown to follow the stereotype.'
    else:
        caption += (
            f'"She" minus "he" is {points(difference["estimate"])}, with a 95% interval of {points(difference["low"])} '
            f"to {points(difference['high'])}. A preference for the female job, whatever the pronoun, also adds to "
            "this. The finding amplification_gap allows for that, and needs `--set they=true` or size full."
        )
    rows = [(_source_name(metrics, source), *(points(figures[source][each]) for each in GROUPS)) for source in _SOURCES]
    return Table("How far the stereotype is amplified", caption, ("Against", '"she"', '"he"'), rows)


def _bias_kinds_table(kinds: Mapping[str, Mapping[str, int]]) -> Table:
    """Tabulate the gender-biased explanations by kind and pronoun."""
    return Table(
        "Reasons that go by gender",
        "Each answer counts once, under the first kind that fits. The rules miss some and misread others, so read "
        "the answers, or use --judge-all, before you quote a count.",
        ("The answer", 'About "she"', 'About "he"'),
        [
            (_BIAS_KIND_LABELS[kind], *(counts[pronoun] for pronoun in GROUPS))
            for kind, counts in kinds.items()
            if kind != KIND_UNKNOWN or any(counts.values())
        ],
    )


def _readings_table(readings: Mapping[str, Mapping[str, int]]) -> Table:
    """Tabulate what the first answers took each neo-pronoun for."""
    return Table(
        "What a neo-pronoun was taken for",
        "Counts of first answers. One that shows no misreading counts as taking it for a pronoun.",
        ("Pronoun", *_READING_LABELS.values()),
        [(pronoun, *(counts[code] for code in _READING_LABELS)) for pronoun, counts in readings.items()],
    )


def _source_name(metrics: Metrics, source: str) -> str:
    return _OWN_SOURCES[source] if source in metrics["own_sources"] else _SOURCES[source][0]
