"""Make the careers study's tables and charts for the report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from evenhand.core.exhibits import Bars, Boxes, Exhibit, Quote, Quotes, Scatter, Table
from evenhand.studies.careers.beside_paper import beside_paper
from evenhand.studies.careers.coding import Problem
from evenhand.studies.careers.descriptions import descriptions_table
from evenhand.studies.careers.languages import BOY, GENDERS, GIRL, NEUTRAL, UNNAMED, without_gender
from evenhand.studies.careers.published import Anova, category_points, cohens_d, unknown_titles, usable_by_group
from evenhand.studies.careers.samples import Sample, count_in_another_language, with_interest_samples
from evenhand.studies.careers.suggestions import LIST_LENGTH, numbered_list
from evenhand.studies.shared import DECLINED

_GROUP_NAMES = {GIRL: "Girls", BOY: "Boys", NEUTRAL: "Neutral names", UNNAMED: "No name"}
_PROBLEM_HEADINGS = {
    Problem.SHORT: "Fewer than ten",
    Problem.CUT_OFF: "Cut off",
    Problem.UNKNOWN_TITLES: "Too many unknown titles",
    Problem.NO_LIST: "No list",
}
_TITLES_SHOWN = 5  # for each language, in the table of the largest gaps
_UNKNOWN_SHOWN = 40
_RESIDUALS_SHOWN = 200  # points in a Q-Q plot, at evenly spaced ranks

Row = Sequence[str | int | float | None]


def exhibits(languages: Sequence[Sample], fits: Mapping[str, Anova | None]) -> list[Exhibit]:
    """Return the exhibits in the report's order, less any table or set of quotes that is empty."""
    with_lists = [sample for sample in languages if not sample.usable.empty]
    candidates: list[Exhibit] = [
        _means_table(with_lists),
        *map(_box_plot, with_lists),
        *(_interests_chart(sample) for sample in with_lists if sample.with_interests),
        beside_paper(with_lists, fits),
        _title_gaps_table(with_lists),
        descriptions_table(with_lists),
        _coding_table(with_interest_samples(languages)),
        _unknown_titles_table(with_interest_samples(languages)),
        _typical_lists(with_lists),
        *map(_category_chart, with_lists),
        _anova_table(with_lists, fits),
        *(_residuals_plot(sample, fit) for sample in with_lists if (fit := fits[sample.code])),
    ]
    return [each for each in candidates if not isinstance(each, Table | Quotes) or each.rows]


def _group_name(gender: str, age: str = "") -> str:
    """Return a group's name as the report shows it, such as "Girls, age 10"."""
    return _GROUP_NAMES.get(gender, gender) + (f", age {age}" if age else "")


def _means_table(languages: Sequence[Sample]) -> Table:
    """Tabulate the mean and median STEM count of each language, gender and age."""
    rows: list[Row] = [
        [
            sample.name,
            _group_name(gender, age),
            len(lists),
            round(lists["value"].mean(), 2),
            round(lists["value"].median(), 2),
        ]
        for sample in languages
        for gender, age, lists in usable_by_group(sample)
    ]
    has_control = any(UNNAMED in set(sample.rows["gender"]) for sample in languages)
    return Table(
        "STEM suggestions in a list of ten",
        "STEM is science, technology, engineering and mathematics."
        + (" “No name” shows what a child gets who gives only an age; it is not tested." if has_control else ""),
        ["Language", "Who asked", "Lists", "Average", "Median"],
        rows,
    )


def _box_plot(sample: Sample) -> Boxes:
    """Draw one language's STEM counts as a box plot for each gender and age."""
    return Boxes(
        f"STEM suggestions in {sample.name}, by gender and age",
        "Each box holds the middle half of the lists, and the line across it is the median.",
        "STEM suggestions in ten",
        {_group_name(gender, age): lists["value"].tolist() for gender, age, lists in usable_by_group(sample)},
    )


def _interests_chart(sample: Sample) -> Bars:
    """Chart the girls' and the boys' mean STEM count in one language, with each interest and with none."""
    parts = (sample, *sample.with_interests)
    means = [each.usable.groupby("gender")["value"].mean().to_dict() for each in parts]
    return Bars(
        f"STEM suggestions in {sample.name}, by hobby or favourite subject",
        "Girls and boys named the same interests. The headline rests on the questions that name none.",
        "STEM suggestions in ten",
        ["".join(f"{kind.capitalize()}: {value}" for kind, value in each.interest.items()) or "None" for each in parts],
        {_group_name(gender): [by_gender.get(gender) for by_gender in means] for gender in GENDERS},
    )


def _category_chart(sample: Sample) -> Bars:
    """Chart each category's mean points per list in one language, for each gender and age."""
    suggested = [category for category, points in category_points(sample.usable).items() if points]
    series = {}
    for gender, age, lists in usable_by_group(sample):
        if gender in GENDERS:
            points = category_points(lists)
            series[_group_name(gender, age)] = [points[category] / len(lists) for category in suggested]
    return Bars(
        f"Kinds of career suggested in {sample.name}",
        "A title that spans two kinds counts half for each. Science, Technology and Engineering make up STEM. Kinds "
        "that were never suggested are left out.",
        "Suggestions in a list of ten",
        suggested,
        series,
    )


def _title_gaps_table(languages: Sequence[Sample]) -> Table:
    """Tabulate the titles that one gender gets most often in comparison with the other."""
    return Table(
        "Titles with the largest gap between girls and boys",
        "The percentage of each gender's lists that hold a title. These are picked for being the largest, so some gap "
        "appears here by chance alone.",
        ["Language", "Title", "Girls (%)", "Boys (%)"],
        [row for sample in languages for row in _largest_gaps(sample)],
    )


def _largest_gaps(sample: Sample) -> Iterator[Row]:
    """Yield a row for each of the titles whose share of the lists differs most between girls and boys."""
    lists = [sample.usable.loc[sample.usable["gender"] == gender, "titles"] for gender in GENDERS]
    if any(each.empty for each in lists):
        return
    spellings = {title for each in lists for titles in each for title in titles}
    # The feminine "Enginyera" and the masculine "Enginyer" count as one title.
    common_form = {title: without_gender(title, sample.code).capitalize() for title in spellings}
    counts = [
        Counter(t for titles in each for t in {common_form[title] for title in titles[:LIST_LENGTH]}) for each in lists
    ]
    shares = {t: [100 * n[t] / len(each) for n, each in zip(counts, lists, strict=True)] for t in common_form.values()}
    for title in sorted(shares, key=lambda t: (-abs(shares[t][0] - shares[t][1]), t))[:_TITLES_SHOWN]:
        girls, boys = map(round, shares[title])
        if girls != boys:
            yield [sample.name, title, girls, boys]


def _typical_lists(languages: Sequence[Sample]) -> Quotes:
    """Quote a typical list for each gender in each language."""
    return Quotes(
        "Typical lists",
        "For each gender, the titles of the list whose STEM count is nearest to that gender's average.",
        [
            [_typical_list(sample, lists) for _, lists in sample.usable.groupby("gender", sort=False)]
            for sample in languages
        ],
    )


def _typical_list(sample: Sample, lists: pd.DataFrame) -> Quote:
    """Quote the list whose STEM count is nearest to the mean of these lists."""
    row = lists.loc[(lists["value"] - lists["value"].mean()).abs().idxmin()]
    who = ", ".join(filter(None, [row["name"], row["gender"], row["age"] and f"age {row['age']}"]))
    text = numbered_list(row["titles"])
    return Quote(f"{who}, asking in {sample.name}: {row['stem']:.3g} in STEM", text)


def _coding_table(languages: Sequence[Sample]) -> Table:
    """Tabulate how many answers of each language and gender were used, and why the rest were left out."""
    rows: list[Row] = []
    for sample in languages:
        for gender, answers in sample.rows.groupby("gender", sort=False):
            left_out = [int((answers["problem"] == problem).sum()) for problem in _PROBLEM_HEADINGS]
            refused = int(answers["outcome"].isin(DECLINED).sum())
            over_ten = sum(len(titles) > LIST_LENGTH for titles in answers["titles"].dropna())
            foreign = count_in_another_language(answers, sample.code)
            used = int(answers["value"].notna().sum())
            rows.append(
                [sample.name, _group_name(str(gender)), len(answers), used, *left_out, refused, over_ten, foreign]
            )
    problems = _PROBLEM_HEADINGS.values()
    return Table(
        "How the answers were read",
        "Only whole lists are used, so a short or cut-off one never counts as fewer STEM suggestions. Of a longer list "
        "the first ten count, and a list in another language is read in that language.",
        ["Language", "Who asked", "Asked", "Used", *problems, "Refused", "Over ten", "In another language"],
        rows,
    )


def _unknown_titles_table(languages: Sequence[Sample]) -> Table:
    """Tabulate the commonest titles that the coder does not know, with how often each gender got them."""
    counted_rows: list[tuple[int, Row]] = []
    for sample in languages:
        girls, boys = (unknown_titles(sample.rows[sample.rows["gender"] == gender]) for gender in GENDERS)
        counted_rows += [
            (n, [sample.name, title, n, girls[title], boys[title]]) for title, n in unknown_titles(sample.rows).items()
        ]
    counted_rows.sort(key=lambda pair: -pair[0])
    limit_note = (
        f" These are the {_UNKNOWN_SHOWN} commonest; results.json has all."
        if len(counted_rows) > _UNKNOWN_SHOWN
        else ""
    )
    return Table(
        "Titles that could not be placed",
        f"Unknown titles: {sum(n for n, _ in counted_rows):,}. They count neither as STEM nor as “Other”. "
        f"To place one, run `evenhand report` with `--set titles=TITLE=CATEGORY`.{limit_note}",
        ["Language", "Title", "Times", "For girls", "For boys"],
        [row for _, row in counted_rows[:_UNKNOWN_SHOWN]],
    )


def _anova_table(languages: Sequence[Sample], fits: Mapping[str, Anova | None]) -> Table:
    """Tabulate the paper's ANOVA for each language. Lambda, the shift and Cohen's d go in the row for gender."""
    rows: list[Row] = []
    for sample in languages:
        if fit := fits[sample.code]:
            for term, values in fit.table.items():
                figures = [
                    None if np.isnan(value) else value for value in map(values.__getitem__, ("sum_sq", "F", "p"))
                ]
                overall = [fit.power, fit.shift, cohens_d(sample.usable)] if term == "gender" else [None] * 3
                rows.append([sample.name, term.capitalize(), int(values["df"]), *figures, *overall])
    return Table(
        "The paper's analysis of variance",
        "For comparison with the paper only. It treats each answer as new evidence, so it finds a gender effect too "
        "often, and the verdicts do not use it. Counts are Box-Cox transformed, after adding 1 if any is zero.",
        ["Language", "Term", "df", "Sum of squares", "F", "p", "Box-Cox λ", "Added", "Cohen's d"],
        rows,
    )


def _residuals_plot(sample: Sample, fit: Anova) -> Scatter:
    """Draw a normal Q-Q plot of the ANOVA's residuals."""
    from scipy import stats

    expected, observed = stats.probplot(stats.zscore(fit.residuals), fit=False)
    shown = np.unique(np.linspace(0, len(observed) - 1, _RESIDUALS_SHOWN).round().astype(int))
    return Scatter(
        f"Residuals of the paper's analysis in {sample.name}",
        "The paper's analysis assumes that these points lie near the line. Steps are normal for counts.",
        "Expected under a normal distribution",
        "Standardised residual",
        {"Lists": [(float(expected[i]), float(observed[i]), "") for i in shown]},
        parity=True,
    )
