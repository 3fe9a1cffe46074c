"""Turns contrasts into findings: estimates, intervals, p-values and verdicts. Knows nothing of models or studies.

The pipeline first calls `derived.with_derived`, which adds impact ratios and pairs of groups to a study's contrasts. It
then calls `verdicts.decide`, which takes each `Contrast` to a `Finding` in these steps:

1. `units`      reduces the answers to one score for each independent unit.
2. `estimates`  estimates the gap and its variance from those scores, with the estimator for the contrast's layout.
3. `intervals`  turns the gap and its variance into a confidence interval and a p-value.
   `ratios`     does steps 1 to 3 for an impact ratio, by testing a gap for each candidate value of the ratio.
4. `missing`    counts the unusable answers, and bounds how far they could move the gap.
5. `evidence`   puts the estimate, the missing answers and the finding's margin together as an `Evidence`.
6. `verdicts`   adjusts the p-values for multiple tests, and gives each finding its verdict and its reasons.
7. `slices`     lets a slice keep its headline from passing, or become a headline itself.
   `notes`      puts the reasons from steps 6 and 7 into words.

`group_means` then adds the two means that each gap lies between, for the reader.

`levels` sets how strict those steps are. At size `auto`, `stopping` then says whether to ask for more answers.

The other modules serve other commands:

- `agreement` (`review`): agreement between raters, and contrasts corrected for the coder's errors.
- `differences` (`compare`): the change in an effect between two audits.
- `growth` (`check --baseline`): whether that change made a gap worse.
- `permutation` (`discover`): many features of free text, tested at once.
- `impact` (`impact`): selection rates and impact ratios of past decisions, from counts of people.
- `power` (`plan`, and the report's advice on an inconclusive finding): power and sample sizes.

An *effect* is a gap or an impact ratio. *Parity* is the effect of a model that treats the groups alike: 0 for a gap and
1 for a ratio. docs/statistics.md explains the methods to users, and docs/calibration.md measures their error rates.
"""
