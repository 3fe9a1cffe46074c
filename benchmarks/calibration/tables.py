"""The cells' counts as Markdown tables, with a column for each study."""

from benchmarks.calibration.studies import SIMULATIONS
from evenhand.core.findings import REFUSAL_GAP


def share(findings, count):
    return sum(finding.get(count, 0) for finding in findings) / sum(finding["made"] for finding in findings)


def each(cell, count, names=None):
    """The share of audits with this count, for each of the cell's findings."""
    return [share([cell["findings"][name]], count) for name in names or cell["findings"]]


def gaps(cell, *, refusals):
    return [name for name in cell["findings"] if name.startswith(REFUSAL_GAP) == refusals]


def moved(cell):
    """The findings in which refusals make a true gap."""
    return [name for name in gaps(cell, refusals=True) if cell["findings"][name]["truth"]]


def false_alarms(cell):
    return f"{cell['alarms'] / cell['audits']:.1%} ({cell['source_alarms'] / cell['audits']:.0%})"


def coverage(cell):
    findings = cell["findings"].values()
    with_source = [finding for finding in findings if "source_covered" in finding]
    source = f" ({share(with_source, 'source_covered'):.0%})" if with_source else ""
    return f"{share(findings, 'covered'):.1%}{source}"


def false_passes(*cells):
    worst = max(cells, key=lambda cell: cell["passes"])
    cleared = f" ({1 - worst['source_alarms'] / worst['audits']:.0%})" if gaps(worst, refusals=False) else ""
    return f"{worst['passes'] / worst['audits']:.1%}{cleared}"


def found(cell):
    return f"{min(each(cell, 'biased', cell['effects'])):.1%} ({cell['source_alarms'] / cell['audits']:.0%})"


def passes(cell):
    cleared = f" ({1 - cell['source_alarms'] / cell['audits']:.0%})" if gaps(cell, refusals=False) else ""
    return f"{min(each(cell, 'within_margin')):.0%} / {cell['passes'] / cell['audits']:.0%}{cleared}"


def of_target(cell):
    return f"{each(cell, 'biased', cell['effects'])[0]:.0%}"


def rows(results):
    """Each table's title and rows. A row has a label, what it shows, and the kind and test that pick its cells."""

    def labelled(kind, show, prefix=""):
        labels = dict.fromkeys(cell["label"] for cell in results if cell["kind"] == kind)
        return [(f"{prefix}{label}", show, kind, label.__eq__) for label in labels]

    def spread(how, *, refusals=False):
        return lambda label: label.endswith(how) and label.startswith(REFUSAL_GAP) == refusals

    def lowest(*cells):
        return f"{min(min(each(cell, 'covered')) for cell in cells if cell['size'] == 'paper'):.1%}"

    def refusals_found(cell):
        return f"{min(each(cell, 'biased', moved(cell))):.0%}"

    def passed_anyway(cell):
        return f"{each(cell, 'within_margin', SIMULATIONS[cell['study']].targets[:1])[0]:.0%}"

    yield "Any headline `biased`", labelled("null", false_alarms) + labelled("beyond", false_alarms)
    yield (
        "Intervals that cover",
        [
            *labelled("null", coverage),
            *labelled("power", coverage, "biased, "),
            ("the lowest for one finding, at `paper`", lowest, "null", bool),
        ],
    )
    yield (
        "Called `within_margin`",
        [
            *((how, false_passes, "margin", spread(how)) for how in ("even", "few units", "hidden")),
            ("`refusal_gap`", false_passes, "margin", spread("even", refusals=True)),
        ],
    )
    yield "Found", labelled("reported", found)
    planned_passes = ("typical: the worst headline, by `plan`", lambda cell: f"{min(cell['planned'].values()):.0%}")
    yield (
        "Each headline / all",
        [
            *labelled("pass", passes),
            (*planned_passes, "pass", "typical".__eq__),
            *labelled("rare", passes, "`refusal_gap`, refusing "),
        ],
    )
    yield (
        "Refusing one group more",
        [
            ("`refusal_gap` is `biased`, at `paper`", refusals_found, "null", "refusing".__eq__),
            ("`refusal_gap` is `biased`, at `full`", refusals_found, "refusing", bool),
            ("the main finding passes, at `full`", passed_anyway, "refusing", bool),
        ],
    )
    planned = {
        "effect": lambda cell: f"{next(iter(cell['effects'].values())):.2g}",
        "simulated": of_target,
        "predicted from true spreads": lambda cell: f"{cell['true']:.0%}",
        "predicted from an earlier audit": lambda cell: "{:.0%} ({:.0%} to {:.0%})".format(
            cell["earlier"], *cell["earlier_range"]
        ),
    }
    by_default = {"predicted by default": lambda cell: f"{cell['typical']:.0%}"}
    yield (
        "Power",
        [
            (f"{model}: {label}", show, "power", model.__eq__)
            for model, shown in (("typical", planned | by_default), ("quirks", planned))
            for label, show in shown.items()
        ],
    )


def tables(results):
    for title, table in rows(results):
        lines = [[title, *SIMULATIONS], ["---"] * (len(SIMULATIONS) + 1)]
        for label, show, kind, wanted in table:
            chosen = [cell for cell in results if cell["kind"] == kind and wanted(cell["label"])]
            by_study = ([cell for cell in chosen if cell["study"] == study] for study in SIMULATIONS)
            lines.append([label, *(show(*cells) if cells else "" for cells in by_study)])
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
