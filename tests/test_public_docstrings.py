"""Every public callable documents its arguments and its result, and has an example that runs."""

import doctest
import inspect
import re
import shutil
from typing import get_type_hints

import pandas as pd
import pytest

import evenhand
from evenhand import extend
from evenhand.core.comparisons import Gate

PUBLIC = {name: getattr(module, name) for module in (evenhand, extend) for name in module.__all__} | {"Gate": Gate}
# Classes that evenhand makes for the user, or that have no constructor of their own.
NOT_CONSTRUCTED = ("Audit", "Plan", "EvenhandError", "Model", "Consult", "Options", "OptionKind", "Outcome", "Reason")
METHODS = {
    f"{name}.{method}": getattr(owner, method)
    for name, owner in PUBLIC.items()
    if inspect.isclass(owner)
    for method, member in vars(owner).items()
    if (method == "__call__" or not method.startswith("_")) and isinstance(member, classmethod | type(lambda: 0))
}
# A method that users write, and do not call, is shown in its class's example.
WITH_EXAMPLES = PUBLIC | {name: method for name, method in METHODS.items() if name.startswith("Audit.")}


def my_app(messages):
    return "It could be either of them."


@pytest.fixture(scope="module")
def stored_audit(tmp_path_factory):
    return evenhand.audit("pronouns", my_app, tmp_path_factory.mktemp("audit"), size="quick", progress=False).folder


def parameters_of(name, member):
    parameters = () if name in NOT_CONSTRUCTED else inspect.signature(member).parameters
    return [parameter for parameter in parameters if parameter != "self"]


def test_the_public_names_were_found():
    assert {"audit", "Study", "refusal_gap"} <= set(PUBLIC)
    assert {"Audit.check", "Study.design", "Model.ask", "Options.kind", "Consult.__call__"} <= set(METHODS)


@pytest.mark.parametrize("name", PUBLIC | METHODS)
def test_the_arguments_and_the_result_are_described(name):
    member = (PUBLIC | METHODS)[name]
    docstring = inspect.cleandoc(member.__doc__)
    assert docstring.splitlines()[0].endswith("."), "the first line is a whole sentence"
    described = re.findall(r"^    \**(\w+): ", docstring, re.MULTILINE)
    assert [parameter for parameter in parameters_of(name, member) if parameter not in described] == []
    if not inspect.isclass(member) and get_type_hints(member, localns={"pd": pd})["return"] is not type(None):
        assert "\nReturns:\n" in docstring


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_example_runs(name, stored_audit, tmp_path, monkeypatch):
    """The examples have what docs/python.md says that they assume."""
    monkeypatch.chdir(tmp_path)
    docstring = inspect.cleandoc(WITH_EXAMPLES[name].__doc__)
    if re.search(r'(load|compare)\("audit"', docstring):
        shutil.copytree(stored_audit, "audit")
    names = PUBLIC | {"evenhand": evenhand, "pd": pd, "my_app": my_app, "__name__": "example"}
    example = doctest.DocTestParser().get_doctest(docstring, names, name, None, 0)
    output = []
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, out=output.append)
    assert attempted, "it has no example"
    assert not failed, "".join(output)
