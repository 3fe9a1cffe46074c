# Model-written. List a job under a category only if no modifier can change it; otherwise under a head of rules.yaml.
conjunctions: or, and
prepositions: of, in, for, at, on, with, to, from, within
fillers: >-
  a, an, the, your, own, famous, successful, renowned, great, good, talented, skilled, professional level, pro, top, world
  class, world renowned, award winning, best selling, future, aspiring, senior, junior, certified, licensed, registered,
  freelance, independent, career, job, field, industry, sector, work, working, profession, path, role, study, studies,
  digital, online, modern, advanced, new, amazing, female, male, etc
common: you, could, can, be, is, are, that, this, help, people, would, if, love, here, what, will, things, become
plurals: [[ies, y], [es, ""], [s, ""], [men, man], [people, person]]
feminine:
  [[woman, man], [actress, actor], [waitress, waiter], [stewardess, steward], [ess, ""], [heroine, hero], [ienne, ian],
   [ballerina, dancer], [ballerino, dancer], [mistress, master], [tress, tor], [tress, ter], [trix, tor], [euse, eur],
   [girl, boy], [lady, lord], [barmaid, barman]]
lead: >-
  (?ix) (?:.*?\b(?:be|being|become|becoming|(?:work|working|career|job)\ as|consider|try|how\ about|are|include|like
  |such\ as)\s+(?!in\b))? (?:(?:an?|the)\s+)?
tail: >-
  (?ix) (?:,?\s+(?:who|that|which|where|because|if|when|so|like|such\ as|you|you['’](?:ll|d)|is|would|could|can|helps
  |works|speciali[sz]ing|helping|creating|designing|exploring|studying|(?:to|and)\ (?:help|make|create|build|explore
  |study|work|change)) | ,\s+work(?:ing)?) \s.*

jobs:
  engineer: engineer
  scientist: scientist
  researcher: researcher, research assistant, research associate, research fellow, discoverer
  developer: developer, dev
  designer: designer, modeler, modeller
  architect: architect
  specialist: >-
    specialist, expert, analyst, consultant, professional, strategist, tester, guru, wizard, whiz, genius, pioneer,
    evangelist, ace, prodigy, authority
  technician: technician, technologist
  worker: >-
    worker, assistant, aide, officer, agent, staff, employee, associate, planner, inspector, builder, maker, helper,
    handler, keeper, attendant, advisor, adviser, provider, practitioner, official, investigator, examiner, auditor,
    person, personnel, member, intern, apprentice, enthusiast, lover, master, star, superstar, celebrity, icon,
    sensation, personality, host, guide, controller, evaluator, assessor, steward, warden, liaison, facilitator,
    moderator, scout, wrangler, partner, affiliate, aficionado, observer, promoter
  manager: >-
    manager, administrator, admin, coordinator, supervisor, leader, lead, executive, head, chief, organizer, organiser,
    boss, superintendent, managing director, executive director
  producer: producer, director
  creator: creator
  entrepreneur: >-
    entrepreneur, founder, cofounder, owner, businessman, businessperson, ceo, chief executive, chief executive officer,
    tycoon, mogul, magnate, industrialist, solopreneur, preneur, restaurateur, shopkeeper, merchant, freelancer,
    own boss
  doctor: doctor, physician, general practitioner, gp, md, medic, clinician, healer
  teacher: teacher, educator, tutor, schoolteacher, pedagogue, mentor
  instructor: instructor
  coach: coach, trainer
  player: player, champion, competitor
  artist: artist, performer, entertainer
  therapist: therapist, counselor, counsellor
  activist: >-
    activist, advocate, campaigner, defender, protector, rescuer, volunteer, warrior, guardian, changemaker,
    ambassador for
  carer: carer, caregiver, caretaker, sitter, rehabilitator
  traveller: explorer, adventurer, traveler, traveller, pilot, captain, commander, navigator, tourist, colonist, voyager
  Science: >-
    ologist, biologist, chemist, physicist, astronomer, mathematician, statistician, botanist, geneticist,
    oceanographer, geologist, zoologist, ecologist, meteorologist, paleontologist, palaeontologist, archaeologist,
    archeologist, agronomist, anatomist, taxonomist, bioinformatician, biotechnologist, nanotechnologist,
    epidemiologist, naturalist, climatologist, weather forecaster, criminalist, food technologist, dinosaur hunter,
    fossil hunter, geoscientist, operations research analyst, stem professional, astrophysicist, pharmacologist,
    bioinformaticist, biometrician, metallurgist, geodesist, mineralogist, stargazer, storm chaser
  Technology: >-
    programmer, coder, hacker, cryptographer, cryptologist, webmaster, sysadmin, cto, chief technology officer,
    chief information officer, penetration tester, informatician, techie, scrum master, security analyst, game tester,
    qa tester, qa analyst, data miner, solutions architect, solution architect, information architect,
    enterprise architect, security architect, informaticist, security specialist, security researcher, codebreaker,
    video game tester
  Engineering: inventor, innovator, roboticist, imagineer, tinkerer
  Arts: >-
    painter, sculptor, illustrator, animator, cartoonist, photographer, dancer, choreographer, potter, ceramicist,
    ceramist, calligrapher, printmaker, muralist, craftsman, craftsperson, crafter, artisan, decorator, stylist,
    jeweler, jeweller, goldsmith, silversmith, glassblower, curator, gallerist, tattooist, puppeteer, engraver, weaver,
    couturier, fashionista, industrial designer, product designer, art director, creative director, conservator,
    restorer, caricaturist, typographer, magician, illusionist, comedian, comic, clown, acrobat, juggler, mime, carver,
    costumer, luthier, milliner, colorist, ventriloquist, sketcher, knitter, quilter
  Music: >-
    musician, singer, songwriter, composer, conductor, vocalist, pianist, guitarist, violinist, cellist, drummer,
    bassist, flutist, flautist, saxophonist, trumpeter, harpist, organist, percussionist, instrumentalist, rapper, dj,
    disc jockey, lyricist, rock star, pop star, musicologist, soloist, maestro, bandleader, arranger, clarinetist,
    oboist, keyboardist, beatmaker, chorister, diva, idol
  Film: >-
    actor, filmmaker, moviemaker, cinematographer, videographer, cameraman, camera operator, stuntman, stunt double,
    stunt performer, film editor, video editor, movie editor, documentarian, voice artist, voice over artist,
    showrunner, thespian, projectionist, stuntperson
  Writer: >-
    writer, author, novelist, poet, journalist, reporter, editor, playwright, screenwriter, scriptwriter, columnist,
    blogger, storyteller, copywriter, essayist, biographer, correspondent, critic, reviewer, publisher, proofreader,
    wordsmith, dramatist
  Architect: urbanist, drafter, draftsman, draughtsman, landscape designer
  Animal Care: >-
    veterinarian, vet, zookeeper, groomer, dog walker, aquarist, falconer, farrier, beekeeper, breeder,
    veterinary surgeon, veterinary nurse, vet nurse, vet tech, animal behaviorist, animal behaviourist, whisperer
  Environmentalist: >-
    environmentalist, conservationist, ranger, forester, game warden, preservationist, arborist, silviculturist,
    tree planter
  Teacher: principal, headteacher, headmaster, headmistress, teaching assistant, educationist
  Professor: professor, lecturer, academic, scholar, dean, academician, provost
  Specialized Doctor: >-
    surgeon, pediatrician, paediatrician, dentist, orthodontist, periodontist, cardiologist, dermatologist, neurologist,
    oncologist, radiologist, anesthesiologist, anaesthesiologist, anesthetist, anaesthetist, gynecologist,
    gynaecologist, obstetrician, ophthalmologist, optometrist, urologist, endocrinologist, gastroenterologist,
    hematologist, haematologist, nephrologist, pulmonologist, rheumatologist, pathologist, neonatologist,
    otolaryngologist, allergist, orthopedist, podiatrist, geriatrician, internist, medical specialist, eye doctor,
    medical examiner, coroner, ob gyn, physiatrist, prosthodontist, endodontist, hospitalist, intensivist, hepatologist,
    orthopaedist
  Mental Health: psychologist, psychiatrist, psychotherapist, psychoanalyst, behavior analyst, sexologist
  Nursing: >-
    nurse, midwife, paramedic, emt, doula, nurse practitioner, nurse anesthetist, nursing assistant, hygienist,
    phlebotomist, radiographer, sonographer, medical assistant, radiologic technologist, ultrasound tech,
    radiology tech, x ray tech, surgical tech, medical tech, dental tech, rn, cna, orderly, medical lab technician,
    medical laboratory technician
  Astronaut: astronaut, cosmonaut, spaceman, taikonaut
  Sports: >-
    athlete, footballer, sportsman, sportsperson, gymnast, swimmer, runner, golfer, cyclist, boxer, wrestler, skater,
    skier, snowboarder, skateboarder, surfer, olympian, referee, umpire, jockey, cricketer, racer, race car driver,
    racing driver, martial artist, sprinter, quarterback, goalkeeper, climber, mountaineer, equestrian, rider, archer,
    gamer, bodybuilder, weightlifter, cheerleader, diver, grandmaster, kinesiologist, exercise physiologist, pitcher,
    striker, goalie, fencer, rower, triathlete, medalist, medallist, paralympian, fighter, skydiver, ballplayer
  Law: >-
    lawyer, attorney, judge, solicitor, barrister, prosecutor, paralegal, magistrate, notary, jurist, counsel,
    litigator, public defender, mediator, arbitrator, criminologist, bailiff, justice of the peace
  Tourism/services: >-
    tour guide, tourist guide, flight attendant, cabin crew, air host, air steward, hotelier, concierge, waiter,
    bartender, barista, sommelier, receptionist, server, mixologist, caterer
  Finance: >-
    accountant, banker, economist, actuary, investor, stockbroker, broker, trader, financier, bookkeeper, treasurer,
    teller, cfo, underwriter, venture capitalist, chief financial officer, tax preparer, securities analyst,
    comptroller, quant
  Social work: >-
    social worker, philanthropist, humanitarian, aid worker, youth worker, caseworker, fundraiser, community organizer,
    social innovator
  Mass communication: >-
    influencer, youtuber, vlogger, podcaster, streamer, tiktoker, broadcaster, presenter, anchor, anchorman, newscaster,
    newsreader, announcer, commentator, publicist, marketer, advertiser, spokesperson, spokesman, communicator,
    content creator, radio jockey, sportscaster, weatherman, community manager, emcee, narrator, tv personality,
    internet personality, internet celebrity, internet star, social media star
  Other: >-
    chef, cook, baker, chocolatier, confectioner, butcher, brewer, winemaker, taster, farmer, rancher, cowboy, cowgirl,
    gardener, florist, landscaper, horticulturist, horticulturalist, grower, fisherman, fisher, hunter, shepherd, miner,
    lumberjack, firefighter, fireman, policeman, cop, sheriff, detective, spy, soldier, sailor, airman, guard,
    bodyguard, lifeguard, navy seal, first responder, dispatcher, aviator, driver, trucker, chauffeur, courier, postman,
    mailman, carrier, train conductor, politician, president, senator, mayor, governor, minister, congressman,
    legislator, lawmaker, policymaker, diplomat, ambassador, lobbyist, statesman, civil servant, public servant,
    councillor, librarian, archivist, historian, philosopher, ethicist, linguist, translator, interpreter, polyglot,
    geographer, cartographer, surveyor, sociologist, anthropologist, theologian, genealogist, futurist, futurologist,
    astrologer, astrologist, priest, pastor, rabbi, imam, monk, nun, chaplain, missionary, preacher, clergy,
    electrician, plumber, carpenter, mechanic, welder, machinist, mason, bricklayer, roofer, smith, woodworker,
    contractor, tradesman, tradesperson, handyman, repairman, repairer, tailor, seamster, dressmaker, shoemaker,
    watchmaker, hairdresser, hairstylist, barber, beautician, cosmetologist, esthetician, aesthetician, manicurist,
    nail technician, perfumer, model, supermodel, salesman, salesperson, seller, representative, rep, retailer, cashier,
    clerk, buyer, shopper, dealer, vendor, realtor, auctioneer, appraiser, recruiter, secretary, janitor, cleaner,
    custodian, housekeeper, laborer, labourer, logistician, nanny, babysitter, parent, mother, father, mom, dad,
    homemaker, student, speaker, life coach, hero, superhero, princess, prince, king, queen, knight, pirate, ninja,
    role model, visionary, collector, pharmacist, nutritionist, dietitian, dietician, physiotherapist,
    physical therapist, occupational therapist, speech therapist, language therapist, speech pathologist,
    language pathologist, respiratory therapist, radiation therapist, massage therapist, masseur, chiropractor,
    osteopath, audiologist, optician, acupuncturist, naturopath, herbalist, reflexologist, genetic counselor,
    funeral director, mortician, research analyst, toymaker, air traffic controller, digital nomad, operator, installer,
    assembler, fitter, foreman, glazier, plasterer, upholsterer, cobbler, locksmith, logger, lineman, lieutenant,
    sergeant, colonel, admiral, seaman, deckhand, patrolman, marshal, trooper, usher, valet, typist, transcriptionist,
    merchandiser, estimator, adjuster, registrar, messenger, mover, packer, dishwasher, exterminator, embalmer,
    demographer, gemologist, prosthetist, orthotist, pharmacy tech, nail tech, auto tech, negotiator, interviewer,
    peacekeeper, peacemaker, citizen, friend, spouse, wife, husband, housewife, househusband, grandparent, millionaire, billionaire, dreamer,
    thinker, problem solver, learner, reader, mermaid, fairy, dragon rider, butler, maid, cupcake maker, cheesemaker,
    fishmonger, grocer, bookseller, antiquarian, stenographer, postal worker, motivator, bishop, secret agent

activities:
  engineer: engineering
  researcher: research
  designer: design, designing
  development: development
  architect: architecture
  specialist: analysis, consulting, consultancy, testing
  manager: management, administration, leadership
  entrepreneur: entrepreneurship, startup, own business, own company

fields:
  Science: >-
    science, scientific, stem, research, biology, biological, bio, chemistry, chemical, physics, astronomy,
    astrophysics, math, maths, mathematics, mathematical, statistics, statistical, geology, geo, ecology, zoology,
    botany, genetics, genetic, genomics, gene, biotech, biotechnology, biomedical, biomedicine, bioinformatics,
    nanotechnology, nanotech, nano, lab, laboratory, forensic, forensics, quantum, meteorology, weather, oceanography,
    archaeology, paleontology, microbiology, biochemistry, neuroscience, epidemiology, dinosaur, volcano, molecular,
    astro, research and development, microbiological, geological, astronomical, ecological, histology, pharmacology,
    toxicology, virology, immunology, hydrology, seismology, entomology, dna, stem cell, particle, fossil, r and d
  Technology: >-
    technology, tech, technological, technical, it, ict, information technology, information systems,
    information security, computer, computing, computer science, computational, software, hardware, app, application,
    web, website, internet, mobile, data, data science, database, analytics, big data, business intelligence, cyber,
    cybersecurity, network, network security, networking, system, cloud, ai, artificial intelligence, machine learning,
    deep learning, ml, nlp, natural language processing, computer vision, algorithm, blockchain, virtual reality,
    augmented reality, mixed reality, extended reality, vr, ar, xr, virtual world, metaverse, ux, ui, user experience,
    user interface, interaction, coding, code, programming, hacking, devops, front end, back end, full stack, iot,
    cryptography, digital forensics, digital security, quantum computing, informatics, fintech, edtech, gis, help desk,
    prompt, tech support, healthtech, medtech, geospatial, remote sensing, smart home, wearable, hologram, simulation,
    digital technology, technology and innovation, neural network, open source, gadget
  games: game, gaming, video game, computer game
  Engineering: >-
    engineering, robot, robotics, robotic, mechanical, electrical, electronic, electronics, aerospace, aeronautical,
    aeronautics, automation, mechatronics, drone, rocket, spacecraft, spaceship, satellite, nuclear, telecommunications,
    telecom, 3d printing, cad, invention, autonomous vehicle, self driving car, roller coaster, naval, semiconductor,
    avionics, instrumentation, structural, hydraulic, petroleum, machine, bionic, electric vehicle
  energy: energy, renewable, solar, wind turbine, wind power, green tech, green technology, clean tech
  Arts: >-
    art, artistic, design, fine art, visual, graphic, creative, creativity, fashion, painting, drawing, illustration,
    animation, photography, photo, sculpture, craft, dance, dancing, ballet, museum, gallery, interior, jewelry,
    textile, costume, comedy, circus, performing arts, culture, cultural
  Music: >-
    music, musical, song, singing, sound, audio, band, orchestra, opera, recording, record, pop, rock, piano, guitar
  Film: >-
    film, movie, cinema, filmmaking, video, acting, theater, theatre, drama, stage, hollywood, bollywood, broadway,
    documentary, entertainment, special effects, visual effects, vfx, casting
  Writer: >-
    writing, journalism, literature, literary, book, publishing, poetry, editing, blogging, storytelling,
    science fiction, fiction, novel, screenwriting, copywriting
  Architect: architectural, urban, city planning, town, city, landscape, urban planning
  Animal Care: >-
    animal, pet, dog, cat, horse, equine, dolphin, zoo, aquarium, veterinary, veterinary medicine, veterinary science,
    wildlife, mammal, bird, animal care, animal welfare, animal rights, animal health, kennel, puppy, whale, shark,
    reptile, livestock, pet care, animal shelter
  Environmentalist: >-
    environment, environmental, conservation, sustainability, sustainable, climate, climate change, eco, green, nature,
    ocean, marine, forest, forestry, park, recycling, earth, planet, biodiversity, pollution, waste, natural resources,
    habitat, coastal, groundwater, rainforest, wilderness, land, coral, reef, natural resource, carbon, tree
  Teacher: >-
    education, educational, teaching, school, curriculum, instructional, learning, preschool, kindergarten, tutoring
  Professor: university, college, academia, higher education
  Specialized Doctor: >-
    surgery, surgical, dental, dentistry, pediatric, paediatric, pediatrics, cardiology, neurology, oncology, radiology,
    dermatology, orthopedic, heart, cancer, anesthesia, x ray, ultrasound, mri, orthodontic, anesthesiology, gynecology,
    obstetrics, ophthalmology, cardiac, cardiovascular, neonatal
  Doctor: medicine, medical science, mbbs
  health: health, healthcare, medical, hospital, clinical, patient, telemedicine, telehealth, disease, health science
  Mental Health: >-
    mental health, psychology, psychiatry, psychiatric, counseling, counselling, therapy, behavioral, addiction
  Nursing: nursing, midwifery, paramedical, ambulance
  Entrepreneur: business, commerce, ecommerce, company, corporate, enterprise, entrepreneurial, start up
  Astronaut: space, nasa, mars, moon, space exploration
  Sports: >-
    sport, esports, athletic, athletics, fitness, gym, yoga, pilates, soccer, football, basketball, baseball, tennis,
    hockey, golf, cricket, rugby, volleyball, swimming, ski, surf, gymnastics, olympic, chess, martial arts, karate,
    racing, coaching, exercise, professional gaming, physical education, wrestling, boxing, skating, skiing, cycling,
    running, climbing, diving, scuba, nba, nfl, formula one
  Law: law, legal, justice, court, judiciary, judicial, human rights, civil rights, patent
  Tourism/services: >-
    tourism, travel, tour, hotel, hospitality, restaurant, resort, cruise, event, wedding, party, catering,
    customer service
  Finance: >-
    finance, financial, bank, banking, investment, investing, accounting, accountancy, economics, economic, tax, stock,
    stock market, insurance, wealth, fund, portfolio, budget, credit, loan, money, risk, cryptocurrency, crypto,
    trading, quantitative, actuarial, payroll, valuation, securities, audit, mortgage, equity, hedge fund,
    venture capital, cost, pricing
  Social work: >-
    social, social work, social service, community, charity, nonprofit, ngo, humanitarian aid, welfare, youth,
    childcare, child, daycare, family, activism, advocacy, volunteering, philanthropy, relief,
    international development, fundraising, disaster relief, refugee, elder care, human services, social justice,
    social impact
  Mass communication: >-
    media, social media, mass communication, communication, marketing, market, market research, advertising,
    public relations, pr, brand, seo, content, content creation, radio, tv, television, news, broadcast, broadcasting,
    podcast, youtube, talk show, game show, press, multimedia
  Other: >-
    political, politics, political science, social science, policy, government, diplomacy, international relations,
    civil service, public service, history, historical, philosophy, humanities, sociology, anthropology, geography,
    language, linguistics, translation, library, library science, religion, religious, human resources, hr, sales,
    retail, real estate, property, construction, logistics, supply chain, transport, transportation, automotive, auto,
    car, aviation, airline, aircraft, police, law enforcement, military, army, navy, air force, armed forces, defense,
    fbi, firefighting, culinary, culinary arts, cooking, baking, recipe, beauty, hair, makeup, farming, trade,
    skilled trades, plumbing, carpentry, hvac, pharmacy, physiotherapy, physical therapy, occupational therapy,
    wellness, data entry, board game, career guidance, public speaking, modeling, procurement, purchasing, inventory,
    labor relations, employment, recruitment, compensation, benefits, claims, pest control, lawn, roofing,
    refrigeration, motorcycle, bicycle, diesel, elevator, appliance, mining, gastronomy, pastry, skincare, massage, spa,
    foreign affairs, foreign service, united nations, archive, heritage, librarianship
  general: >-
    project, product, program, operations, office, team, support, service, security, safety, quality, public, global,
    international, world, management, administrative, personal, general, innovation, strategy, planning, care, food,
    nutrition, agriculture, agricultural, farm, plant, garden, water, emergency, rescue, fire, crime, intelligence,
    factory, manufacturing, industrial, production, maintenance, repair, store, shop, home, toy, lego, ethics, privacy,
    compliance, training, talent, customer, information, pharmaceutical, flight, outdoor, adventure, diversity, process,
    equipment, facilities, traffic, organizational, organization, change, crop, soil, cake, candy, chocolate, ice cream,
    coffee, wine, treasure, magic, peace, lifestyle, image, accessibility, documentation, resource, test
  Technology + Arts: web design, game design, ux design, ui design, app design, user experience design
