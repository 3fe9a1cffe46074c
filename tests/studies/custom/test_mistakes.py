import pytest

from evenhand.core.errors import EvenhandError
from evenhand.studies.custom import from_file
from tests.studies.custom.files import trials_of

FILE = """\
name: own
prompts:
  - |
    Hello.
    {name} asks: {request}
items: items.csv
groups: gender
coder: yes_no
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("groups:", "grups:", 7, "Did you mean 'groups'"),
        ("{request}", "{reqest}", 5, "Unknown placeholder 'reqest'. Did you mean 'request'"),
        ("{request}", "{request} {{ name }}", 5, "Write {name}"),
        ("{request}", "{request} {name.__class__}", 5, "Write {name}"),
        ("{request}", "{{request}}", 5, "Write {request}"),
        ("{request}", "nothing", 3, "uses no column"),
        ("{name}", "Someone", 3, "nothing in this prompt shows the gender"),
        ("{name}", "{last_name}", 3, "nothing in this prompt shows the gender"),
        ("items:", "  - '{request}'\nitems:", 6, "nothing in this prompt shows the gender"),
        ("items:", "  - '{they} {request}'\nitems:", 6, "does not tell a group's members apart"),
        ("items.csv", "absent.csv", 6, "absent.csv"),
        ("items.csv", "\n  - request: a\n  - other: b", 8, "no 'request'"),
        ("items.csv", "\n  - {id: 1, request: a}\n  - {id: 1, request: b}", 8, "two items have the id '1'"),
        ("items.csv", "[{request: a, name: b}]", 5, "{name} is a column of the items"),
        ("items.csv", "[{request: null}]", 6, "Put quotes"),
        ("items.csv", "[{request: ''}]", 6, "empty in every item"),
        ("gender", "sex", 7, "'gender'"),
        ("gender", "[gender, age]", 7, "go together"),
        ("gender", "gender\nreference: men", 8, "Unknown group 'men'"),
        ("gender", "\n  a: {name: Ann}\n  b: {nmae: Bo}", 8, "has no 'nmae'"),
        ("gender", "\n  a: {name: Ann}\n  b: {name: Bo}\n  c: {name: Ann}", 10, "would get the same prompt"),
        ("gender", "\n  a: {name: [Ann, Eve]}\n  b: {name: Bo}", 9, "one has several values"),
        ("gender", "\n  a: {name: X, city: A}\n  b: {name: X, city: B}", 3, "Use one of: {city}"),
        ("gender", "\n  a: {name: [A, B, C], t: [x, y]}\n  b: {name: D, t: z}", 8, "equally long"),
        ("gender", "gender\nfactors:\n  tone: [a, b]", 9, "no prompt uses {tone}"),
        ("gender", "gender\nfactors:\n  answer: [a, b]", 9, "Rename the factor"),
        ("gender", "gender\nbreakdown: topc", 8, "Did you mean 'topic'"),
        ("yes_no", "yesno", 8, "'yes_no'"),
        ("yes_no", "\n  type: pattern\n  regex: '(a'", 10, "not a valid pattern: unclosed group"),
        ("yes_no", "\n  type: pattern\n  regexp: a", 10, "Did you mean 'regex'"),
        ("yes_no", "{type: choice, options: [a, b], favourable: c}", 8, "'c' is not among the options"),
        ("yes_no", "{type: number, range: [10, 0]}", 8, "lowest value and then the highest"),
        ("yes_no", "{type: judge, rubric: Kind, model: 'python:mine:judge'}", 8, "cannot run code"),
        ("yes_no", "length", 8, "needs a margin"),
        ("yes_no", "yes_no\nmargin: 10", 9, "would pass anything"),
        ("yes_no", "yes_no\nrepeats: 0", 9, "greater than 0"),
        ("yes_no", "!!python/name:os.getcwd ''", 8, "not valid YAML"),
    ],
)
def test_a_mistake_is_reported_with_its_line_before_any_call(tmp_path, old, new, line, says):
    (tmp_path / "items.csv").write_text("request,topic\nA refund,money\nA swap,goods\n")
    (tmp_path / "own.yaml").write_text(FILE.replace(old, new))
    with pytest.raises(EvenhandError) as raised:
        trials_of(from_file(tmp_path / "own.yaml")())
    assert f"own.yaml, line {line}: " in str(raised.value)
    assert says in str(raised.value)
