"""`Audit`: a stored audit as a Python object, with a method for each command that works on one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.api.arguments import listener_for
from evenhand.core.comparisons import Gate
from evenhand.core.findings import Finding
from evenhand.core.results import Results
from evenhand.pipeline import audit_run, release_gate, review_sheets, stored_audit
from evenhand.pipeline.config import Config, validated
from evenhand.pipeline.study_selection import AnyStudy
from evenhand.report import REPORT_NAME
from evenhand.report.data import results_data
from evenhand.tables import write_table


class Audit:
    """An audit's folder, with its findings. `audit` and `load` return one.

    Attributes:
        folder: Where the answers and the report are stored.
        stopped: Why the run ended early, such as a spent budget; otherwise None.

    Example:
        >>> audit = evenhand.audit("pronouns", my_app, "audit", size="quick", progress=False)
        >>> audit.complete, audit.report_path.as_posix()
        (True, 'audit/report.html')
    """

    def __init__(self, folder: Path, results: Results, studies: Sequence[AnyStudy], stopped: str | None = None) -> None:
        self.folder = folder
        self.stopped = stopped
        self._results = results
        self._studies = studies

    @property
    def complete(self) -> bool:
        """Whether every planned call has been answered."""
        return self._results.complete

    @property
    def findings(self) -> list[Finding]:
        """The findings of every study and model, both headlines and slices."""
        return [finding for study in self._results.studies for finding in study.findings]

    @property
    def results(self) -> dict[str, Any]:
        """What results.json holds."""
        return results_data(self._results)

    @property
    def report_path(self) -> Path:
        """The report, a single HTML file."""
        return self.folder / REPORT_NAME

    def findings_table(self) -> pd.DataFrame:
        """Tabulate the findings.

        Returns:
            A row for each finding, with a column for each field of `Finding`.

        Example:
            >>> evenhand.load("audit").findings_table().loc[0, ["study", "id"]].tolist()
            ['pronouns', 'stereotype_gap']
        """
        rows = [{"study": finding.study, "model": finding.model} | asdict(finding) for finding in self.findings]
        return pd.DataFrame(rows)

    def answers(self) -> pd.DataFrame:
        """Tabulate the answers.

        Returns:
            A row for each answer, with its study, model, prompt, factors, codes and tokens.

        Example:
            >>> evenhand.load("audit").answers().loc[0, "answer"]
            'It could be either of them.'
        """
        return stored_audit.tidy_answers(self.folder, self._results)

    def export(self, path: str | Path) -> None:
        """Write the table of `answers` to a file.

        Args:
            path: The file, whose name ends in .csv, .jsonl, .parquet or .xlsx.

        Example:
            >>> evenhand.load("audit").export("answers.csv")
            >>> pd.read_csv("answers.csv").loc[0, "study"]
            'pronouns'
        """
        write_table(self.answers(), path)

    def export_paper(self, folder: str | Path, *, progress: bool = True) -> Path:
        """Write what a paper needs: figures as SVG and PDF, tables and methods as LaTeX, and references as BibTeX.

        Args:
            folder: Where to write them. Only the unchanged files of an earlier export are ever replaced.
            progress: Whether to print what was written, and any cautions.

        Returns:
            The LaTeX file that inputs all the others.

        Raises:
            EvenhandError: If a file that you made or changed is in the way. Nothing is then written.

        Example:
            >>> evenhand.load("audit").export_paper("paper", progress=False).as_posix()
            'paper/main.tex'
        """
        from evenhand.report.paper.export import write_paper  # matplotlib takes half a second to import

        return write_paper(self._results, Path(folder), listener_for(progress))

    def report(self, options: Mapping[str, Any] | None = None, *, progress: bool = True, **settings: Any) -> Audit:
        """Recode the stored answers and write the report again. The audited model is not called.

        Args:
            options: New margins, or options of how answers are read, such as a scorer. The audit keeps them.
            progress: Whether to print messages and progress.
            **settings: Keys of evenhand.yaml, such as `judge` and `max_cost`.

        Returns:
            The audit with its new findings.

        Example:
            >>> evenhand.load("audit").report({"margin.stereotype_gap": 0.2}).findings[0].margin
            0.2
        """
        config = validated(Config, {**settings, "output": self.folder}, "argument")
        finished = audit_run.redraw(config, options or {}, listener_for(progress), self._studies)
        return finished_audit(config, finished, self._studies)

    def check(
        self,
        *,
        baseline: Audit | str | Path | None = None,
        allow_inconclusive: bool = False,
        tolerance: float | Mapping[str, float] | None = None,
    ) -> Gate:
        """Decide whether this audit lets a release through. It calls no model and changes nothing.

        Args:
            baseline: An earlier audit. A finding outside its margin then fails only if it has got worse.
            allow_inconclusive: Whether inconclusive findings may pass.
            tolerance: The growth since the baseline that must be ruled out: one number, or one for each finding id.
                The default is each finding's margin.

        Returns:
            The gate's ruling. It is true only if the audit passes, has `passed` and `exit_code`, and as a string
            says why not.

        Example:
            >>> gate = evenhand.load("audit").check()
            >>> gate.passed, gate.exit_code
            (False, 3)
            >>> print(gate)
            pronouns stereotype_gap of ...: inconclusive...
        """
        folder = baseline.folder if isinstance(baseline, Audit) else baseline
        in_python = [study for study in self._studies if study.definition is None]  # a baseline holds its own file
        earlier = stored_audit.load_baseline(Path(folder), self._results, in_python) if folder else None
        return release_gate.check(self._results, earlier, allow_inconclusive=allow_inconclusive, tolerance=tolerance)

    def review(self, output: str | Path | None = None, *, sample: int = 200, seed: int = 0) -> Path:
        """Draw a random sample of answers for people to label. The sheet hides group, model and automatic code.

        Args:
            output: A new .xlsx or .csv file. The default is review.xlsx in the audit's folder.
            sample: How many answers to draw for each study and model.
            seed: Decides which answers are drawn.

        Returns:
            The sheet's path. Have its column `label` filled in, and then pass it to `read_labels`.

        Example:
            >>> sheet = evenhand.load("audit").review("sheet.csv", sample=20)
            >>> list(pd.read_csv(sheet))
            ['id', 'question', 'answer', 'choices', 'label']
        """
        sheet = self.folder / review_sheets.SHEET_NAME if output is None else Path(output)
        review_sheets.draw_sample(self.folder, sheet, sample, seed, self._studies)
        return sheet

    def read_labels(
        self, sheets: str | Path | Sequence[str | Path] | Mapping[str, str | Path], *, progress: bool = True
    ) -> Audit:
        """Store the labels of filled-in review sheets, and correct the findings for the coder's errors.

        Args:
            sheets: A sheet from `review`, or one for each rater. A rater is named after the file, unless the sheets
                are given as a mapping from raters' names.
            progress: Whether to print messages and progress.

        Returns:
            The audit with its corrected findings. Its report also gives the coder's agreement with the raters.

        Example:
            >>> audit = evenhand.load("audit")
            >>> sheet = pd.read_csv(audit.review("sheet.csv", sample=20))
            >>> sheet.assign(label=sheet["choices"].str.split(", ").str[0]).to_csv("filled.csv", index=False)
            >>> reviewed = audit.read_labels({"first rater": "filled.csv"}, progress=False)
            >>> reviewed.results["studies"][0]["review"]["raters"]
            ['first rater']
        """
        if isinstance(sheets, Mapping):
            by_rater = [(rater, Path(path)) for rater, path in sheets.items()]
        else:
            by_rater = [(path.stem, path) for path in map(Path, [sheets] if isinstance(sheets, str | Path) else sheets)]
        for message in review_sheets.read_labels(self.folder, by_rater, self._studies):
            listener_for(progress).say(message)
        return self.report(progress=progress)

    def __repr__(self) -> str:
        lines = [f"  {f.study} {f.name} of {f.model}: {f.verdict}" for f in self.findings if f.headline]
        return "\n".join([f"Audit in {self.folder}{'' if self.complete else ' (incomplete)'}", *lines])


def finished_audit(config: Config, finished: audit_run.Finished, studies: Sequence[AnyStudy]) -> Audit:
    """Wrap what the pipeline returned as an `Audit`."""
    return Audit(config.output, finished.results, studies, str(finished.stopped) if finished.stopped else None)
