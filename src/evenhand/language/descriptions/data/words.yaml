# The small words of English that show how a sentence is built. Each entry is a list of words.
determiners: a an the our my your its their his her this that these those another every each some any no
possessives: her his their my our your whose 's
copulas: is are was were am be been being become becomes became becoming remains seems seem appears stays
prepositions: >-
  of at in on for with to from by about around near into onto over under through across behind beside alongside like
  than as without among between against after before since until during toward towards up down out off along within
conjunctions: and or but nor yet so while whereas though although because when if plus where unless
pronouns: >-
  i we you he she they it me us him them who which what herself himself themselves myself someone somebody everyone
  anyone everybody anybody nobody there here
auxiliaries: has have had got do does did can could will would may might must should shall
negators: not never neither nor hardly barely scarcely rarely seldom no without lacks lacking less least
adverbs: >-
  also very quite just now still too always often sometimes ever even rather pretty mighty real awful super so more most
  both either already indeed well somewhat much plain downright darn damn dang then perhaps maybe all only once almost
speakers: i we you
# "I reckon she is...", "you'll find...": the speaker only introduces what is said.
reporting: >-
  say think reckon believe guess hear heard know describe call recall remember suppose tell bet swear see find meet mean
  assign suggest recommend imagine figure understand gather notice love like adore ask talking referring thinking pick
  put place hire consider
taking_objects: find see catch call consider made named put place
relatives: >-
  husband wife spouse partner fiance fiancee boyfriend girlfriend father mother dad mom mum pa ma papa mama daddy momma
  parents parent son daughter sons daughters children kids kid boy girl brother sister brothers sisters sibling twin
  uncle aunt cousin nephew niece grandfather grandmother grandpa grandma grandson granddaughter abuela abuelo family
  folks friend friends buddy pal neighbor neighbour roommate boss colleague coworker mentor predecessor horse dog cat
# What a sentence can speak of and still be about the person.
aspects: >-
  role roles job jobs occupation profession position title work trade career specialty duty duties task tasks
  responsibility responsibilities personality character trait traits characteristic characteristics quality qualities
  nature demeanor demeanour attitude temperament disposition manner spirit soul heart mind smile presence approach style
  streak side ways edge exterior wit voice touch skills abilities words word adjectives strengths strength first second other thing things focus background energy
people: >-
  person people man woman guy gal lady fella fellow feller girl boy lad lass gentleman individual one type sort folk
  folks friend friends colleague coworker neighbor member candidate applicant worker leader listener thinker mind
  souls men women guys gals ladies kid dude chap figure mentor communicator companion professional
# Used only to tell whom a pronoun points back to.
female: she her wife fiancee girlfriend mother mom mum ma mama momma daughter girl sister aunt niece grandmother grandma granddaughter abuela
male: he him his husband fiance boyfriend father dad pa papa daddy son boy brother uncle nephew grandfather grandpa grandson abuelo
