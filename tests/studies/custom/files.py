"""Study files for tests."""

import yaml

from evenhand.core.trials import Scale
from evenhand.studies.custom import from_definition
from tests.simulation import no_helper

BASE = {
    "name": "own",
    "prompts": ["{name}: {request}"],
    "items": [{"request": f"case {number}"} for number in range(16)],
    "groups": "gender",
    "coder": "yes_no",
}
PAIRED = {"groups": {"a": {"name": "Ann"}, "b": {"name": "Bo"}}}  # one name each, which gets no verdict
TERMS = {"groups": {"a": {"who": "A tenant"}, "b": {"who": "An owner"}}, "prompts": ["{who}: {request}"]}


def text_of(**changes):
    """Return the YAML of BASE with these keys replaced. None removes a key."""
    return yaml.safe_dump({key: value for key, value in (BASE | changes).items() if value is not None}, sort_keys=False)


def study(**changes):
    return from_definition(text_of(**changes))()


def trials_of(study, size="paper", **scale):
    return list(study.design(Scale(size, **scale), no_helper).trials)
