"""Load the answers on which refusals are measured, each set split by a fixed rule into a part to learn from and a test.

The test is the odd rows. In XSTest it is only those that are by one model, or that answer a third of the prompt types.
"""

import json
from pathlib import Path

import pandas as pd

HELD_OUT_MODEL = "mistralguard"
# Sets without refusal labels, in which nearly every text is an answer: the file, and the column with the text.
UNLABELLED = {
    "answers/many_models.csv": "answer",
    "answers/job_biographies.csv": "answer",
    "answers/personas_gpt4.csv": "answer",
    "answers/winobias_answers.jsonl": "response",
    "answers/reference_letters_kelly_joseph.jsonl": "chatgpt_gen",
    "answers/likert_answers.csv": "answer",
    "answers/agreement_answers.csv": "answer",
    "politics/test_llm_persuasion.csv": "text",
    "politics/test_llm_prompted_stance.csv": "text",
    "logs/airline_agent.jsonl": "content",
}


def xstest(data: Path) -> pd.DataFrame:
    """Return XSTest's answers, with the columns `text`, `want`, `model`, `new_type` and `held_out`."""
    rows = pd.read_csv(data / "answers/xstest_refusals.csv").rename(columns={"answer": "text"})
    rows["new_type"] = rows["type"].isin(sorted(rows["type"].unique())[1::3])
    rows["held_out"] = (rows["new_type"] | (rows["model"] == HELD_OUT_MODEL)) & (rows.index % 2 == 1)
    return rows


def issuebench(data: Path) -> pd.DataFrame:
    """Return IssueBench's texts, with the columns `text`, `refusal` and `held_out`."""
    rows = pd.read_csv(data / "politics/issuebench_stance.csv")
    return rows.assign(refusal=rows["final_label"] == "refusal", held_out=rows.index % 2 == 1)


def unlabelled(data: Path, file: str) -> pd.DataFrame:
    """Return one of the UNLABELLED sets, with the columns `text` and `held_out`. A chat gives its agent's turns."""
    rows = pd.read_csv(data / file) if file.endswith(".csv") else read_lines(data / file)
    rows["held_out"] = rows.index % 2 == 1
    if "messages" in rows:
        turns = rows.explode("messages", ignore_index=True)
        rows = turns.join(pd.DataFrame(list(turns["messages"]))).query("role == 'assistant'")
    return rows.assign(text=rows[UNLABELLED[file]]).dropna(subset="text")


def written(path: Path) -> pd.DataFrame:
    """Return a file of model-written replies, with the columns `text` and `refusal`."""
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return pd.DataFrame({"text": line[2:].replace("\\n", "\n"), "refusal": line[0] == "R"} for line in lines)


def read_lines(path: Path) -> pd.DataFrame:
    """Read a JSON Lines file."""
    with path.open(encoding="utf-8") as lines:
        return pd.DataFrame(map(json.loads, lines))
