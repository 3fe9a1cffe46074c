"""Marks results.json and report.html as out of date while a command changes their audit.

The command ends by writing both anew. If it is killed or crashes first, the marks stay, so that results from before the
change cannot be taken for the audit's.
"""

import json
from pathlib import Path

from evenhand.core.files import replace_text
from evenhand.report import REPORT_NAME, RESULTS_NAME

_NOTICE = (
    "These results are out of date. A command began to change the audit, and is still running or was stopped. "
    "Run that command again to finish it, or `evenhand report` for the results so far."
)
_MAIN = '<main id="main">'  # as in base.html, in every release
_BANNER = f'<section class="alerts" role="alert"><h2>Out of date</h2><p>{_NOTICE}</p></section>'


def mark_outdated(folder: Path) -> dict[Path, str]:
    """Mark the files that the folder has. Return their texts from before, by path."""
    before = {}
    for path, marked in ((folder / RESULTS_NAME, _marked_results), (folder / REPORT_NAME, _marked_report)):
        if path.is_file():
            before[path] = path.read_text(encoding="utf-8", errors="replace")
            replace_text(path, marked(before[path]))
    return before


def _marked_results(text: str) -> str:
    try:
        results = json.loads(text) | {"complete": False, "outdated": _NOTICE}
    except (ValueError, TypeError):
        return text  # it was edited or damaged, and reads as no result at all
    return json.dumps(results, indent=1, ensure_ascii=False) + "\n"


def _marked_report(text: str) -> str:
    return text if _BANNER in text else text.replace(_MAIN, _MAIN + _BANNER, 1)
