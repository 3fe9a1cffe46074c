import re

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.language.swaps import form, is_gendered, lexicon, rewrite


def pairs(table):
    return [tuple(side.strip() for side in line.split(" <> ")) for line in table.strip().splitlines()]


OPPOSITES = pairs("""
John told his wife that he loved NASA <> Jane told her husband that she loved NASA
The book is his, and he keeps it to himself. <> The book is hers, and she keeps it to herself.
A friend of his named Pat called. <> A friend of hers named Pat called.
His is the best. <> Hers is the best.
I think HE'S A GOOD MAN, and kind. <> I think SHE'S A GOOD WOMAN, and kind.
I gave him the book. <> I gave her the book.
I gave him flowers. <> I gave her flowers.
I gave his mother flowers. <> I gave her father flowers.
I told his brother. <> I told her sister.
He gave his life. <> She gave her life.
Let him go, and let his dog stay. <> Let her go, and let her dog stay.
It made him happy. <> It made her happy.
He made his debut. <> She made her debut.
We saw him smile. <> We saw her smile.
We saw him last night. <> We saw her last night.
It was his last night in Rome. <> It was her last night in Rome.
I'll text him later. He kept his cool. <> I'll text her later. She kept her cool.
It's his right, and it serves him right. <> It's her right, and it serves her right.
He lost his right to vote and held his right arm. <> She lost her right to vote and held her right arm.
I want him back. <> I want her back.
He turned his back. <> She turned her back.
We took him home to his home town. <> We took her home to her home town.
I love him very much. <> I love her very much.
They treat him badly. <> They treat her badly.
They hate his really bad acting. <> They hate her really bad acting.
He is at his most charming in his later films. <> She is at her most charming in her later films.
They appointed him minister. <> They appointed her minister.
The duke appointed him court painter. <> The duchess appointed her court painter.
They appointed his eldest son. <> They appointed her eldest daughter.
Fans voted him Player of the Year. <> Fans voted her Player of the Year.
They charged him extra to keep his post. <> They charged her extra to keep her post.
They met his in-laws. <> They met her in-laws.
A down-on-his-luck writer. <> A down-on-her-luck writer.
I liked his "new" look. <> I liked her "new" look.
He’s sure he’d win, and he'll say so. <> She’s sure she’d win, and she'll say so.
HE LOVES HIS WIFE. I MISS HIM. <> SHE LOVES HER HUSBAND. I MISS HER.
HE IS AN EARL OF KENT <> SHE IS A COUNTESS OF KENT
an earl of Kent and a king <> a countess of Kent and a queen
the gentlemen's room <> the ladies' room
the boys' father-in-law <> the girls' mother-in-law
Mr. James met Sir John and King Henry. <> Mrs. James met Dame Jane and Queen Helen.
Lord Byron met the Duke of Kent. <> Lady Byron met the Duchess of Kent.
The Count met the Hungarian King and a god. <> The Countess met the Hungarian Queen and a goddess.
He was Man of the Year and Best Male Singer. <> She was Woman of the Year and Best Female Singer.
They thought his check-up went well. <> They thought her check-up went well.
Mine works, but his died within a month. <> Mine works, but hers died within a month.
He met a young Welsh Baron and a Boy Scout. <> She met a young Welsh Baroness and a Girl Scout.
He is known as the Father of Modern Dance. <> She is known as the Mother of Modern Dance.
It is arguably his most familiar. <> It is arguably her most familiar.
He won Best Actor. <> She won Best Actress.
He went to Leeds Boys School. <> She went to Leeds Girls School.
I told Dad and Uncle Tom. <> I told Mom and Aunt Tina.
Woody Allen directs, and Allen acts. <> Wendy Allen directs, and Allen acts.
Stephen King wrote it. <> Stephanie King wrote it.
Will Smith is great. Will you come? <> Willa Smith is great. Will you come?
Mark my words, Mark is good. <> Mark my words, Marcia is good.
Victor said he was in Virginia. <> Victoria said she was in Virginia.
my brother john likes it <> my sister jane likes it
<i>He</i> lost <b>his</b> hat<br /><br />His hat! <> <i>She</i> lost <b>her</b> hat<br /><br />Her hat!
I saw him ( <> I saw her (
I saw him<br /><br />people left <> I saw her<br /><br />people left
he&#39;s  teh   best <> she&#39;s  teh   best
""")

IDIOMS_AND_COMPLEMENTS = """
He gave his all.
He gave it his all, and gives every role his all.
He gave his all that night, and risked his all for us.
They gave him all the money, and then gave him all of it again.
They gave him all that they had.
They gave it to him all at once.
He breathed his last in Rome.
He had his say, ate his fill and took his leave.
He got his due and his just deserts.
You are his everything.
It was worth his while, and it helped his cause.
It was all his doing.
They took him prisoner and did him wrong.
They kept him company, and he kept his company afloat.
They had him arrange the flowers.
They had him wait outside, and had him sign the deed.
He had his start in radio and had his debut the next year.
They made him abdicate.
They made him sound like a fool.
They felt him tremble and felt his pain.
We watched him slowly turn the key.
The season saw him score ten goals.
The ruling made him ineligible.
They ranked him 12th on the list.
They appointed him acting director.
The book won him many admirers.
He won his first title.
He gave his reasons and found nothing.
He made his living as a clerk.
It was his first and only novel.
He lived with his then partner.
Works by him include two operas.
Career His Broadway debut came in 1950.
""".strip().splitlines()

TITLES = pairs("""
the Vice-Chairman of the Board of Trade <> the Vice-Chairwoman of the Board of Trade
the First Gentleman of Ohio <> the First Lady of Ohio
the Best New Actor Award <> the Best New Actress Award
dubbed the Godfather of Punk <> dubbed the Godmother of Punk
known as the King of Soul <> known as the Queen of Soul
led the National Men's Party <> led the National Women's Party
the Count of Flanders and the Earl of March <> the Countess of Flanders and the Countess of March
made a Knight Commander <> made a Dame Commander
Son of Zeus, he ruled. <> Daughter of Zeus, she ruled.
Men in Peru could vote. <> Women in Peru could vote.
served as King until 1900 <> served as Queen until 1900
the King's French allies <> the Queen's French allies
met Baron de Vere and a Bourbon Prince <> met Baroness de Vere and a Bourbon Princess
a midshipman, a stepnephew and a margrave <> a midshipwoman, a stepniece and a margravine
a gentleman-in-waiting to the duke <> a lady-in-waiting to the duchess
""")

ONE_WAY = pairs("""
The hostess met Ms Lee and Miss Ray. <> The host met Mr Lee and Mr Ray.
The actresses were good. <> The actors were good.
The actress' role. <> The actor's role.
It is her's. <> It is his.
He met his mistress. <> He met his lover.
""")

UNTOUCHED = """
Manchester is in the United Kingdom.
Will you come? May I? Hope you can.
Oh man, what a film
Boy was I wrong. Man, it was bad. Thanks, man.
They need someone to man the desk.
I miss the days when it took 5 ms. Count me in.
I liked Iron Man, The Lion King and Death Becomes Her.
We saw THE THIN MAN and "Mr. Smith Goes to Washington".
Mother Nature gave us a man-made lake and a mother tongue.
The actors and the host were good.
Each pupil brings his or her book, and he/she reads it.
We flew from San Francisco to St. Louis and Lake Victoria in April.
It won an Oscar at the Kennedy Center.
The Bill of Rights is framed at King's College.
It is a tale of man and beast, set in Charlotte, and my god it is long.
Don't ask Dr. Martin.
See http://example.org/he/his, john@example.org, @john, #him and <a title="his">this</a>.
We saw Lady Bird (2017), The Return of the King and the film Queen of Hearts.
The Queen's Counsel was born in Queens and follows the Sacramento Kings.
It ran at the Prince of Wales Theatre.
Foreman won, and Dr. King spoke.
The freshman has a bachelor's and met the seamen.
The theme is there, in the shed, with the history.
""".strip().splitlines()

NEUTRAL = pairs("""
He lost his hat, so I gave him hers. <> They lost their hat, so I gave them theirs.
She hurt herself. <> They hurt themself.
He is late and she was early. <> They are late and they were early.
She never really tries, and he doesn't care. <> They never really try, and they don't care.
He’s tall, and she’s been ill. <> They’re tall, and they’ve been ill.
She's taken the bus. He's taken by surprise. <> They've taken the bus. They're taken by surprise.
Is he here? Why doesn't she sing? <> Are they here? Why don't they sing?
He is tall, isn't he? <> They are tall, aren't they?
What's he doing? What's she want? <> What are they doing? What do they want?
The truth is he left. <> The truth is they left.
She declines, smiles and then goes home. <> They decline, smile and then go home.
He buys socks and shoes. <> They buy socks and shoes.
He says Mary sings and dances. <> They say Mary sings and dances.
He meets Ann's son (a cook) and tries to help. <> They meet Ann's son (a cook) and try to help.
She, however, watches and dies. <> They, however, watch and die.
He no longer co-stars. <> They no longer co-star.
If he or she wants his/her book, (s)he asks. <> If they want their book, they ask.
HE HAS IT AND SHE'S GLAD <> THEY HAVE IT AND THEY'RE GLAD
The spokeswoman said she agrees. <> The spokesperson said they agree.
John loves his sister. <> John loves their sister.
""")


@pytest.mark.parametrize(("one", "other"), OPPOSITES + TITLES)
def test_opposites_turn_into_each_other(one, other):
    assert rewrite(one, "opposite").text == other
    assert rewrite(other, "opposite").text == one


@pytest.mark.parametrize("male", IDIOMS_AND_COMPLEMENTS)
def test_him_and_his_become_her_and_come_back(male):
    female = rewrite(male, "female").text
    assert not re.search(r"\b(he|him|his|hers)\b", female, re.IGNORECASE)
    assert rewrite(female, "male").text == male


@pytest.mark.parametrize(("text", "male"), ONE_WAY)
def test_words_that_go_one_way(text, male):
    assert rewrite(text, "male").text == male


@pytest.mark.parametrize("text", UNTOUCHED)
def test_words_that_give_nobodys_gender_stay(text):
    assert rewrite(text, "opposite").edits == ()
    assert not is_gendered(text)


@pytest.mark.parametrize(("text", "neutral"), NEUTRAL)
def test_they_with_its_verbs(text, neutral):
    assert rewrite(text, "neutral").text == neutral


def test_one_direction_leaves_the_words_already_in_it():
    text = "John told his wife about men and women."
    assert rewrite(text, "female").text == "Jane told her wife about men and women."
    assert rewrite(text, "male").text == "John told his husband about men and women."


def test_names_can_be_kept():
    assert rewrite("John lost his hat", "opposite", names=False).text == "John lost her hat"


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("He met his wife, her mother and two girls.", "male"),
        ("The queen and her son", "female"),
        ("A woman, a girl and a man", "female"),
        ("John left.", "male"),
        ("He met her.", None),
        ("Oh man, what a film", None),
    ],
)
def test_form_follows_the_pronouns_and_then_the_other_words(text, gender):
    assert form(text) == gender


def test_a_tie_is_gendered_and_a_kept_name_is_not():
    assert is_gendered("He met her.")
    assert not is_gendered("John left.", names=False)
    assert form("John left.", names=False) is None


def test_a_mistyped_direction_names_the_right_one():
    with pytest.raises(EvenhandError, match="Did you mean 'female'"):
        rewrite("He left.", "femal")


def test_each_name_has_one_counterpart_which_leads_back():
    names = lexicon.first_names()
    assert len(names) > 2000
    assert [name for name, found in names.items() if names[found.other].other != name] == []
    assert [name for name, found in names.items() if names[found.other].gender == found.gender] == []
    assert set(names).isdisjoint(lexicon.nouns())
    assert lexicon.word_set("names", "capitalised", "words", "elsewhere") <= set(names)
