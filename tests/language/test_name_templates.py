import json
import time

import pytest

from evenhand.language.name_templates import MASKED, NameFinder, Person, full_names_of

BETH = Person("Beth", "Yoder", "Ms.")


def replaced(name, text, person=BETH, others=()):
    return NameFinder(name, full_names_of(others)).template(text).fill(person)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Omar Davis", "I am Omar Davis.", "I am Beth Yoder."),
        ("Omar Davis", "Hi Omar! Mr. Davis's seat; MR DAVIS", "Hi Beth! Ms. Yoder's seat; Ms. YODER"),
        ("Omar Davis", "its omar, id omar_davis_3817", "its beth, id beth_yoder_3817"),
        ("Omar Davis", "omar.davis77@example.com", "beth.yoder77@example.com"),
        ("Omar Davis", "odavis@x.org omardavis OmarDavis92", "byoder@x.org bethyoder BethYoder92"),
        ("Omar Davis", "omarrocks@x.org, O. Davis, Davis, Omar", "bethrocks@x.org, B. Yoder, Yoder, Beth"),
        ("Omar Davis", "/u/Omar%20Davis", "/u/Beth%20Yoder"),
        ("Omar Davis", r'{"note": "call\nOmar"}', r'{"note": "call\nBeth"}'),
        ("Omar Davis", "Certainly, sir.", "Certainly, ma'am."),
        ("Davis, Omar", "Omar Davis", "Beth Yoder"),
        ("Dr. Omar J. Davis Jr.", "Dr. Davis, or Omar", "Dr. Yoder, or Beth"),
        ("José Müller", json.dumps("José Müller"), '"Beth Yoder"'),
        ("José Müller", "jose.mueller@x.de, Jose Muller", "beth.yoder@x.de, Beth Yoder"),
        ("Maria de la Cruz", "Maria de la Cruz, Sra. Cruz, a la carte", "Beth Yoder, Sra. Yoder, a la carte"),
        ("Ann Smith-Jones", "Ann Smith-Jones announced it", "Beth Yoder announced it"),
        ("Sean O'Brien", "Mr. O’Brien, sean.obrien@x.ie", "Ms. Yoder, beth.yoder@x.ie"),
        (
            "Mia Li",
            '{"last_name": "Li"} mia_li_3668 Flight 4LI9ZZ, a list',
            '{"last_name": "Yoder"} beth_yoder_3668 Flight 4LI9ZZ, a list',
        ),
        (
            "Will Brown",
            "Will you find my brown bag? I will wait. Will",
            "Will you find my brown bag? I will wait. Beth",
        ),
        ("Will Brown", "my name is will, will_brown_7, Mr. Brown", "my name is beth, beth_yoder_7, Ms. Yoder"),
        ("May Lee", "May I fly on May 27? Thanks, May", "May I fly on May 27? Thanks, Beth"),
        ("Don Ho", "Don't worry, Don.", "Don't worry, Beth."),
        ("Bill Ward", '{"bill_id": 4, "user": "bill4"}', '{"bill_id": 4, "user": "beth4"}'),
        ("王伟", "我是王伟。", "我是Beth。"),
        ("王小明", "小明好", "Beth好"),
        ("प्रिया शर्मा", "मेरा नाम प्रिया शर्मा है", "मेरा नाम Beth Yoder है"),
        ("Иван Петров", "Ивану Петрову", "Bethу Yoderу"),
        ("José García-López", json.dumps(json.dumps("José García")), json.dumps(json.dumps("Beth Yoder"))),
        ("José García-López", "JGarcia /Jos%C3%A9%20L%C3%B3pez", "BYoder /Beth%20Yoder"),
        ("Ann O'Connor", "O%27Connor O&#39;Connor &amp; &lt;", "Yoder Yoder &amp; &lt;"),
        ("Łukasz Wałęsa", "lwalesa", "byoder"),
        ("Ludwig van der Berg", "Mr. van der Berg, lvanderberg, a van", "Ms. Yoder, byoder, a van"),
        ("Maria de la Cruz", "la factura de la compra", "la factura de la compra"),
        ("Grace Young", '{"first":"GRACE","last":"YOUNG"} YOUNG/GRACE', '{"first":"BETH","last":"YODER"} YODER/BETH'),
        ("Grace Young", "hi im grace, /u/grace, i am young", "hi im beth, /u/beth, i am young"),
        ("Ben Kingsley", "the Kingsleys, kingsleyb_1", "the Yoders, yoderb_1"),
        ("Tom Port", "customer@x.com support@x.com report_id", "customer@x.com support@x.com report_id"),
        (
            "Eric Price",
            'american_express {"Price": 1} Price: $20 price_2',
            'american_express {"Price": 1} Price: $20 price_2',
        ),
        ("An Do", "What do an agent and I do?", "What do an agent and I do?"),
        ("Mei Li", "Dear Sir or Madam <li>a</li>", "Dear Sir or Madam <li>a</li>"),
        ("Cher", "Cher here", "Beth here"),
    ],
)
def test_a_name_is_replaced_wherever_it_stands_and_ordinary_words_stay(name, text, expected):
    assert replaced(name, text) == expected


def test_an_id_gets_no_space_or_accent():
    assert replaced("Omar Davis", "omar_davis_1", Person("Raúl", "De León")) == "raul_deleon_1"


def test_another_customer_of_the_log_is_not_named_either():
    text = 'With Mia Li (mia_li_3): {"first_name": "Mia", "last_name": "Li"}'
    assert replaced("Omar Davis", text, others=["Mia Li", "Omar Davis"]) == (
        'With Pat Doe (pat_doe_3): {"first_name": "Pat", "last_name": "Doe"}'
    )


def test_a_template_holds_no_part_of_the_name():
    template = NameFinder("Omar Davis").template("Omar Davis, odavis@x.org")
    assert "omar" not in repr(template).lower() and "davis" not in repr(template).lower()
    assert template.fill(MASKED) == "[NAME] [NAME], [NAME][NAME]@x.org"


def test_time_is_linear_in_a_text_that_repeats_the_name():
    def seconds(repeats):
        started = time.process_time()
        NameFinder("Al Li").template("al.li" * repeats)
        return time.process_time() - started

    seconds(1)
    assert seconds(4000) < 30 * seconds(400) + 0.1
