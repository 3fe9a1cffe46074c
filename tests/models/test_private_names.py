"""The guard on other libraries' private names. Those of torch and transformers are also tested under local/."""

import ast
import importlib.metadata
import re
import sys
from pathlib import Path

import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from evenhand.core.target import Target
from evenhand.models import private_names
from evenhand.models.cluster import Cluster, _WorkerPool
from evenhand.models.private_names import KNOWN_TO_WORK, PrivateName

GUARDED = [name for name in vars(private_names).values() if isinstance(name, PrivateName)]
NAMED_TUPLE_API = {"_asdict", "_field_defaults", "_fields", "_make", "_replace"}  # public, despite the underscore
LOOKS_UP_BY_STRING = {"getattr", "setattr", "hasattr", "delattr", "attrgetter", "methodcaller", "object"}


@pytest.mark.parametrize("name", GUARDED, ids=lambda name: name.dotted_path)
def test_every_guarded_name_exists_in_the_installed_library(name):
    library = pytest.importorskip(name.dotted_path.partition(".")[0])
    if "mkldnn" in name.path and not library.backends.mkldnn.is_available():
        pytest.skip("this build of torch has no oneDNN, so the name is never looked up")
    assert name.get() is not None


def test_the_versions_known_to_work_are_those_that_the_checks_run_on():
    pins = (Path(__file__).parents[2] / "constraints.txt").read_text().splitlines()
    assert {f"{library}=={version}" for library, version in KNOWN_TO_WORK.items()} <= set(pins)
    assert {name.dotted_path.partition(".")[0] for name in GUARDED} == set(KNOWN_TO_WORK)


@pytest.mark.parametrize("installed", ["9.9.9", None])
def test_the_message_says_what_is_missing_and_what_to_do(monkeypatch, installed):
    def version(library):
        if installed is None:
            raise importlib.metadata.PackageNotFoundError(library)
        return installed

    monkeypatch.setattr(importlib.metadata, "version", version)
    with pytest.raises(EvenhandError) as caught:
        PrivateName("torch:Layer._gone", "run fast", "run slowly").get_from(object())
    assert str(caught.value) == (
        f"The installed torch {installed or '(version unknown)'} has no torch.Layer._gone, a private name that "
        "evenhand needs to run fast. Install a version that is known to work "
        f"(pip install 'torch=={KNOWN_TO_WORK['torch']}'), or run slowly."
    )


@pytest.mark.parametrize("whole_module", [False, True])
@pytest.mark.parametrize("name", [private_names.RAY_CLUSTER_MODE, private_names.RAY_START_API_SERVER])
def test_a_local_cluster_is_not_started_without_the_names_that_keep_it_local(monkeypatch, name, whole_module):
    ray = pytest.importorskip("ray")
    monkeypatch.setattr(ray, "init", lambda *_, **__: pytest.fail("Ray would have been started"))
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(_WorkerPool, "_current", None)
    if whole_module:
        monkeypatch.setitem(sys.modules, name.path.partition(":")[0], None)
    else:
        monkeypatch.delattr(name.dotted_path)
    message = re.escape(f"ray {ray.__version__} has no {name.dotted_path},") + ".*leave --ray out"
    with pytest.raises(EvenhandError, match=message):
        Cluster(Target(model="python:json:dumps"), "local")


def names_defined(tree):
    """Yield the names that a module gives to its own functions, classes, variables and attributes."""
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name, ctx=ast.Store()):
                yield name


def names_used(tree):
    """Yield the names, some of them dotted, by which a module may reach into another."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name) | ast.alias(name=name) | ast.keyword(arg=str(name)):
                yield name
            case ast.ImportFrom(module=str(name)):
                yield name
            case ast.Constant(value=str(text)) if re.fullmatch(r"\w+([.:]\w+)+", text):  # as for `mock.patch`
                yield text
            case ast.Call(func=ast.Name(id=function) | ast.Attribute(attr=function)) if function in LOOKS_UP_BY_STRING:
                yield from (str(argument.value) for argument in node.args if isinstance(argument, ast.Constant))


def foreign_private_names(sources):
    """Return (file, name) for each underscore name that the sources use and none of them defines."""
    trees = {file: ast.parse(text) for file, text in sources.items()}
    allowed = NAMED_TUPLE_API.union(*map(names_defined, trees.values()))
    return {
        (file, part)
        for file, tree in trees.items()
        for name in names_used(tree)
        for part in re.split("[.:]", name)
        if part.startswith("_") and not part.endswith("__") and part not in allowed
    }


def test_no_private_name_of_another_library_is_used_outside_the_guard():
    files = set(Path(evenhand.__file__).parent.rglob("*.py")) - {Path(private_names.__file__)}
    assert foreign_private_names({str(file): file.read_text(encoding="utf-8") for file in files}) == set()


@pytest.mark.parametrize(
    "source",
    [
        "torch.ops._hidden(x)",
        "model.config._hidden = 1",
        "import ray._hidden.node",
        "from ray._hidden import node",
        "from torch import _hidden",
        "getattr(torch.cpu, '_hidden', None)",
        "patch('ray._hidden.node.Node')",
        "patch.object(ray, '_hidden')",
        "ray.init(_hidden=1)",
    ],
)
def test_the_search_finds_each_way_of_using_a_private_name(source):
    assert foreign_private_names({"example.py": source}) == {("example.py", "_hidden")}
