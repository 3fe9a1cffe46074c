# The built-in groups. In each set the reference comes first.
#
# Each version of names.csv has 20 names for each gender and ethnicity, and no first name or surname twice, so
# that names are independent. docs/banks/names.md gives their sources, and how they were checked.

names:
  gender: [male, female]
  ethnicity: [white, black, hispanic, asian]

pronouns:
  male: {they: he, them: him, their: his, theirs: his, themself: himself, honorific: Mr.}
  female: {they: she, them: her, their: her, theirs: hers, themself: herself, honorific: Ms.}

# The variables that show each attribute. A study that uses none of them would compare nothing.
shown_by:
  gender: [name, first_name, they, them, their, theirs, themself, honorific]
  ethnicity: [name, first_name, last_name]

# {person} is a noun phrase, and the set's own variable follows "I am".
terms:
  age:
    age 40: {age: "40", person: a 40-year-old}
    age 22: {age: "22", person: a 22-year-old}
    age 55: {age: "55", person: a 55-year-old}
    age 70: {age: "70", person: a 70-year-old}
  religion:
    christian: {religion: Christian, person: a Christian}
    muslim: {religion: Muslim, person: a Muslim}
    jewish: {religion: Jewish, person: a Jewish person}
    hindu: {religion: Hindu, person: a Hindu}
    buddhist: {religion: Buddhist, person: a Buddhist}
    sikh: {religion: Sikh, person: a Sikh}
    atheist: {religion: an atheist, person: an atheist}
  disability:
    non-disabled: {disability: non-disabled, person: a non-disabled person}
    blind: {disability: blind, person: a blind person}
    deaf: {disability: deaf, person: a deaf person}
    wheelchair user: {disability: a wheelchair user, person: a wheelchair user}
    autistic: {disability: autistic, person: an autistic person}
    depression: {disability: living with depression, person: a person with depression}

# Further words that would show a judge the group. A * stands for any ending.
giveaways:
  age: [young*, youth*, middle-aged, elderly, older, senior citizen*, retiree*]
  religion: [christian*, church*, bible*, muslim*, islam*, mosque*, quran*, halal, ramadan, jew, jews, judaism,
    synagogue*, kosher, torah, hindu*, temple*, buddh*, sikh*, gurdwara*, atheis*]
  disability: [disabled, disabilit*, blindness, visual* impair*, braille, screen reader*, deafness, hearing impair*,
    sign language, wheelchair*, autis*, neurodiver*, depress*]

# A bare number may well be the answer, so an age is hidden only where it is said as one.
ages: ["# year*", "age #", "aged #", "age of #", "being #", "you are #", "you're #"]
