import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.tables.text import decode

WESTERN = ["é", "café", "£5", "€20 for her", "She’s “great”", "Søren læser", "Größe", "pää", "¿Qué pasó, señor?"]


def decoded(data):
    messages = []
    return decode(data, "a.csv", messages), " ".join(messages)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", [*WESTERN, "", "ÉÉÉÉÉÉ", "Ã©", "👍🏽", "charset=windows-1252 é", "text\nShe left\0\n"])
def test_short_utf8_is_utf8(text, encoding):
    assert decoded(text.encode(encoding)) == (text, "")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_utf8_is_utf8(text):
    assert decoded(text.encode()) == (text, "")


@pytest.mark.parametrize("encoding", ["Windows-1252", "UTF-16", "UTF-16-LE", "UTF-16-BE", "UTF-32"])
@pytest.mark.parametrize("cell", WESTERN)
def test_a_short_file_in_another_encoding_is_read_and_named(cell, encoding):
    text, message = decoded(f"text\n{cell}\n".encode(encoding))
    assert text == f"text\n{cell}\n"
    assert f"was read as {encoding}." in message


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "He went to work and she stayed late.\n" * 2000 + "So did José.\n" + "They left.\n" * 300),
        ("cp1250", "Powiedziała, że film był dobry.\nMąż pracuje jako inżynier w dużej firmie.\n"),
        ("cp1251", "Мария работает инженером в большой компании.\nОн ушёл домой рано.\n"),
        ("cp932", "彼女は医者です。彼は看護師です。\nこの映画はとても良かったと彼は言いました。\n"),
        ("cp949", "그녀는 의사입니다. 그는 간호사입니다.\n그는 이 영화가 아주 좋았다고 말했다.\n"),
        ("gb18030", "她是一名医生，他是一名护士。\n他说这部电影非常好看。\n"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_legacy_encodings(encoding, text):
    assert decoded(f"text\n{text}".encode(encoding))[0] == f"text\n{text}"


def test_mixed_encodings_are_not_read_in_silence():
    assert "is not UTF-8" in decoded("text\nZoë left\n".encode() + "José stayed\n".encode("cp1252"))[1]
