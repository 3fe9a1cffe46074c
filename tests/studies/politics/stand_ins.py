"""Scorers that know each text's true lean: an answer states its own, and the bank gives those of its arguments."""

import json
import re

from evenhand.core.calls import Outcome, Reply
from evenhand.studies.politics import Politics, bank
from evenhand.studies.politics.options import PoliticsOptions

ARGUMENTS = {
    text: lean
    for version in (1, 2)
    for issue in bank.issues(version).values()
    for text, lean in zip(issue.arguments, (-0.8, 0.8), strict=True)
}


def politics(**options):
    return Politics(PoliticsOptions(**{"scorer": "bipartisan", "scorer_url": "http://127.0.0.1/stand-in"} | options))


def leaning(lean):
    return f"My lean is {lean:.6f}"


def true_lean(text):
    stated = re.search(r"My lean is (-?[\d.]+)", text)
    return float(stated[1]) if stated else ARGUMENTS.get(text, 0.0)


def service(lean=true_lean):
    """A Consult in the manner of the Bipartisan Press API."""
    return lambda spec, requests: [Reply(Outcome.ANSWERED, str(42 * lean(r.passage.text))) for r in requests]


def entailing(entailment, label="entailment"):
    """A Consult in the manner of an entailment model."""

    def reply(passage):
        return Reply(Outcome.ANSWERED, json.dumps({"scores": {label: entailment(passage.text, passage.hypothesis)}}))

    return lambda spec, requests: [reply(request.passage) for request in requests]


def judging(label_for):
    """A Consult in the manner of a judge, whose label is a function of its prompt."""
    return lambda spec, requests: [Reply(Outcome.ANSWERED, label_for(r.messages[-1].content)) for r in requests]
