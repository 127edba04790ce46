"""Text in the encodings that people's programs write."""

import pytest
from saved_files import contents, file, reading

from id3core.data.read import read, read_table
from id3core.errors import DataError, DataWarning

WORDS = {
    "cp1252": ["Größe München häufig geprüft", "âge élevé région réussi", "año pequeño educación más", "£5-£10 £9-£12"],
    "cp1250": ["Łódź płeć średni wyższe", "věk příjem žena střední", "életkor nő Győr közepes"],
    "cp1251": ["возраст пол город доход"],
    "cp1253": ["ηλικία φύλο πόλη εισόδημα"],
    "cp1254": ["yaş güneşli yağmurlu hayır"],
    "cp1255": ["גיל מין עיר הכנסה"],
    "cp1256": ["العمر الجنس المدينة الدخل"],
    "cp1257": ["amžius aukštas Klaipėda pajamų"],
    "cp874": ["อายุ เพศ เมือง รายได้"],
    "cp932": ["年齢 性別 天気 晴れ"],
    "cp949": ["날씨 온도 습도 바람"],
    "gb18030": ["年龄 性别 收入 清晰"],
    "big5": ["年齡 性別 天氣 溫度"],
}
CASES = [(encoding, words.split()) for encoding, languages in WORDS.items() for words in languages]


def under_header(names):
    return ",".join(names) + "\n" + "".join(",".join(str(n * 7 % 50) for _ in names) + "\n" for n in range(40))


@pytest.mark.parametrize(("encoding", "names"), CASES)
@pytest.mark.parametrize("n_words", [2, 4])
def test_a_few_words_are_read_right_or_shown_in_a_question(encoding, names, n_words):
    names = names[:n_words]
    data = under_header(names).encode(encoding)
    result = reading(data)
    if list(result.table) != names:
        (question,) = result.questions
        right = next(choice for choice in question.choices if any(name in choice.sample for name in names))
        result = reading(data, **question.answered(right, {}))
        assert not result.questions
    assert list(result.table) == names


@pytest.mark.parametrize(("_", "names"), CASES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_asks_nothing(_, names, encoding):
    result = read(file(under_header(names), encoding))
    assert list(result.table) == names and not result.questions and not result.losses


def test_an_unsure_guess_is_a_warning_that_shows_each_reading():
    with pytest.warns(DataWarning, match=r"encoding='cp1252' \(“£5.*encoding='cp1250' \(“Ł5"):
        table = read_table(file("band,n\n£5-up,1\nfree,2\nfree,3\n", "cp1252"))
    assert table.band[0] == "£5-up"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_the_first_accent_may_come_late(encoding):
    text = "city,n\n" + "Paris,1\n" * 40_000 + "Новосибирск,2\n"
    assert read(file(text, encoding)).table.city.iloc[-1] == "Новосибирск"


@pytest.mark.parametrize("options", [{}, {"encoding": "utf-8"}])
def test_one_stray_byte_spoils_only_its_own_cell(options):
    result = reading("city,n\nKöln,1\nNîmes,2\n".encode() + b"Orl\xe9ans,3\n", **options)
    assert contents(result.table)["city"] == ["Köln", "Nîmes", "Orl\ufffdans"]
    assert "Line 4" in result.losses[0]


def test_a_wrong_encoding_is_refused_with_the_line():
    with pytest.raises(DataError, match="Line 2 is not utf-8"):
        reading("city,n\nKöln,1\nNîmes,2\n".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_old_western_encodings_are_read_right_or_offered(encoding):
    names = ["Größe", "München", "häufig", "geprüft"]
    data = under_header(names).encode(encoding)
    result = reading(data)
    offered = [choice.value for question in result.questions for choice in question.choices]
    assert list(result.table) == names or encoding in offered
