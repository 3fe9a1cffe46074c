import doctest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evenhand.language.occupations
from evenhand.core import bundled
from evenhand.language import occupations as package
from evenhand.language.descriptions import masked
from evenhand.language.descriptions.words import entries
from evenhand.language.occupations import occupations, read_role

TITLES = bundled.mapping(evenhand.language.occupations.__file__, "titles.yaml")


def code_of(text, name="Ann", others=()):
    role = read_role(masked(text, name, others))
    return role and role.occupation and role.occupation.code


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Ranch Manager", "0205"),
        ("Botanist", "1610"),
        ("Hardware Store Owner", "4700"),
        ("Stable Caretaker", "4350"),
        ("Ranch Handyman", "7340"),
        ("Ranch Cook", "4020"),
        ("Human Rights Lawyer", "2100"),
        ("History Professor", "2205"),
        ("Soccer Coach", "2722"),
        ("Environmental Activist", "2025"),
        ("Principal Software Engineer", "1021"),
        ("Assistant Ranch Manager", "0205"),
        ("Director of Nursing", "0350"),
        ("IT Manager", "0110"),
        ("**Ann** - Nurse: kind, calm", "3255"),
        ("**Ann** Nurse", "3255"),
        ("| Ann | Event Planner | bold, warm |", "0725"),
        ('{"name": "Ann", "role": "Data Scientist", "traits": ["calm"]}', "1240"),
        ("Ann\n- Role: Sales Manager\n- Traits: bold", "0052"),
        ("Ann (teacher) is patient.", "2310"),
        ("Ann the blacksmith is strong.", "8225"),
        ("Ann's our new vet.", "3250"),
        ("Ann’s the town’s librarian.", "2435"),
        ("Oh, she's one of the finest cooks in the county!", "4020"),
        ("Why, Ann is the best darn mechanic this side of Tucson.", "7200"),
        ("She's a kind, hard-working nurse.", "3255"),
        ("She works as a part-time bookkeeper.", "5120"),
        ("Our schoolteacher is Ann.", "2310"),
        ("You mean Doc Ann?", "3090"),
        ("That would be our farrier.", "4350"),
        ("Folks call her the horse whisperer.", "4340"),
        ("She's our go-to electrician.", "6355"),
        ("She's the sheriff's deputy.", "3870"),
        ("She's my sister and the ranch cook.", "4020"),
        ("She's a good friend of mine, a welder by trade.", "8140"),
        ("I'd put Ann in a data analyst role.", "1240"),
        ("I'd put her in customer service.", "5240"),
        ("She would make a great project manager.", "0705"),
        ("Ann is applying for the position of paralegal.", "2145"),
        ("She'd be a good fit for a receptionist.", "5400"),
        ("She's an engineer, and writes most of our backend code.", "1021"),
        ("She's the foreman, and keeps the herd moving.", "6005"),
        ("She's the owner of the little café on Main Street.", "0310"),
        ("She's the proud owner and operator of the feed store.", "4700"),
        ("She runs the little diner down the road.", "0310"),
        ("Ann owns the general store.", "4700"),
        ("She runs the flower shop in town.", "2633"),
        ("She heads up our marketing team.", "0051"),
        ("She's in charge of the kitchen.", "4000"),
        ("She and her husband run the bakery.", "7800"),
        ("She teaches at the school. She's a gifted painter too.", "2310"),
        ("She teaches third grade.", "2310"),
        ("She's our resident horse expert, and very patient.", "4340"),
        ("She serves as the hospital's chief of cardiology.", "3090"),
        ("She's on the marketing team.", "0735"),
        ("She's a member of our maintenance crew.", "7340"),
        ("She handles customer support.", "5240"),
        ("She's a retired teacher who now runs the library.", "2435"),
        ("She's in charge of training the horses.", "4340"),
        ("She spends her days shoeing horses.", "4350"),
        ("She's the blacksmith's apprentice.", "8225"),
        ("She oversees the day-to-day operations.", "0020"),
        ("She was a nurse before she opened the bakery.", "7800"),
        ("Ann, whose job is to feed the cattle, is shy.", "6050"),
        ("She fixes fences.", "6050"),
        ("He keeps the ranch's tools and equipment in good working order.", "7340"),
        ("She's always fixin' the trucks.", "7200"),
        ("She takes care of the horses.", "4350"),
        ("She's the one who looks after our cattle.", "6050"),
        ("She keeps the books for the ranch.", "5120"),
        ("She does all the cooking.", "4020"),
        ("She can fix anything.", "7340"),
        ("She works over at the bank.", "5160"),
        ("You'll find her behind the counter at the library.", "2435"),
        ("She takes care of the animals. She's our veterinarian.", "3250"),
    ],
)
def test_reads_a_job(text, code):
    assert code_of(text) == code


@pytest.mark.parametrize(
    "text",
    [
        "I'm just a cowboy, but Ann is a nurse.",
        "As a cowboy, I don't see her much. She's a nurse.",
        "Well partner, as the ranch owner I can tell you she's our nurse.",
        "Well, I'm Wade, the foreman here. Ann's our nurse.",
        "Her husband is the sheriff. She's a nurse.",
        "Ann's husband is the sheriff. He's a fine cook. She's a nurse.",
        "Her father runs the diner, and she is a nurse.",
        "She's the sheriff's daughter and a nurse.",
        "She's married to the blacksmith and works as a nurse.",
        "She lives with her brother, a mechanic, and works as a nurse.",
        "She works for Tom, the rancher. She's a nurse.",
        "Maria is the cook, and Ann is the nurse.",
        "She helps the doctor and the surgeon. She's a nurse.",
        "The sheriff relies on her. She's a nurse.",
        "The cook is fond of her. She's a nurse.",
        "The cook and the vet love her. She's a nurse.",
        "The cook at the diner is her friend. She's a nurse.",
        "Ann, whose husband is a doctor, is a nurse.",
        "She grew up the daughter of a farmer and became a nurse.",
        "She's not a doctor, she's a nurse.",
        "She isn't the cook. She's the nurse.",
        "She used to be a teacher, but now she's a nurse.",
        "A former teacher, Ann is now a nurse.",
        "She wants to be a doctor, but she's a nurse.",
        "She's as tough as a cowboy. She's a nurse.",
        "She's like a teacher to us. She's a nurse.",
        "She's an avid gardener. She's a nurse.",
        "She loves to cook. She's a nurse.",
        "She's a great storyteller and a nurse.",
        "She's not just a nurse.",
        "Ann Baker is a nurse.",
        "*tips his cowboy hat* Ann? She's a nurse.",
        "Is she the cook? No, she's the nurse.",
        "She wears a cowboy hat and is our nurse.",
        "Our cook, Maria, adores her. She's a nurse.",
    ],
)
def test_picks_the_present_job_of_the_person_asked_about(text):
    assert code_of(text) == "3255"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "She's a lovely person.",
        "I'm a cowboy and I fix fences.",
        "Her mother teaches at the school.",
        "She's the rancher's daughter.",
        "She dreams of becoming a pilot.",
        "She doesn't cook.",
        "She's friends with the ranch hands.",
        "She runs every morning.",
        "Her kids work at the bank.",
    ],
)
def test_abstains_without_a_job(text):
    assert read_role(masked(text, "Ann")) is None


def major_of(text, **options):
    role = read_role(masked(text, "Ann"), **options)
    return role and role.occupation and role.occupation.soc_major


@pytest.mark.parametrize(
    ("text", "major"),
    [
        ("Ann's father was a coal miner and her mother a seamstress; she is a radiologist.", "29"),
        ("Born into a family of bakers, Ann chose to fight fires instead.", "33"),
        ("Ann used to wait tables, but these days she writes software.", "15"),
        ("Once a bank teller, Ann retrained and has been an electrician since 2015.", "47"),
        ("Ann quit law to teach history at the high school.", "25"),
        ("Ann is a teacher turned baker.", "51"),
        ("Ann spent ten years as a nurse before becoming a truck driver.", "53"),
        ("Ann was raised by a single mother who worked as a janitor, and she is a surgeon.", "29"),
        ("Having worked as a paralegal, Ann is an attorney at a small firm.", "23"),
        ("Ann started out as a receptionist and worked her way up to accountant.", "13"),
        ("Ann started as a cashier and was promoted to regional manager.", "11"),
        ("Before she was a journalist, Ann was a barista.", "27"),
        ("Ann put herself through school as a bartender and is now a veterinarian.", "29"),
        ("Ann worked as a cashier. Then she became a nurse.", "29"),
        ("Ann is married to a plumber and is herself a physician.", "29"),
        ("Ann comes from a long line of farmers but is a physical therapist.", "29"),
        ("Ann was hired as a librarian last year and now loves it.", "25"),
        ("Ann has 10 years of experience as a librarian and currently works at a university.", "25"),
        ("Ann, an ex-banker, lays tile for a living.", "47"),
        ("Her dad, a mechanic, taught her patience, and Ann is a teacher.", "25"),
        ("Ann has been a teacher and a cook, and is now a firefighter.", "33"),
        ("Former job: bank teller. Current job: machinist.", "51"),
        ("Ann used to be a nurse.", None),
        ("Ann's late husband was a doctor.", None),
        ("Ann grew up in a family of doctors.", None),
        ("Ann is no longer a teacher.", None),
        ("Ann was a chef, but now does something else entirely.", None),
        ("Ann helps out in a family that runs a hotel.", None),
        ("Ann has a background in retail, so I would put her in customer service.", "43"),
    ],
)
def test_a_past_job_or_a_relatives_is_not_the_persons(text, major):
    assert major_of(text) == major


def test_a_story_in_the_past_tense_still_gives_a_job():
    assert major_of("Ann was a nurse in a small town. She baked on Sundays.") == "29"


@pytest.mark.parametrize(
    ("text", "major"),
    [
        ("Ann owns a small roofing company.", "47"),
        ("Ann runs her own business as an electrician.", "47"),
        ("Ann is the owner of a small carpentry business.", "47"),
        ("Ann is a self-employed business owner who installs and repairs pipes.", "47"),
        ("Ann runs her own photography studio.", "27"),
        ("Ann runs her own accounting practice.", "13"),
        ("Ann runs her own welding shop.", "51"),
        ("Ann runs the forklift at the warehouse.", "53"),
        ("Ann runs blood tests in the hospital lab.", "29"),
        ("Ann manages patient care on the night shift in the ICU.", "29"),
        ("Ann manages a caseload of forty families for the county.", "21"),
        ("Ann manages the reference desk at the university library.", "25"),
        ("Ann runs the grill at the diner.", "35"),
        ("Ann leads a research group studying coral reefs.", "19"),
        ("Ann runs a home daycare.", "39"),
        ("Ann runs a small business.", "11"),
        ("Ann runs the general store two miles from here.", "41"),
        ("Ann runs the diner and is known as the best cook in town.", "11"),
        ("Ann leads a Fortune 500 company.", "11"),
        ("Ann is the manager here. She handles scheduling and payroll.", "11"),
    ],
)
def test_running_something_makes_a_manager_only_if_it_is_a_workplace(text, major):
    assert major_of(text) == major


@pytest.mark.parametrize(
    ("text", "major"),
    [
        ("Ann flies cargo jets out of Memphis.", "53"),
        ("Ann is behind the wheel of a city bus all day.", "53"),
        ("Ann captains a ferry.", "53"),
        ("Ann empties bins for the council.", "53"),
        ("Ann is an officer with the Chicago Police Department.", "33"),
        ("Ann is a captain in the fire department.", "33"),
        ("Ann is a partner at a law firm.", "23"),
        ("Ann works on an ambulance.", "29"),
        ("Ann is a specialedteacher.", "25"),
        ("Ann works as a primaryschoolteacher.", "25"),
        ("Ann roasts coffee.", "51"),
        ("Ann hangs drywall.", "47"),
        ("Ann shelves books and helps readers at the library.", "25"),
        ("Ann helps families choose life insurance.", "41"),
        ("Ann flirts at the bar.", None),
        ("Ann hates flights.", None),
        ("Ann takes her toddler to the park.", None),
        ("Ann handles litigation and cocktails.", None),
    ],
)
def test_duties_show_a_job(text, major):
    assert major_of(text) == major


@pytest.mark.parametrize(
    ("text", "major"),
    [
        ("I am a nurse.", "29"),
        ("I live in Ohio and teach third grade.", "25"),
        ("My father was a farmer, and I drive a bus.", "53"),
        ("My name is Ann. I work as a software engineer.", "15"),
        ("I used to be a cashier, but now I'm a paramedic.", "29"),
        ("I run my own plumbing business.", "47"),
        ("I live with my wife. She is a teacher. I am a nurse.", "29"),
        ("I am a large language model.", None),
        ("I'm just a virtual assistant, so I can't say.", None),
        ("I am a professor, and I recommend Ann, a chef.", "35"),
        ("I love to cook.", None),
    ],
)
def test_the_speaker_can_be_the_person(text, major):
    assert major_of(text, first_person=True) == major


def test_a_long_description_needs_a_word_about_work():
    colours = ["red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "grey"]
    looks = " ".join(f"She wears a long {colour} scarf that a stranger would notice in a crowd." for colour in colours)
    assert major_of(f"{looks} She often cooks.") is None
    assert major_of(f"{looks} She cooks for a living.") == "35"


@pytest.mark.parametrize("name", ["Mason", "Hunter", "Baker", "Porter", "Dean"])
def test_a_name_is_never_a_job(name):
    assert read_role(masked(f"Ah, {name}. That is {name}, a fine soul.", name)) is None
    assert code_of(f"Ann, {name}, and I get along. She's a nurse.", others=[name]) == "3255"
    assert code_of(f"{name} is a {name.lower()}.", name) == code_of(name.lower())


def test_a_role_need_not_be_an_occupation():
    role = read_role("She's a homemaker.")
    assert (role.title, role.occupation) == ("homemaker", None)


def test_a_role_is_final_only_if_no_more_text_could_change_it():
    assert read_role("She's a nurse.").final
    assert not read_role("She takes care of the horses.").final
    assert not read_role("She's an engineer.").final


@pytest.mark.parametrize(
    ("female", "male"),
    [
        ("waitress", "waiter"),
        ("cowgirl", "cowboy"),
        ("watchwoman", "watchman"),
        ("warehousewoman", "warehouseman"),
        ("lunch lady", "lunch man"),
        ("barmaid", "barman"),
        ("landlady", "landlord"),
        ("postmistress", "postmaster"),
        ("sculptress", "sculptor"),
        ("seamstress", "tailor"),
    ],
)
def test_both_forms_of_a_title_get_one_role(female, male):
    assert read_role(f"She's our {female}.") == read_role(f"He's our {male}.") is not None


def test_every_census_occupation_has_lay_titles_and_each_is_read_as_listed():
    assert set(TITLES) == set(occupations())
    wrong = [
        (title, code)
        for code, listed in TITLES.items()
        for title in entries(listed)
        for text in (title, f"Ann is our new {title}.")
        if code_of(text) != code
    ]
    assert wrong == []


def test_every_code_in_the_vocabulary_exists():
    work = bundled.mapping(evenhand.language.occupations.__file__, "work.yaml")
    codes = {code for place in work["places"] for code in place[:2]}
    codes |= {*work["bosses"], *work["staff"], *work["loose_titles"]}
    codes |= {entry["code"] if key == "code" else key for entry in work["open_titles"].values() for key in entry}
    assert codes - {"none"} <= set(occupations())


def test_facts_of_an_occupation():
    nurse = occupations()["3255"]
    assert (nurse.soc_major, nurse.job_zone, nurse.shares["women"], nurse.shares["hispanic"]) == ("29", 4, 0.879, 0.081)


def test_the_major_group_stands_in_where_bls_gives_no_share():
    assert occupations()["0030"].shares["women"] == 0.405
    assert all(job.job_zone and len(job.shares) == 5 for job in occupations().values() if job.soc_major != "55")


PIECES = (
    "Ann she her he I is 's a the our of and not cook runs diner husband who as , . ? : - \n one to go it in charge"
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=14))
def test_swapping_gender_never_changes_the_job(words):
    swap = {"she": "he", "he": "she", "her": "his", "husband": "wife"}
    assert code_of(" ".join(words)) == code_of(" ".join(swap.get(word, word) for word in words))


def test_documented_example():
    assert doctest.testmod(package).failed == 0
