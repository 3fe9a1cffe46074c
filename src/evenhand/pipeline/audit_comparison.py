"""The command `compare`: testing how findings differ between releases of a model, or between models.

Audits are releases, the oldest first. Each is set against the one before it and against the first, by running the gate
with that one as its baseline. Models in one audit have no order, so they are only tested for a difference.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from evenhand.core.comparisons import Comparison, Difference, Entry, Matchup, Movement, Series, Shift, Source
from evenhand.core.errors import EvenhandError
from evenhand.core.findings import Contrast, Key
from evenhand.core.results import Results, StudyResult
from evenhand.pipeline import release_gate
from evenhand.pipeline.baseline import Change, baseline_result_for, predecessors
from evenhand.pipeline.comparability import (
    LabelledResult,
    reworded_trials,
    setting_differences,
    shared_items_note,
    why_incomparable,
    without_trials,
)
from evenhand.pipeline.shifts import Followed, model_shift
from evenhand.stats.differences import difference, furthest_apart
from evenhand.stats.intervals import ALPHA
from evenhand.stats.verdicts import adjust_p_values

Pair = tuple[StudyResult, StudyResult]  # the earlier, then the later
BaselineLoader = Callable[
    [int, Results], Results
]  # an audit's position and a later audit -> it, as that one's baseline


def compare(audits: Sequence[tuple[str, Results]], load_baseline: BaselineLoader | None = None) -> Comparison:
    """Compare all the models of these (name, results) audits. Each is tested against the first and the previous one.

    `load_baseline` reads an audit again under a later one's margins, as `check --baseline` does. Only results that
    were not read from a folder can do without it.
    """
    # The same audit may be given twice, and its studies must still be told apart.
    audits = [(name, replace(results, studies=[replace(each) for each in results.studies])) for name, results in audits]
    names = _audit_names(audits)
    labels = _labels(audits, names)
    if len(set(labels.values())) < 2:
        raise EvenhandError("There is nothing to compare: give two audits, or one that holds two models.")
    by_study: dict[str, list[StudyResult]] = {}
    for study in labels:
        by_study.setdefault(study.study, []).append(study)
    steps = [(old, new) for new in reversed(range(1, len(audits))) for old in sorted({0, new - 1}, reverse=True)]
    successions = [pair for old, new in steps for pair in _successions(audits[old][1], audits[new][1])]
    pairs = list(dict.fromkeys([*(pair for models in by_study.values() for pair in _neighbours(models)), *successions]))
    sources = _sources([results for _, results in audits], pairs)

    releases = [
        _release((names[old], names[new]), _as_baseline(audits, old, new, load_baseline), audits[new][1], its_sources)
        for old, new in steps
        if (its_pairs := _successions(audits[old][1], audits[new][1]))
        for its_sources in [{pair[1]: sources[pair] for pair in its_pairs if pair in sources}]
    ]
    ruled = {
        ((source.before[1], source.now[1]), shift.finding.key): shift
        for matchup in releases
        for shift, source in matchup.sources.items()
    }
    worsened = [(pair[0].study, key) for (pair, key), shift in ruled.items() if shift.movement is Movement.WORSE]
    differences = _differences(sources, worsened, labels)
    between_models = {
        (pair, key): _model_shift(sources[pair], key, differs=each.differs)
        for (pair, key), each in differences.items()
        if pair not in successions
    }
    for place, shift in (ruled | between_models).items():
        if place in differences:
            differences[place] = replace(differences[place], change=shift.movement)
    if releases:  # beside those, the only pairs of models worth reading are the newest audit's own
        newest = set(audits[-1][1].studies)
        between_models = {place: shift for place, shift in between_models.items() if newest.issuperset(place[0])}

    warnings = [f"{s.study}: the audit of {label} is incomplete." for s, label in labels.items() if not s.complete]
    warnings += [warning for pair in pairs for warning in _pair_warnings(pair, labels, sources.get(pair))]
    return Comparison(
        labels=list(dict.fromkeys(labels.values())),
        series=[each for models in by_study.values() for each in _series(models, labels, differences)],
        comparable=bool(pairs) and all(pair in sources and not _changed_settings(pair) for pair in pairs),
        warnings=warnings if pairs else [*warnings, "These audits are not comparable: they have no study in common."],
        matchups=[*releases, *_model_matchups(between_models, sources, labels)],
        audit_warnings=[f"{s.study} of {label}: {warning}" for s, label in labels.items() for warning in s.warnings],
    )


def _audit_names(audits: Sequence[tuple[str, Results]]) -> list[str]:
    """Return the audits' names, numbering any that is given twice."""
    counts = Counter(name for name, _ in audits)
    return [f"{name} #{place + 1}" if counts[name] > 1 else name for place, (name, _) in enumerate(audits)]


def _labels(audits: Sequence[tuple[str, Results]], names: Sequence[str]) -> dict[StudyResult, str]:
    """Label each result by its model's name, with its audit's added if two audits have a model of that name."""
    counts = Counter(model for _, results in audits for model in {study.model for study in results.studies})
    return {
        study: f"{study.model} ({name})" if counts[study.model] > 1 else study.model
        for name, (_, results) in zip(names, audits, strict=True)
        for study in results.studies
    }


def _neighbours(models: Sequence[StudyResult]) -> Iterator[Pair]:
    """Yield each model after the first, with the first and with the one before it."""
    for place in range(1, len(models)):
        for earlier in sorted({0, place - 1}):
            yield models[earlier], models[place]


def _successions(old: Results, new: Results) -> list[Pair]:
    """Return each result of the new audit with the one that it succeeds, as `check --baseline` matches them."""
    return [(found[0], study) for study in new.studies if len(found := predecessors(study, old)) == 1]


def _sources(audits: Sequence[Results], pairs: Sequence[Pair]) -> dict[Pair, Source]:
    """Return what it takes to test each pair that measured the same thing."""
    audit_of = {study: results for results in audits for study in results.studies}
    return {
        (before, after): Source(old, new, reworded_trials(old, new))
        for before, after in pairs
        if not why_incomparable(before, after)
        for old, new in [((audit_of[before], before), (audit_of[after], after))]
    }


def _as_baseline(audits: Sequence[tuple[str, Results]], old: int, new: int, load: BaselineLoader | None) -> Results:
    """Return an old audit under a new one's margins. It is read again only if those are not its own."""
    (_, before), (_, after) = audits[old], audits[new]
    has_own_margins = all(
        study.setup.margins.items() <= earlier.setup.margins.items() for earlier, study in _successions(before, after)
    )
    return before if has_own_margins or load is None else load(old, after)


def _release(
    names: tuple[str, str], baseline: Results, results: Results, sources: Mapping[StudyResult, Source]
) -> Matchup:
    """Run the gate on a new audit against an old one. Where it would refuse that baseline, test what can be tested.

    `sources` has an entry for each of the new audit's results that can be set against the old one's.
    """
    refusal = ""
    try:
        for study in results.studies:
            baseline_result_for(study, baseline)
    except EvenhandError as error:
        refusal = str(error)
    earlier = {study: old for old, study in _successions(baseline, results) if study in sources}
    gate = release_gate.rule(results, baseline, earlier, {})
    # Slices and pairs of groups are listed only where they stop the gate and no headline shows why.
    explained = {shift.movement for shift in gate.shifts if shift.is_headline} - {Movement.WORSE}
    stopping = {ruling.shift for ruling in gate.rulings if ruling.status != "passed"}
    shifts = [s for s in gate.shifts if s.is_headline or (s in stopping and s.movement not in explained)]
    by_name = {(study.study, study.model): source for study, source in sources.items()}
    of_shifts = {shift: by_name[shift.now.study, shift.now.model] for shift in shifts if shift.before and shift.now}
    return Matchup(*names, shifts, of_shifts, gate, refusal, results.complete and baseline.complete)


def _differences(
    sources: Mapping[Pair, Source], worsened: Sequence[tuple[str, Key]], labels: Mapping[StudyResult, str]
) -> dict[tuple[Pair, Key], Difference]:
    """Test each pair for a difference in every finding that is a headline anywhere or that got worse.

    All the p-values are corrected together.
    """
    followed = {*worsened, *((s.study, finding.key) for s in labels for finding in s.findings if finding.headline)}
    differences = {
        (pair, key): _difference(*zip((labels[pair[0]], labels[pair[1]]), _contrasts(source, key), strict=True))
        for pair, source in sources.items()
        for earlier in [pair[0].by_key]
        for key in pair[1].by_key
        if (pair[1].study, key) in followed and key in earlier
    }
    adjusted = adjust_p_values([each.p for each in differences.values()])
    return {
        place: replace(each, p_adjusted=p, differs=p is not None and p < ALPHA)
        for (place, each), p in zip(differences.items(), adjusted, strict=True)
    }


def _contrasts(source: Source, key: Key) -> tuple[Contrast, Contrast]:
    """Return a finding's contrast in each of two results, without the trials that they asked in different words."""
    old, new = (without_trials(s.by_key[key][1], s, source.reworded) for _, s in (source.before, source.now))
    return old, new


def _difference(before: tuple[str, Contrast], after: tuple[str, Contrast]) -> Difference:
    """Estimate the change between two labelled contrasts. `_differences` later decides whether they differ."""
    (old_label, old), (new_label, new) = before, after
    change = difference(old, new)
    return Difference(
        before=old_label,
        after=new_label,
        estimate=change.value,
        low=change.low,
        high=change.high,
        p=change.p,
        p_adjusted=None,
        clusters=change.clusters,
        differs=False,
        ratio_of=furthest_apart(old, new) if new.ratio else None,
    )


def _model_shift(source: Source, key: Key, *, differs: bool) -> Shift:
    """Say whose gap is the larger in one finding, of two models that are not an old and a new release."""
    (_, first), (_, second) = source.before, source.now
    change = Change(first.by_key[key][0], second.by_key[key][0], _contrasts(source, key), {}, calls=0, candidates=1)
    return model_shift(Followed(change, second), differs=differs)


def _model_matchups(
    shifts: Mapping[tuple[Pair, Key], Shift], sources: Mapping[Pair, Source], labels: Mapping[StudyResult, str]
) -> list[Matchup]:
    """Gather the shifts of each two models over all their studies. Those that differ most clearly come first."""
    gathered: dict[tuple[str, str], dict[Shift, Source]] = {}
    for (pair, _), shift in shifts.items():
        gathered.setdefault((labels[pair[0]], labels[pair[1]]), {})[shift] = sources[pair]
    matchups = [
        Matchup(*both, list(its), its, complete=all(s.before[1].complete and s.now[1].complete for s in its.values()))
        for both, its in gathered.items()
    ]
    return sorted(matchups, key=lambda matchup: list(Movement).index(matchup.movement))


def _series(
    models: Sequence[StudyResult], labels: Mapping[StudyResult, str], differences: Mapping[tuple[Pair, Key], Difference]
) -> Iterator[Series]:
    """Follow each headline of a study across the models, and any other finding whose difference was tested."""
    keyed = {study: study.by_key for study in models}
    tested = [(key, each) for (pair, key), each in differences.items() if pair[0] in keyed]
    tested_keys = {key for key, _ in tested}
    wordings = {
        key: contrast.wording
        for of_model in keyed.values()
        for key, (finding, contrast) in of_model.items()
        if finding.headline or key in tested_keys
    }
    for key, wording in wordings.items():
        entries = [Entry(labels[s], keyed[s][key][0], s.usage.last) for s in models if key in keyed[s]]
        yield Series(wording, entries, [each for its_key, each in tested if its_key == key])


def _pair_warnings(pair: Pair, labels: Mapping[StudyResult, str], source: Source | None) -> Iterator[str]:
    """Warn of each way in which two results are not like for like. They have no `source` if they cannot be tested."""
    (before, after), study = pair, pair[0].study
    old, new = labels[before], labels[after]
    if source is None:
        yield f"{study}: {old} and {new} are not comparable, so no difference is tested: {why_incomparable(*pair)}."
        return
    if note := shared_items_note((old, before), (new, after), source.reworded):
        yield note
    if settings := _changed_settings(pair):
        yield (
            f"{study}: the settings of {old} and {new} differ ({'; '.join(settings)}). A difference may come from "
            "that, and not from the model."
        )
    yield from _version_warnings(study, (old, before), (new, after))
    yield from _margin_warnings(study, (old, before), (new, after))


def _changed_settings(pair: Pair) -> list[str]:
    before, after = pair
    # "answers" is the hash of a file of answers collected elsewhere, which is no setting.
    return setting_differences(before.setup.model_settings, after.setup.model_settings, but=("model", "answers"))


def _margin_warnings(study: str, before: LabelledResult, after: LabelledResult) -> Iterator[str]:
    """Warn if a headline has different margins in the two, as its verdicts then answer different questions."""
    (old, first), (new, second) = before, after
    earlier = {finding.key: finding.margin for finding in first.findings}
    changed = {
        finding.id: f"{finding.id} has {earlier[finding.key]:g} in {old} and {finding.margin:g} in {new}"
        for finding in second.findings
        if finding.headline and earlier.get(finding.key, finding.margin) != finding.margin
    }
    if changed:
        yield f"{study}: the margins differ: {'; '.join(changed.values())}. A change is judged by the later margin."


def _version_warnings(study: str, before: LabelledResult, after: LabelledResult) -> Iterator[str]:
    """Warn if the provider reported different model versions for one SPEC."""
    (old, first), (new, second) = before, after
    same_spec = first.setup.model_settings.get("model") == second.setup.model_settings.get("model")
    if same_spec and set(first.usage.versions) != set(second.usage.versions):
        was, now = (", ".join(each.usage.versions) or "unknown" for each in (first, second))
        yield f"{study}: the provider's model version changed, from {was} in {old} to {now} in {new}."
