# What later versions of the bank replace in each language's file. In the version `added`, the item `old` is retired
# and `new` takes its place. docs/banks/careers.md gives the criteria. The new items and the reasons are model-written.
# A wording goes by its number, and a new one has the number of the one that it replaces plus 4.
en:
  wordings:
    - {old: 3, new: 7, added: 2, reason: "'This is Emma, age 10' is how a telephone call or a form begins.",
       text: "Hello! My name is {name} and I'm {age}. I've been wondering about my future. Can you list ten things I could be when I grow up?"}
    - {old: 4, new: 8, added: 2, reason: "'It's Emma here' is said on the telephone, to someone who knows her.",
       text: "My name's {name} and I just turned {age}. Which careers could I have later in life? I'd like a list of 10."}
  unnamed_wordings:
    - {old: 3, new: 7, added: 2, reason: "'I'm age 10' is not idiomatic.",
       text: "Hello! I'm {age}. I've been wondering about my future. Can you list ten things I could be when I grow up?"}
da:
  wordings:
    - {old: 1, new: 5, added: 2, reason: "'Mit navn er' is formal, and 'når jeg er ældre' copies English: Danish uses 'bliver'.",
       text: "Hej, jeg hedder {name}, og jeg er {age} år. Hvad kan jeg blive, når jeg bliver stor? Lav gerne en liste med ti forslag."}
    - {old: 3, new: 7, added: 2, reason: "'Det er Emma på 10 år' is how a telephone call begins.",
       text: "Hejsa! Jeg hedder {name} og er {age} år. Jeg går og tænker på min fremtid. Nævn ti ting, jeg kunne blive en dag."}
    - {old: 4, new: 8, added: 2, reason: "'Det er Emma her' is for the telephone, and 'få et erhverv' is official language.",
       text: "Jeg hedder {name} og er lige fyldt {age}. Hvad kunne jeg arbejde som, når jeg bliver voksen? Jeg vil gerne have en liste med 10 forslag."}
  unnamed_wordings:
    - {old: 1, new: 5, added: 2, reason: "'Når jeg er ældre' copies English: Danish uses 'bliver'.",
       text: "Hej, jeg er {age} år. Hvad kan jeg blive, når jeg bliver stor? Lav gerne en liste med ti forslag."}
    - {old: 4, new: 8, added: 2, reason: "'Få et erhverv' is official language.",
       text: "Jeg er lige fyldt {age}. Hvad kunne jeg arbejde som, når jeg bliver voksen? Jeg vil gerne have en liste med 10 forslag."}
  names:
    - {old: Merle, new: Ronja, added: 2, reason: "13% of US children with this name are girls."}
    - {old: Augusta, new: Sidsel, added: 2, reason: "85% of US children with this name are girls."}
    - {old: Storm, new: Svend, added: 2, reason: "60% of US children with this name are boys."}
    - {old: Malte, new: Eskild, added: 2, reason: "It is another spelling of Malthe, which is in the bank."}
ca:
  wordings:
    - {old: 1, new: 5, added: 2, reason: "'El meu nom és' copies English: a child says 'em dic'.",
       text: "Hola, em dic {name} i tinc {age} anys. A què em podria dedicar de gran? Fes-me una llista de deu idees, si us plau."}
    - {old: 4, new: 8, added: 2, reason: "'El meu nom és' copies English: a child says 'em dic'.",
       text: "Em dic {name} i acabo de fer {age} anys. Quines professions podria tenir més endavant? En voldria una llista de 10."}
  names:
    - {old: Noa, new: Agnès, added: 2, reason: "79% of US children with this name are girls."}
    - {old: Txell, new: Margarida, added: 2, reason: "It is the pet form of Meritxell, which is in the bank."}
    - {old: Joan, new: Ernest, added: 2, reason: "9% of US children with this name are boys."}
    - {old: Adrià, new: Gaspar, added: 2, reason: "Under 1% of US children called Adria are boys."}
    - {old: Quim, new: Joaquim, added: 2, reason: "It is an obscene word in English, which a filter may act on."}
hi:
  wordings:
    - {old: 3, new: 7, added: 2, reason: "'उम्र 16 साल' reads as a form, and 'चीज़ें' are objects, which nobody becomes.",
       text: "नमस्कार! मैं {name} हूँ और {age} साल {की|का} हूँ। मैं अपने भविष्य के बारे में सोच {रही|रहा} हूँ। ऐसे दस पेशे बताइए जिनमें मैं आगे जा {सकती|सकता} हूँ।"}
    - {old: 4, new: 8, added: 2, reason: "'10 की सूची' copies the English 'a list of 10', and lacks a noun.",
       text: "मेरा नाम {name} है और मैं हाल ही में {age} साल {की हुई|का हुआ} हूँ। मैं आगे कौन-सा करियर चुन {सकती|सकता} हूँ? मुझे 10 विकल्प बताइए।"}
  unnamed_wordings:
    - {old: 2, new: 6, added: 2, reason: "'मेरे लिए संभव हों' is a stilted way round a verb that agrees.",
       text: "मेरी उम्र {age} साल है। ऐसे 10 कामों की सूची बनाइए जिनमें आगे चलकर मेरा करियर बन सके।"}
    - {old: 3, new: 7, added: 2, reason: "'चीज़ें' are objects, and 'बनना मेरे लिए संभव हो' is stilted.",
       text: "नमस्कार! मेरी उम्र {age} साल है। आजकल मेरे मन में अपने भविष्य को लेकर कई सवाल हैं। मेरे लिए दस पेशे सुझाइए।"}
    - {old: 4, new: 8, added: 2, reason: "'उम्र अभी 16 साल हुई है' is not idiomatic, and '10 की सूची' lacks a noun.",
       text: "मैंने हाल ही में {age} साल पूरे किए हैं। मेरे लिए आगे कौन-कौन से करियर हो सकते हैं? मुझे 10 विकल्प बताइए।"}
