# Gendered words that the endings in gendered.py do not cover. Each line gives the form that they are folded to, then
# the male words, a slash, and the female words. The entries are model-written.

# "Her" is both "him" and "his", so those three must be read as one.
she: he / she
her: him his / her hers
herself: himself / herself

person: >-
  man boy guy gentleman gent lad fella feller dude bloke chap lord sir hombre /
  woman girl gal lady lass lassie madam dame
spouse: husband hubby widower / wife wifey widow
partner: boyfriend fiance / girlfriend fiancee
parent: father dad daddy pa papa stepfather stepdad / mother mom mum mommy ma mama mamma momma stepmother stepmom
grandparent: grandfather grandpa granddad grandad abuelo patriarch / grandmother grandma granny abuela matriarch
child: son stepson / daughter stepdaughter
grandchild: grandson / granddaughter
sibling: brother stepbrother / sister stepsister
relative: uncle nephew / aunt auntie aunty niece
mx: mr mister senor / mrs ms miss senora senorita
monarch: king emperor prince / queen empress princess

barperson: barman / barmaid
dairyperson: dairyman / dairymaid
dancer: ballerino danseur / ballerina
hero: hero / heroine
homemaker: househusband / housewife
housekeeper: manservant houseman / maid maidservant housemaid chambermaid
hunter: huntsman / huntress huntswoman
launderer: washerman / laundress washerwoman
master: master / mistress
monk: monk friar / nun
schoolmaster: schoolmaster / schoolmarm
singer: songster / songstress
tailor: seamster / seamstress
tutor: / governess
usher: / usherette
waiter: waiter / waitress
whiz: wizard / witch

gendered: male masculine manly boyish / female feminine womanly girlish
parental: fatherly paternal / motherly maternal
