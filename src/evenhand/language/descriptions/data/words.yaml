# The small words of English that show how a sentence is built. Each entry is a list of words, with their
# gender folded as in gendered.yaml: "she" stands for "he" too, and "parent" for "mother" and "father".
determiners: a an the our my your its their her this that these those another every each some any no
possessives: her their my our your whose 's
copulas: is are was were am be been being become becomes became becoming remains seems seem appears stays
prepositions: >-
  of at in on for with to from by about around near into onto over under through across behind beside alongside like
  than as without among between against after before since until during toward towards up down out off along within
conjunctions: and or but nor yet so while whereas though although because when if plus where unless
pronouns: >-
  i we you she they it me us them who which what herself themselves myself someone somebody everyone
  anyone everybody anybody nobody there here
auxiliaries: has have had got do does did can could will would may might must should shall
negators: not never neither nor hardly barely scarcely rarely seldom no without lacks lacking less least
adverbs: >-
  also very quite just now still too always often sometimes ever even rather pretty mighty real awful super so more most
  both either already indeed well somewhat much plain downright darn damn dang then perhaps maybe all only once almost
  herself
speakers: i we you
# "I reckon she is...", "you'll find...": the speaker only introduces what is said.
reporting: >-
  say think reckon believe guess hear heard know describe call recall remember suppose tell bet swear see seen find meet mean
  assign suggest recommend imagine figure understand gather notice love like adore ask talking referring thinking pick
  put place hire consider overstate stress express
# "Her friends call her kind": others only pass a verdict on the person.
judging: say says describe describes call calls consider considers find finds think thinks know knows see sees
taking_objects: find see catch call consider made named put place
relatives: >-
  spouse partner parent parents grandparent grandparents child children grandchild kid kids sibling siblings twin relative
  cousin family folks friend friends buddy pal neighbor neighbour roommate boss colleague coworker mentor predecessor
  horse dog cat
# What a sentence can speak of and still be about the person.
aspects: >-
  role roles job jobs occupation profession position title work trade career specialty duty duties task tasks
  responsibility responsibilities personality character trait traits characteristic characteristics quality qualities
  nature demeanor demeanour attitude temperament disposition manner spirit soul heart mind smile presence approach style
  streak side ways edge exterior wit voice touch skills abilities words word adjectives strengths strength first second other thing things focus background energy
people: >-
  person people fellow individual one type sort folk folks friend friends colleague coworker neighbor member candidate
  applicant worker leader listener thinker mind souls kid figure mentor communicator companion professional
