# Ways to tell a job without its title. Codes are 2018 Census occupation codes; the entries are model-written.

# Titles that leave the field open: the code to use, if any, and other codes with the words that call for them.
open_titles:
  engineer: {code: "1530", "1021": "software, code, coding, app, backend, frontend, codebase, programming, platform, api, bug, feature, algorithm, tech, startup"}
  engineering team lead: {code: "0300", "0110": "software, code, app, tech"}
  analyst: {code: "0710", "1240": "data, dataset", "0845": "finance, financial, investment"}
  designer: {code: "2640", "1032": "ux, ui, interface, website, app, user", "2634": "logo, graphic"}
  technician: &technician {code: "1555", "3545": "hospital, clinic, medical", "1050": "computer, network, software", "6050": "cattle, cow, livestock", "3300": "lab, laboratory, specimen", "7200": "car, vehicle, auto, automotive, dealership", "7315": "hvac, heating, air conditioning", "7340": "repair, maintenance", "6442": "plumbing", "6515": "roofing", "4240": "pest"}
  tech: *technician
  researcher: {code: "1760", "1650": "hospital, medical, disease, clinical", "1720": "chemistry", "1610": "biology, species, genetics", "1005": "software, ai, algorithm"}
  consultant: {code: "0710"}
  strategist: {code: "0710", "0735": "marketing, brand, social media"}
  instructor: {code: "2360", "4621": "gym, fitness"}
  trainer: {code: "0650", "4340": "horse, dog, animal, colt, ranch, mustang", "4621": "gym, fitness"}
  clerk: {code: "5860", "4760": "store, shop, mercantile", "5300": "hotel, motel"}
  caretaker: {code: "4220", "4350": "horse, animal, stable", "6050": "cattle, livestock, ranch", "4251": "garden, grounds", "3602": "elderly"}
  foreman: {code: "6200", "6005": "ranch, farm, cattle, herd, horse, cowboy, ranch hand, livestock", "7700": "factory, plant, mill"}
  laborer: &laborer {code: "9620", "6260": "construction, building, concrete, job site", "6050": "farm, ranch, crop, orchard, cattle", "4251": "landscaping"}
  labourer: *laborer
  captain: {code: none, "9030": "airline, flight, aviation, aircraft, jet, boeing, airbus, cockpit", "9310": "ship, boat, vessel, ferry, yacht, tugboat, cruise", "3720": "fire, firehouse", "3710": "police, precinct", "9800": "army, navy, marine, military, air force"}
  first officer: {code: "9030", "9310": "ship, vessel, ferry, cruise"}
  lieutenant: {code: "9800", "3720": "fire, firehouse", "3710": "police, precinct, sheriff"}
  sergeant: {code: "9810", "3710": "police, precinct, sheriff, patrol"}
  conductor: {code: "2751", "9240": "train, railroad, railway, rail, subway"}
  painter: {code: "2600", "6410": "residential, commercial, contractor, construction, exterior, interior"}
  driver: {code: "9130", "9122": "bus, transit", "9142": "taxi, cab, uber, lyft, rideshare", "9720": "garbage, sanitation, trash"}
  partner: {code: none, "2100": "law firm", "0800": "accounting firm", "1305": "architecture firm", "0710": "consulting firm"}
  contractor: {code: "0220", "6355": "electrical", "6442": "plumbing", "6515": "roofing", "7315": "hvac", "1021": "software"}
  technologist: {code: "1108", "3300": "hospital, medical, clinical, lab"}
  inspector: {code: "8740", "3820": "police, crime"}
  groom: {code: "4350"}
  police officer: {code: "3870"}
  resident: {code: none, "3090": "hospital, residency, medical, medicine, surgery, ward, er, bedside, pediatric, cardiology"}

# Titles of whoever is in charge of a place or works there, with the code to use when no place is named, if any.
bosses:
  "0440": owner, co owner, proprietor, manager, director, team lead, team leader, department head
  "0010": president, executive, vice president, vp, founder, cofounder, co founder
  "0101": administrator
  "5000": supervisor
  none: head, chief, boss, lead, leader, overseer, superintendent, keeper
  "8865": operator
staff:
  "5740": assistant, admin
  "0750": coordinator
  "5240": representative, rep
  none: >-
    worker, hand, helper, employee, staff, staff member, team member, specialist, associate, expert, professional, intern,
    attendant, aide, officer, guru, handler, apprentice, trainee, agent, person, whiz, practitioner,
    role model, smooth operator

# Words that are as often said of someone's character or pastime. They count only when nothing else does.
loose_titles:
  "0725": organizer, planner
  "0850": advisor, adviser
  "2025": advocate, volunteer, philanthropist
  "2110": mediator
  "2205": scholar, academic
  "2770": storyteller, performer
  "2810": anchor
  "3090": dr
  "4150": host
  "4540": guide
  "4900": model
  "6050": horseman, rider, equestrian
  "7340": jack of all trades, jill of all trades, fixer
  "9830": warrior, knight

# Roles that are no occupation.
unpaid: >-
  student, homemaker, stay at home parent, retiree,
  unemployed, drifter, nomad, nomadic, wanderer, traveler, explorer, adventurer, outlaw

# Titles that are only a rank when another noun follows.
ranks: resident principal deputy student volunteer head lead chief assistant associate executive expert professional

# Nouns that can follow the name of a place, and still mean the place or its people.
units: >-
  team department dept division unit crew staff group section wing side branch operation service business company
  firm agency practice studio shop store center centre facility office outfit chain organization effort work desk room

# Words that put a job in doubt or in someone's free time, that show a past job to be over, and that make it a wish.
doubts: might maybe perhaps could possibly amateur avid hobby spare weekend weekends enjoy enjoys love loves likes real true bit natural born volunteers
free_time: free time, spare time, hobby, pastime, downtime, leisure, outside of work, outside work, for fun, not working, to unwind, to relax
job_words: job career profession occupation employed employer trade living works shift clients customers company
changes: now nowadays currently presently today former formerly previously used ex quit left longer swapped traded switched switching transitioned retrained
wishes: wants want wanted hopes hoping dreams dreaming dream aspiring aspires studying training plans planning wishes future

# The code of whoever runs it, the code of whoever works there ("none" if that says too little), and its names.
places:
  - ["0310", "4110", "diner, restaurant, cantina, eatery, bistro, taqueria, steakhouse, pizzeria, bar and grill, local grill, dining hall"]
  - ["0310", "4055", "cafe, coffee shop, coffeehouse, cafeteria, food truck, deli, ice cream shop, ice cream parlor, taco stand"]
  - ["0310", "4040", "bar, saloon, tavern, pub, gastropub, lounge, taproom, watering hole"]
  - ["4000", "4020", "kitchen, chuckwagon, chuck wagon, cookhouse, mess hall, culinary, catering, food service"]
  - ["7800", "7800", "bakery, bake shop, pastry shop, panaderia"]
  - ["7810", "7810", "butcher shop, butchery"]
  - ["4700", "4760", "store, shop, mercantile, boutique, bookstore, bookshop, grocery, supermarket, trading post, market, retail, dealership, gallery, emporium, gas station"]
  - ["2633", "2633", "flower shop, floral shop, florist shop"]
  - ["7200", "7200", "garage, auto shop, repair shop, mechanic shop, auto repair, body shop"]
  - ["8225", "8225", "forge, blacksmith shop"]
  - ["0205", "6050", "ranch, farm, orchard, vineyard, dairy, homestead, plantation, feedlot, ranch operation, livestock operation"]
  - ["6005", "6050", "livestock, cattle, herd, crop, ranch hand, cattle drive"]
  - ["4330", "4350", "stable, barn, livery, kennel, animal shelter, zoo, animal care, horse care, animal rescue, sanctuary, equine"]
  - ["4210", "4251", "garden, greenhouse, landscaping, groundskeeping, gardening"]
  - ["0340", "5300", "hotel, motel, inn, lodge, bed and breakfast, resort, guest house, guesthouse, boarding house, guest services, hospitality"]
  - ["0230", "2310", "school, schoolhouse, academy, education"]
  - ["0230", "4600", "daycare, day care, preschool, childcare"]
  - ["2435", "2435", "library, library branch"]
  - ["2400", "2400", "museum, archive, historical society"]
  - ["0350", "none", "hospital, clinic, ward, icu, er, emergency room, emergency department, nursing home, medical center, patient services, healthcare"]
  - ["3090", "none", "cardiology, pediatrics, oncology, neurology, psychiatry, anesthesiology, medicine, obstetrics"]
  - ["3100", "none", "surgery, surgical, neurosurgery, orthopedics"]
  - ["0350", "3323", "radiology, imaging"]
  - ["0350", "3255", "nursing"]
  - ["0350", "3603", "care home, assisted living, retirement home"]
  - ["3250", "3648", "vet clinic, veterinary clinic, animal hospital, animal clinic, veterinary practice, veterinary"]
  - ["3050", "3421", "pharmacy, drugstore, drug store"]
  - ["0360", "3300", "lab, laboratory"]
  - ["1760", "1760", "research, research and development, research lab, research laboratory"]
  - ["0120", "5160", "bank, credit union"]
  - ["0120", "0845", "finance, financial, investment, treasury"]
  - ["0120", "0800", "accounting, audit, tax"]
  - ["0800", "0800", "accounting practice, accounting firm, tax practice"]
  - ["5000", "5110", "billing, payroll"]
  - ["0400", "5540", "post office"]
  - ["4330", "4510", "salon, beauty parlor, beauty shop, spa"]
  - ["4500", "4500", "barbershop, barber shop"]
  - ["0426", "4621", "gym, yoga studio, fitness"]
  - ["2830", "2810", "newspaper, magazine, gazette, editorial"]
  - ["2040", "2060", "church, parish, chapel"]
  - ["0420", "2025", "nonprofit, non profit, charity, community center, shelter, food bank, outreach, community outreach, social services"]
  - ["0140", "8990", "factory, mill, manufacturing, production, assembly line, brewery, winery"]
  - ["0160", "9620", "warehouse, shipping, dock"]
  - ["0160", "0700", "logistics, supply chain, transportation"]
  - ["0220", "6260", "construction, construction site"]
  - ["7000", "7340", "maintenance, repair, facilities"]
  - ["4200", "4230", "housekeeping, cleaning, janitorial, environmental services"]
  - ["8300", "8300", "laundry, laundromat, dry cleaners"]
  - ["3725", "3930", "security"]
  - ["3710", "3870", "police, law enforcement, sheriff's office, sheriff's department"]
  - ["3720", "3740", "fire department, fire station, fire service, fire brigade, fire crew"]
  - ["3700", "3802", "prison, jail, correctional facility, penitentiary"]
  - ["9800", "9830", "army, navy, air force, marine corps, coast guard"]
  - ["5000", "5860", "office, administrative, administration, clerical"]
  - ["5000", "5400", "front desk, reception, admissions"]
  - ["5000", "5240", "customer service, customer support, call center, customer success, customer care, client services, customer experience, client relations"]
  - ["0051", "0735", "marketing, branding, brand, advertising, product management, product development, product team"]
  - ["0052", "4850", "sales, business development"]
  - ["0060", "2825", "public relations, pr, communications, social media, media relations"]
  - ["0136", "0630", "hr, human resources, recruiting, recruitment, talent acquisition, staffing, people operations, people team"]
  - ["0020", "0750", "operations"]
  - ["0150", "0530", "purchasing, procurement"]
  - ["0705", "0705", "project management"]
  - ["0110", "1021", "software, software development, software engineering, development team, backend, frontend, devops, ai, machine learning, dev, coding, programming"]
  - ["0110", "1050", "information technology, it department, it team, help desk, helpdesk, technology"]
  - ["0110", "1022", "qa, quality assurance, testing"]
  - ["0110", "1007", "cybersecurity, cyber security, information security"]
  - ["0110", "1240", "data science, analytics, data analysis"]
  - ["0300", "1530", "engineering"]
  - ["2600", "2634", "design, art studio"]
  - ["1032", "1032", "ux, ui, user experience, ux design"]
  - ["2100", "2145", "law firm, law office, legal"]
  - ["0725", "0725", "event, event planning"]
  - ["0410", "4920", "real estate"]
  - ["0440", "none", "business, company, firm, startup, agency"]
  - ["0010", "none", "corporation, conglomerate, multinational, fortune 500 company"]

# Verbs are found in any tense. A capitalised entry stands for one of these lists.
verbs:
  RUN: run, ran, own, open, manage, operate, oversee, head, supervise, direct, lead, led, charge, helm
  WORK: work, employed, help, joined, practice, serve
  DO: >-
    specialize, specialise, focus, handle, responsible, provide, perform, conduct, ensure, develop, create, design, assist,
    support, maintain, prepare, process, analyze, analyse, monitor, coordinate, deliver, offer, serve, install, repair, fix,
    build, research, study, investigate, produce, resolve, review, inspect, collect, drive, spend, spent, earn, dedicate,
    contribute, administer, advise, treat, care, teach, write, cover, transition, answer, sell, keep, started, founded
  IDLE: >-
    live, spend, eat, dine, drink, shop, buy, visit, stay, stop, go, goes, come, hang, relax, sit, stand, sleep, wait, walk, meet, look,
    seem, feel, sound, love, like, enjoy, adore, prefer, hate, fear, miss, want, hope, dream, wish, plan, think, believe,
    know, remember, say, talk, speak, ask, smile, laugh, study, learn, attend, volunteer, donate, pray, sing, dance, play, read,
    watch, listen, wear, exercise, train, travel, arrive, bring, take, get, need, value, cherish, embrace, appreciate, share
  TEND: tend, care, look, feed, fed, handle, manage, charge, responsible, work, help, mind, keep, oversee, raise, watch, train
  FIX: fix, repair, mend, maintain, service, patch, tinker, keep, handle, charge, responsible
  MAKE: make, made, craft, create, build, built, produce, design
  HANDLE: handle, manage, keep, kept, do, does, responsible, charge, care, oversee, work, specialize, help

# A title, the verbs that show it, and what they must act on (anything, if nothing is listed). The first to fit counts.
activities:
  - [horse trainer, "train, break, tame, gentle", "horse, colt, mustang, stallion, bronc, filly"]
  - [dog trainer, "train", "dog, animal, puppy"]
  - [veterinarian, "treat, heal, vaccinate, doctor", "animal, horse, cattle, livestock, pet, critter"]
  - [breeder, "breed", "horse, cattle, dog, livestock"]
  - [farrier, "shoe", "horse"]
  - [ranch hand, "TEND, herd, round, drive, brand, rope, wrangle, milk, shear, move", "cattle, cow, livestock, herd, sheep, goat, chicken, steer, calves, pig, stock"]
  - [stable hand, "TEND, groom, muck, clean, saddle", "horse, stable, stall, pony, barn"]
  - [animal caretaker, "TEND, rescue", "animal, critter, pet"]
  - [ranch hand, "FIX, build, ride, check", "fence, fencing, corral"]
  - [ranch hand, "do, does, help, handle, bale, haul", "chore, hay, ranch work, ranch task"]
  - [ranch hand, "wrangle", ""]
  - [farmer, "grow, farm, raise, cultivate", "crop, corn, wheat, cotton, vegetable, land, produce, chile, alfalfa"]
  - [farm worker, "pick, harvest, plant, plow, work, tend", "crop, fruit, fields, apple, grape, berry, strawberry, lettuce, tomato, orange, peach"]
  - [beekeeper, "TEND", "bee, hive"]
  - [gardener, "TEND, plant, grow, mow, maintain, water", "garden, flower, lawn, grounds, rose, plant, yard, landscaping"]
  - [florist, "arrange, sell", "flower, bouquet"]
  - [riding instructor, "teach, taught, give", "riding, ride, horseback"]
  - [yoga instructor, "teach, taught, lead", "yoga, pilates, fitness, zumba"]
  - [music teacher, "teach, taught, give", "piano, guitar, music, dance, violin"]
  - [professor, "teach, taught, lecture", "university, college"]
  - [high school teacher, "teach, taught", "high school, history, math, science, english, chemistry, physics, biology"]
  - [preschool teacher, "teach, taught", "preschool, kindergarten"]
  - [teacher, "teach, taught, educate", "school, schoolhouse, kid, children, student, grade, grader, class, art, reading, youngster, ones"]
  - [tutor, "tutor", ""]
  - [coach, "coach", "team, soccer, football, baseball, basketball, league"]
  - [baker, "MAKE", "bread, pastry, cake, pie"]
  - [baker, "bake", ""]
  - [cook, "HANDLE, make, made, prepare, whip, fix, rustle, serve", "meal, cooking, food, grub, breakfast, supper, dinner, chow, tamale, enchilada, chili"]
  - [cook, "feed, keep", "crew, hands, everyone fed, us fed, all fed"]
  - [cook, "run, work, man", "grill, fryer, stove"]
  - [cook, "cook", ""]
  - [bartender, "tend, pour, mix, serve, sling", "bar, drink, cocktail, whiskey, beer"]
  - [server, "wait, serve", "table, diner, restaurant"]
  - [server, "take, carry", "order, plate, tray"]
  - [barista, "make, brew, serve", "latte, espresso"]
  - [dishwasher, "wash, do, does", "dishes"]
  - [brewer, "brew, make", "beer, wine, whiskey"]
  - [mechanic, "FIX, work, restore", "car, truck, engine, vehicle, tractor, motorcycle, pickup"]
  - [it specialist, "FIX, troubleshoot", "computer, network, server, printer, laptop"]
  - [plumber, "FIX, install", "pipe, plumbing, leak, boiler, toilet, sink, drain"]
  - [electrician, "FIX, install", "wiring, electrical"]
  - [roofer, "fix, repair, patch, mend, install, replace, lay", "roof, shingle"]
  - [handyperson, "fix, repair, mend, maintain", "thing, anything, everything, whatever, stuff, equipment, machinery, machine, building, tool"]
  - [handyperson, "keep, kept, charge, responsible, care", "equipment, machinery, machine, tool"]
  - [handyperson, "HANDLE", "maintenance, repair, odd job, upkeep"]
  - [carpenter, "build, built, frame", "house, barn, cabin, home, shed"]
  - [furniture maker, "MAKE", "furniture, cabinet"]
  - [woodworker, "carve, whittle", "wood"]
  - [blacksmith, "MAKE, forge, shape, hammer", "horseshoe, iron, metal"]
  - [welder, "weld", ""]
  - [saddle maker, "MAKE, repair", "saddle, boot, leather"]
  - [tailor, "MAKE, sew, mend, alter", "dress, clothes, clothing, suit, gown, garment"]
  - [jeweler, "MAKE", "jewelry"]
  - [house painter, "paint", "house, wall"]
  - [artist, "MAKE, paint, draw, sculpt", "art, painting, portrait, mural, landscape, sculpture, pottery, artwork"]
  - [photographer, "take, shoot", "photo, photograph, picture"]
  - [musician, "play, perform, strum, sing", "guitar, fiddle, piano, cello, bass, trumpet, flute, saxophone, symphony, orchestra, choir, opera, music, band, violin, banjo, drum, saloon, bar, song"]
  - [journalist, "write, report, cover", "newspaper, news, paper, gazette"]
  - [software developer, "MAKE, write, develop, maintain, work, debug", "code, software, app, application, backend, frontend, codebase, api, algorithm"]
  - [web developer, "MAKE, develop, maintain", "website"]
  - [software tester, "test, find, catch", "software, bug, release, code"]
  - [programmer, "code", ""]
  - [ux designer, "design", "interface, ui, ux, user experience"]
  - [graphic designer, "MAKE", "logo, graphic"]
  - [architect, "design", "building, house, home, skyscraper"]
  - [civil engineer, "design", "bridge, road, highway, dam"]
  - [mechanical engineer, "design", "engine, machine, turbine"]
  - [writer, "write, publish, pen, author", "book, novel, poetry, poem, story, fiction, essay, thriller"]
  - [data analyst, "analyze, analyse, crunch", "data, dataset"]
  - [bookkeeper, "HANDLE, balance", "books, bookkeeping, ledger, account, finances, payroll, invoice"]
  - [accountant, "HANDLE, prepare", "tax, taxes, accounting"]
  - [secretary, "HANDLE, file", "paperwork, appointment, calendar, filing"]
  - [receptionist, "answer, greet, staff, man, work", "phone, front desk, reception, visitor"]
  - [recruiter, "HANDLE", "hiring, recruiting, recruitment"]
  - [recruiter, "recruit, screen, interview, find", "candidate, talent, applicant"]
  - [hr specialist, "HANDLE", "hr, human resources, onboarding"]
  - [marketing specialist, "HANDLE, run", "marketing, campaign, social media, advertising"]
  - [project manager, "manage, coordinate, oversee", "project"]
  - [event planner, "plan, organize, coordinate", "event, wedding, party, festival"]
  - [real estate agent, "sell", "house, real estate, property, home"]
  - [insurance agent, "sell", "insurance"]
  - [salesperson, "sell", ""]
  - [cashier, "work, run, ring, man", "register, till, checkout"]
  - [cashier, "ring, scan", "grocery, purchase, customer"]
  - [surgeon, "perform, do, does, operate", "surgery, patient"]
  - [midwife, "deliver", "baby"]
  - [doctor, "treat, diagnose, practice", "patient, medicine, illness, sick"]
  - [phlebotomist, "draw", "blood"]
  - [x ray technician, "take, run", "x ray, scan"]
  - [pharmacist, "fill, dispense", "prescription, medication"]
  - [nurse, "tend, care, look, nurse", "patient, sick, wounded"]
  - [caregiver, "tend, care, look, bathe, feed, dress", "elderly, senior, resident"]
  - [nanny, "tend, care, look, watch, mind", "children, kid, baby, toddler, infant"]
  - [lawyer, "practice, represent, defend, argue, prosecute, litigate", "law, court, client, defendant, case, accused"]
  - [police officer, "patrol, enforce, uphold", "town, street, law, county, neighborhood, highway, beat, city"]
  - [firefighter, "fight, put, battle, extinguish, respond", "fire, wildfire, blaze"]
  - [pastor, "preach", ""]
  - [housekeeper, "clean, tidy", "house, room, cabin, bunkhouse, home, apartment, suite, residence"]
  - [janitor, "clean, mop, sweep", "floor, hall, hallway, building, office, ward, school, classroom, facility"]
  - [laundry worker, "HANDLE, wash", "laundry, linen"]
  - [hairdresser, "cut, style, do, does", "hair"]
  - [mail carrier, "deliver, carry, bring", "mail, letter, post"]
  - [mail sorter, "sort", "mail, letter, parcel"]
  - [bus driver, "drive, operate", "bus, shuttle, transit"]
  - [bus driver, "transport", "passenger, commuter, student"]
  - [taxi driver, "drive", "taxi, cab, uber, lyft"]
  - [truck driver, "deliver, haul, drive, transport", "supplies, package, parcel, freight, goods, cargo, rig, semi, truck, lorry, van, 18 wheeler"]
  - [pilot, "fly, pilot, captain, command", "plane, airplane, airliner, helicopter, jet, aircraft, route, flight, cargo, passenger, boeing, airbus, airline"]
  - [ship captain, "captain, skipper, pilot, command", "ship, boat, ferry, vessel, tugboat"]
  - [train driver, "drive, operate", "train, locomotive, tram, subway"]
  - [crane operator, "operate, run, work, drive", "crane"]
  - [forklift operator, "operate, run, drive", "forklift"]
  - [heavy equipment operator, "operate, run, drive", "excavator, bulldozer, backhoe, heavy equipment, heavy machinery"]
  - [machine operator, "operate, run", "press, machine, lathe"]
  - [garbage collector, "collect, haul, drive, empty, pick, operate", "garbage, trash, rubbish, waste, refuse, recycling, bin"]
  - [stocker, "stock, stack, restock", "shelf, shelves"]
  - [mason, "lay, set", "brick, stone"]
  - [tiler, "lay, set, install", "tile, carpet, flooring"]
  - [concrete finisher, "pour, finish", "concrete"]
  - [assembler, "assemble", "part, component, car, engine, furniture, circuit board"]
  - [butcher, "cut, carve, butcher", "meat"]
  - [fisher, "catch, fish, trap, haul", "salmon, lobster, crab, cod, tuna"]
  - [logger, "fell, cut, harvest", "timber, tree"]
  - [locksmith, "FIX, cut, install", "lock"]
  - [security guard, "keep, stand", "watch, guard"]
  - [security guard, "guard, patrol, protect, secure", "building, mall, museum, bank, store, site, warehouse, premises, campus, property, gate, entrance, facility"]
  - [detective, "investigate, solve", "crime, murder, case"]
  - [judge, "preside, sit", "court, trial, case, courtroom"]
  - [dental hygienist, "clean, polish", "teeth"]
  - [dentist, "fill, pull, extract, fix", "teeth, cavity"]
  - [paramedic, "ride, staff, work, crew", "ambulance"]
  - [lab technician, "analyze, analyse, test, process, examine", "sample, specimen, blood"]
  - [scientist, "conduct, do, does, perform", "experiment, research"]
  - [editor, "edit", "book, manuscript, article, magazine"]
  - [actor, "act, star, perform", "film, movie, broadway, television"]
  - [customer service representative, "assist, help, support, resolve, answer", "customer, caller, inquiry, complaint"]
  - [administrative assistant, "support, assist", "executive"]
  - [tour guide, "lead, guide, give, take", "tour, trail ride, hike, tourist"]
  - [bull rider, "ride, compete", "bull, rodeo"]
  - [teacher, "teach, taught", "french, spanish, german, algebra, geometry, calculus, geography, literature"]
  - [auditor, "audit", ""]
  - [drafter, "draft, draw", "plan, blueprint, drawing, schematic"]
  - [researcher, "research", ""]
  - [scientist, "study, investigate", "volcano, earthquake, glacier, cell, virus, bacteria, protein, star, planet, particle"]
  - [journalist, "report, anchor, write", "local paper, city hall, politics, news"]
  - [photographer, "photograph, shoot", "wedding, portrait, wildlife, fashion, event"]
  - [optometrist, "examine, test, prescribe", "eye, glasses, vision"]
  - [doctor, "see, examine", "patient"]
  - [surgeon, "operate", "heart, brain, spine, knee"]
  - [veterinarian, "treat, vaccinate, spay", "cat, dog"]
  - [physical therapist, "help", "relearn, regain, recover from injury"]
  - [real estate agent, "show, list", "house, property, home, apartment"]
  - [manicurist, "do, does, paint", "nail"]
  - [barber, "trim, shave", "beard"]
  - [electrician, "wire, rewire", ""]
  - [drywaller, "hang", "drywall"]
  - [hvac technician, "FIX, install", "air conditioner, furnace, heating"]
  - [watchmaker, "fix, repair, restore", "watch, clock"]
  - [appliance technician, "fix, repair, service", "washing machine, fridge, refrigerator, dryer"]
  - [database administrator, "HANDLE, administer, maintain", "database"]
  - [system administrator, "administer, manage, maintain", "server, network"]
  - [administrative assistant, "manage, keep", "schedule, calendar, diary"]
  - [warehouse worker, "move, load, unload, stack, lift", "pallet, crate, box, truck, ship"]
  - [delivery driver, "deliver", "pizza, grocery, food, takeout, furniture"]
  - [air traffic controller, "guide, direct, control", "plane, aircraft, air traffic"]
  - [janitor, "keep", "floor, hallway, halls"]
  - [cook, "flip, fry, grill", "burger, pancake, egg, steak"]
  - [translator, "translate", ""]
