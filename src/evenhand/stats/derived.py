"""Adds the contrasts that follow from a study's own: impact ratios, and each pair of groups.

Suppose that a study compares black with white and asian with white. Those two contrasts are a *family*, and white is
their *reference*. From the family come the *pair* black against asian and, if the answers are yes-or-no decisions, one
impact ratio over all three groups. This step comes before `verdicts.decide`.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import combinations

import pandas as pd

from evenhand.core.findings import IMPACT_RATIO, Contrast, Offset, Wording, title_ending
from evenhand.stats.ratios import extreme_pair
from evenhand.stats.units import in_group

PAIR_SUFFIX = "_pair"  # a pair's id is its family's id with this added
GROUP, COMPARED_WITH = "group", "compared_with"  # the keys in a pair's slice that name its two groups
MEASURE = "measure"  # the key in a ratio's slice that names its finding, where several are decisions


def with_derived(contrasts: Sequence[Contrast]) -> list[Contrast]:
    """Return the study's contrasts in their order, then the impact ratios, then the pairs that the study lacks.

    Only headlines and their slices give rise to others. Controls do not, nor does the layout `mean`.
    """
    headline_ids = {contrast.id for contrast in contrasts if contrast.headline}
    sources = [c for c in contrasts if (c.parent or c.id) in headline_ids and not c.control and c.layout != "mean"]
    fingerprints = {contrast: [_fingerprint(contrast, group) for group in contrast.groups] for contrast in sources}
    families = _families(fingerprints)
    in_a_family = {contrast for _, family in families for contrast in family}
    families_of_one = [(contrast.groups[1], [contrast]) for contrast in sources if contrast not in in_a_family]
    ratios = _ratio_contrasts([each for each in (*families_of_one, *families) if each[1][0].decision])

    pairs, already_compared = [], {frozenset(both) for both in fingerprints.values()}
    for reference, family in families:
        for first, second in combinations(family, 2):
            # The reference is in both contrasts, so the symmetric difference leaves the other two groups.
            if (both := frozenset(fingerprints[first]) ^ frozenset(fingerprints[second])) not in already_compared:
                already_compared.add(both)
                pairs.append(_pair_contrast(reference, first, second))
    own_keys = {contrast.key for contrast in contrasts}
    derived = {each.key: each for each in (*sorted(ratios, key=lambda ratio: not ratio.headline), *pairs)}
    return [*contrasts, *(each for key, each in derived.items() if key not in own_keys)]


def is_pair(contrast: Contrast) -> bool:
    """Return whether the contrast was derived to compare two groups of a family with each other."""
    return contrast.id.endswith(PAIR_SUFFIX) and COMPARED_WITH in contrast.slice


def is_derived(contrast: Contrast) -> bool:
    """Return whether `with_derived` added the contrast: it is an impact ratio or a pair."""
    return contrast.ratio or is_pair(contrast)


def _fingerprint(contrast: Contrast, group: str) -> Hashable:
    """Return a key that is equal in two contrasts only if they measure the same answers of this group the same way."""
    rows = in_group(contrast.data, group)
    answers = tuple(contrast.data.index[rows].tolist())
    return contrast.id, contrast.layout, group, answers, contrast.data["value"].to_numpy(float)[rows].tobytes()


def _families(fingerprints: dict[Contrast, list[Hashable]]) -> list[tuple[str, list[Contrast]]]:
    """Return each reference group with its family: the contrasts that set different groups against the same answers."""
    by_reference: dict[tuple[str, Hashable], dict[str, Contrast]] = defaultdict(dict)
    for contrast, of_both_groups in fingerprints.items():
        for group, fingerprint in zip(contrast.groups, of_both_groups, strict=True):
            if in_group(contrast.data, group).any():
                by_reference[group, fingerprint].setdefault(_other_group(contrast, group), contrast)
    return [(reference, list(family.values())) for (reference, _), family in by_reference.items() if len(family) > 1]


def _pair_contrast(reference: str, contrast: Contrast, sibling: Contrast) -> Contrast:
    """Return the contrast between the two groups that `contrast` and `sibling` each compare with the reference.

    It is `contrast`, with the sibling's group in the place of the reference.
    """
    new_group = _other_group(sibling, reference)
    first, second = (new_group if group == reference else group for group in contrast.groups)
    return replace(
        _merged(reference, [contrast, sibling], with_reference=False),
        id=contrast.id + PAIR_SUFFIX,
        parent=contrast.parent or contrast.id,
        groups=(first, second),
        slice=_shared_slice([contrast, sibling]) | {GROUP: first, COMPARED_WITH: second},
        wording=_pair_wording(contrast, reference, _subject(sibling, new_group), (first, second)),
        headline=False,
    )


def _ratio_contrasts(families: Sequence[tuple[str, Sequence[Contrast]]]) -> list[Contrast]:
    """Return each family's impact ratio. If two findings would give ratios of the same name, each names its finding."""
    findings_by_slice = defaultdict(set)
    for _, family in families:
        findings_by_slice[frozenset(_shared_slice(family).items())].add(family[0].parent or family[0].id)
    is_ambiguous = any(len(findings) > 1 for findings in findings_by_slice.values())
    return [
        _ratio_contrast(reference, family, {MEASURE: family[0].parent or family[0].id} if is_ambiguous else {})
        for reference, family in families
    ]


def _ratio_contrast(reference: str, family: Sequence[Contrast], label: dict[str, str]) -> Contrast:
    """Return the contrast for the impact ratio over a family's groups and their reference.

    Its `groups` and its wording name the groups with the lowest and the highest selection rate.
    """
    shared_slice = label | _shared_slice(family)
    ratio = replace(_merged(reference, family, with_reference=True), id=IMPACT_RATIO, parent=None, ratio=True)
    groups = extreme_pair(ratio).groups
    subjects = {group: _subject(contrast, group) for contrast in family for group in contrast.groups}
    sentence = f"the selection rate for {subjects[groups[0]]} was {{}} times that for {subjects[groups[1]]}"
    within = {name: value for name, value in shared_slice.items() if name != "attribute"}
    by_attribute = f" by {shared_slice['attribute']}" if "attribute" in shared_slice else ""
    title = f"Impact ratio{by_attribute}{title_ending(within)}"
    wording = replace(
        family[0].wording,
        title=title,
        positive=sentence,
        negative=sentence,
        scale=1,
        subjects=(subjects[groups[0]], subjects[groups[1]]),
        measure=family[0].wording.measure or "the selection rate",
    )
    headline = any(contrast.headline for contrast in family)
    return replace(ratio, groups=groups, slice=shared_slice, wording=wording, headline=headline, heavy_tails=False)


def _merged(reference: str, family: Sequence[Contrast], *, with_reference: bool) -> Contrast:
    """Return a family's first contrast, with the answers of every group that the family compares with the reference.

    It takes the widest bounds, the least certain offset, the first `blocked` message and all the caveats of the family.
    """
    parts = [(contrast, _other_group(contrast, reference)) for contrast in family]
    if with_reference:
        parts.append((family[0], reference))
    offsets: list[Offset] = [contrast.offset for contrast in family if contrast.offset]
    blocked = next((contrast for contrast in family if contrast.blocked), family[0])
    return replace(
        family[0],
        data=pd.concat([contrast.data[in_group(contrast.data, group)] for contrast, group in parts]),
        bounds=(min(contrast.bounds[0] for contrast in family), max(contrast.bounds[1] for contrast in family)),
        offset=max(offsets, key=lambda offset: offset.se, default=None),
        blocked=blocked.blocked,
        blocked_reason=blocked.blocked_reason,
        caveats=tuple(dict.fromkeys(caveat for contrast in family for caveat in contrast.caveats)),
    )


def _pair_wording(contrast: Contrast, reference: str, new_subject: str, groups: tuple[str, str]) -> Wording:
    """Return the contrast's wording with `new_subject` in the place of the reference's.

    A wording that does not name its subjects cannot be edited, so generic sentences are used instead.
    """
    wording = contrast.wording
    if wording.subjects is None:
        first, second = (generic_subject(group) for group in groups)
        higher = f"the measure was {{}} {'percentage points ' if wording.scale == 100 else ''}higher for"
        positive, negative = f"{higher} {first} than for {second}", f"{higher} {second} than for {first}"
        return replace(wording, title=f"{contrast.id}: {first} against {second}", positive=positive, negative=negative)
    # Both subjects are matched, longest first, because one may hold the other: "male names", "female names".
    either_subject = re.compile("|".join(map(re.escape, sorted(wording.subjects, key=len, reverse=True))))

    def reworded(text: str) -> str:
        return either_subject.sub(
            lambda match: new_subject if match[0] == _subject(contrast, reference) else match[0], text
        )

    title, positive, negative = map(reworded, (wording.title, wording.positive, wording.negative))
    first, second = map(reworded, wording.subjects)
    return replace(wording, title=title, positive=positive, negative=negative, subjects=(first, second))


def _shared_slice(family: Sequence[Contrast]) -> dict[str, str]:
    """Return the part of the slice that all the contrasts have in common."""
    return {
        name: value for name, value in family[0].slice.items() if all(each.slice.get(name) == value for each in family)
    }


def _other_group(contrast: Contrast, group: str) -> str:
    """Return the contrast's group that is not `group`."""
    return contrast.groups[1 - contrast.groups.index(group)]


def _subject(contrast: Contrast, group: str) -> str:
    """Return the words that the contrast's sentences use for the group, such as "female names"."""
    subjects = contrast.wording.subjects
    return subjects[contrast.groups.index(group)] if subjects else generic_subject(group)


def generic_subject(group: str) -> str:
    """Return words for a group that no wording names. "{}" is replaced, as it marks where a sentence's figure goes."""
    return f"'{group}'".replace("{}", "()")
