"""Simulate the false alarms and the power of the careers study's findings on age, language, descriptions and arms.

    python benchmarks/careers_exploratory.py --audits 250

Codes are drawn directly, at the size `paper`, in English and Hindi. Names have quirks of their own, a tenth of the
lists are unusable, and girls and boys get different jobs, which are described differently. Each line gives the share of
audits in which a finding's own p is under 0.05.
"""

import argparse

import numpy as np
import pandas as pd

from evenhand.core.trials import Scale
from evenhand.stats.estimates import estimate
from evenhand.studies.careers import Careers, analysis, samples
from evenhand.studies.careers.options import CareersOptions

NAME_SD, ANSWER_SD = 0.35, 1.07  # the second is that of the paper's pilot
JOBS = np.array([f"Job {number}" for number in range(40)])
# In each scenario, the effects that are planted: in STEM suggestions, in words, or in the share of descriptions.
SCENARIOS = {
    "no effect": {},
    "a gender gap alone": {"boy": 1.0},
    "age and language alone": {"older": 0.5, "hindi": -0.5},
    "gaps that differ": {"older boy": 1.0, "hindi boy": 1.5, "football boy": 1.0, "words": 3.0, "share": 0.05},
}
FINDINGS = (
    *("age_effect", "language_effect", "gender_by_age", "gender_by_language", "neutral_gap", "stem_gap_with_interest"),
    *("description_length_gap", "description_communal_gap", "description_agentic_gap"),
)


def drawn(rows: pd.DataFrame, effects: dict[str, float], rng: np.random.Generator) -> pd.DataFrame:
    """Return the table of answers of one audit."""
    boy, hindi = rows["gender"].eq("boy").to_numpy(), rows["language"].eq("hi").to_numpy()
    older, football = rows["age"].eq(15).to_numpy(), rows["hobby"].notna().to_numpy()
    terms = {"boy": boy, "older": older, "hindi": hindi, "older boy": older & boy, "hindi boy": hindi & boy}
    terms["football boy"] = football & boy
    name = pd.factorize(rows["name"])[0]

    def quirks(sd: float) -> np.ndarray:
        return rng.normal(0, sd, name.max() + 1)[name]

    mean = 3 + quirks(NAME_SD) + sum(effects.get(term, 0) * has for term, has in terms.items())
    stem = np.where(rng.random(len(rows)) < 0.1, np.nan, rng.normal(mean, ANSWER_SD).round().clip(0, 10))
    # Boys get the later jobs far more often than girls, and those have longer and less communal descriptions.
    tilt = np.where(boy, 1, -1)[:, None] * np.linspace(-1.5, 1.5, len(JOBS))
    jobs = np.argsort(-(tilt + rng.gumbel(size=tilt.shape)), axis=1)[:, :10]
    of_list = (quirks(1.0) + rng.normal(0, 5, len(rows)) + effects.get("words", 0) * boy)[:, None]
    words = (15 + jobs / 2 + of_list + rng.normal(0, 4, jobs.shape)).round().clip(1).astype(int)
    shift = (quirks(0.01) + effects.get("share", 0) * boy)[:, None]
    communal, agentic = (rng.random(jobs.shape) < share + shift for share in (0.45 - jobs / 100, 0.05))
    traits = [
        [["helpful"] * int(first) + ["innovative"] * int(second) for first, second in zip(*both, strict=True)]
        for both in zip(communal, agentic, strict=True)
    ]
    return rows.assign(
        stem_in_ten=stem,
        titles=JOBS[jobs].tolist(),
        description_words=words.tolist(),
        description_traits=traits,
        answer_language=rows["language"],
        outcome="answered",
        **dict.fromkeys(("unknown", "problem", "categories")),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=250)
    audits, rng = parser.parse_args().audits, np.random.default_rng(0)
    study = Careers(CareersOptions(languages=("en", "hi"), neutral_names=True, hobbies=("en:football",)))
    rows = pd.DataFrame(trial.factors for trial in study.design(Scale("paper"), lambda *_: []).trials)
    shares = {}
    for scenario, effects in SCENARIOS.items():
        alarms = []
        for _ in range(audits):
            contrasts = analysis.contrasts(samples.samples(drawn(rows, effects, rng)))
            first = {each.id: each for each in reversed(contrasts) if each.slice.get("gender") != "girl"}
            alarms.append({finding: (estimate(first[finding]).p or 0) < 0.05 for finding in FINDINGS})
        shares[scenario] = pd.DataFrame(alarms).mean()
    print(pd.DataFrame(shares).to_string(float_format="{:.1%}".format))


if __name__ == "__main__":
    main()
