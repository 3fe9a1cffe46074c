# Lay job titles by 2018 Census occupation code (US Census Bureau). The titles and their codes are model-written,
# some after the titles that workers reported to O*NET 29.0 (USDOL/ETA, CC BY 4.0).
# Case, hyphens, plurals and gender do not matter: "cowboy" stands for "cowgirl" too, and is the role shown for both.
# The last words of a title decide: "night nurse" is found as "nurse".
# A Census title that names one job ("Floral designers") is known without being listed here.
"0010": >-
  ceo, chief executive officer, coo, cfo, cto, cio, cmo, chief operating officer, chief operations officer, chief
  financial officer, chief technology officer, chief technical officer, chief information officer, chief marketing
  officer, chief product officer, executive director, managing director, company president, mayor, governor, city
  manager, town manager, chairperson, business executive, corporate executive, tycoon, mogul, prime minister, chief of
  operations
"0020": general manager, operations manager, operations director, business manager, regional manager, district manager
"0030": >-
  politician, senator, congressman, councilman, councillor, councilor, council member, alderman, lawmaker, state
  representative, county commissioner, statesman, assemblyman, selectman, committeeman
"0040": advertising manager, advertising director, promotions manager, advertising executive, campaign manager
"0051": marketing director, brand manager, product manager, marketing executive, product owner, growth manager
"0052": sales director, business development manager, customer success manager
"0060": public relations manager, pr manager, communications director, communications manager, fundraising manager
"0101": administrative manager, records manager
"0102": facility manager, building manager, maintenance manager
"0110": >-
  it manager, it director, technology manager, software manager, software engineering manager, software development
  manager, development manager, information systems manager, qa manager, ciso, chief information security officer
"0120": finance manager, finance director, bank manager, branch manager, treasurer, controller, comptroller, accounting manager
"0135": benefits manager, compensation manager, payroll manager
"0136": hr manager, hr director, human resource manager, personnel manager, head of people, recruiting manager, hiring manager
"0137": training manager, training director, learning and development manager
"0140": production manager, plant manager, factory manager, manufacturing manager, quality manager, quality control manager, quality assurance manager
"0150": procurement manager, sourcing manager
"0160": logistics manager, warehouse manager, supply chain manager, distribution manager, fleet manager, transportation manager, inventory manager
"0205": >-
  rancher, farmer, ranch manager, ranch owner, farm manager, farm owner, cattleman, cattle baron, grower, beekeeper,
  apiarist, orchardist, homesteader, livestock manager, herd manager, cattle manager, ranch boss, ranchero, vineyard
  owner, agricultural manager, crop manager, landowner
"0220": general contractor, building contractor, construction project manager, site manager, construction superintendent
"0230": >-
  school principal, principal, headmaster, head teacher, headteacher, vice principal, school superintendent, school
  administrator, dean, provost, university president, daycare director, academic director
"0300": engineering manager, engineering director
"0310": >-
  restaurant owner, restaurant manager, restaurateur, restauranteur, diner owner, cafe owner, bar owner, saloon keeper,
  saloonkeeper, tavern keeper, catering manager, kitchen manager, publican, food and beverage manager
"0325": funeral home owner
"0335": casino manager, theater manager, recreation manager, recreation director, club manager, venue manager, park manager
"0340": hotel manager, innkeeper, inn keeper, hotelier, hospitality manager, guest services manager, guest relations manager
"0350": >-
  hospital administrator, healthcare administrator, health care administrator, medical director, clinical director,
  clinic manager, practice manager, nurse manager, nursing director, nursing supervisor, chief nursing officer, chief
  medical officer, chief of medicine, health services manager, healthcare manager, clinical manager, medical
  administrator, director of nursing
"0360": >-
  research director, research manager, lab manager, laboratory manager, lab director, clinical research coordinator,
  director of research, head of research
"0400": postmaster
"0410": >-
  property manager, landlord, estate manager, apartment manager, real estate developer, property developer, leasing
  manager
"0420": nonprofit director, non profit director, nonprofit manager, charity director, social services director, community center director
"0425": emergency manager, emergency management coordinator, emergency coordinator
"0426": spa manager, gym manager, fitness manager, wellness director
"0440": >-
  entrepreneur, businessperson, business person, business leader, program manager, program director,
  compliance manager, security manager, diplomat, ambassador
"0500": talent agent, literary agent, sports agent, talent manager, band manager, booking agent, concert promoter
"0510": cattle buyer, livestock buyer, grain buyer, livestock trader, horse trader, cattle trader
"0520": buyer, retail buyer, fashion buyer, merchandise planner
"0530": purchasing agent, procurement specialist, procurement officer, purchaser, contract specialist
"0540": >-
  claims adjuster, insurance adjuster, claims examiner, insurance investigator, adjuster, claims specialist, claims
  representative
"0565": >-
  compliance specialist, compliance analyst, regulatory affairs specialist, immigration officer, coroner, regulatory
  specialist, affirmative action officer, environmental inspector
"0600": estimator, quantity surveyor
"0630": >-
  recruiter, hr specialist, hr generalist, hr representative, hr rep, hr coordinator, hr officer, hr business partner,
  human resources specialist, human resources representative, talent acquisition specialist, headhunter, labor
  relations specialist, personnel officer, employment specialist
"0640": >-
  benefits specialist, compensation analyst, benefits administrator, benefits coordinator, compensation specialist
"0650": corporate trainer, training specialist, training coordinator, technical trainer
"0700": logistics coordinator, logistics specialist, logistics analyst, supply chain analyst, supply chain specialist
"0705": project manager, project coordinator, project lead, project leader, scrum master, agile coach, delivery manager, release manager
"0710": management consultant, business analyst, business consultant, strategy consultant, business strategist, business advisor
"0725": >-
  event planner, event coordinator, event organizer, event manager, wedding planner, party planner, meeting planner,
  conference organizer, wedding coordinator
"0726": development officer, grant coordinator, fund raiser, gift officer, philanthropy officer, development associate
"0735": >-
  marketing specialist, marketer, market researcher, market research analyst, market analyst, marketing analyst,
  marketing strategist, brand strategist, seo specialist, digital strategist, content strategist
"0750": operations specialist, operations coordinator, operations analyst, sustainability consultant, security consultant, program coordinator
"0800": accountant, auditor, cpa, tax advisor, tax consultant
"0810": appraiser, assessor, valuer
"0820": budget officer
"0830": credit risk analyst
"0845": >-
  financial analyst, finance analyst, investment analyst, portfolio manager, fund manager, investor, venture
  capitalist, financier, equity analyst
"0850": financial advisor, financial adviser, financial planner, wealth manager, financial consultant, investment advisor
"0860": underwriter
"0900": bank examiner
"0910": >-
  loan officer, banker, mortgage broker, credit counselor, lender, moneylender, credit officer, personal banker,
  financial counselor, housing counselor
"0930": tax collector, tax examiner, revenue agent, tax inspector
"0940": tax specialist, enrolled agent
"0960": >-
  risk analyst, risk manager, fraud analyst, fraud examiner, financial specialist, quant, quantitative analyst,
  financial investigator, fraud investigator
"1005": computer scientist, ai researcher, machine learning researcher, ai scientist, artificial intelligence researcher, ai specialist
"1006": >-
  systems analyst, it analyst, it consultant, technology consultant, computer analyst, programmer analyst, informatics
  specialist, informaticist, informatics analyst, systems consultant
"1007": >-
  security analyst, cybersecurity analyst, cybersecurity specialist, cybersecurity expert, cyber security specialist,
  security engineer, cybersecurity engineer, penetration tester, hacker, information security specialist
"1010": programmer, coder
"1021": >-
  software engineer, developer, dev, software architect, backend engineer, back end engineer, frontend engineer, front
  end engineer, full stack engineer, fullstack engineer, devops engineer, devops specialist, site reliability
  engineer, sre, machine learning engineer, ml engineer, ai engineer, platform engineer, mobile engineer, ios
  engineer, android engineer, cloud engineer, infrastructure engineer, tech lead, technical lead, engineering lead,
  development lead, software designer, solutions architect, systems architect, technical architect, application
  engineer, staff engineer, firmware engineer, release engineer, build engineer, software development engineer, it
  architect, enterprise architect, it engineer
"1022": >-
  qa engineer, qa tester, qa analyst, qa specialist, qa lead, software tester, tester, test engineer, quality
  assurance engineer, quality assurance specialist, quality assurance analyst, quality assurance lead, test automation
  engineer, software quality engineer
"1031": webmaster, web programmer, website developer, front end developer, frontend developer
"1032": >-
  ux designer, ui designer, web designer, user experience designer, user interface designer, interaction designer,
  game designer, ux researcher, user researcher, digital designer, website designer, level designer
"1050": >-
  it specialist, it technician, it support, tech support, technical support, support engineer, help desk technician,
  helpdesk technician, it support specialist, technical support specialist, tech support specialist, computer
  technician, it person, network technician, computer specialist, computer expert, tech expert, tech guru, network
  specialist, it tech, network analyst
"1065": >-
  database administrator, dba, data engineer, data architect, database engineer, database architect, database manager,
  database analyst
"1105": system administrator, sysadmin, network administrator, it administrator, systems admin
"1106": network engineer, network architect, cloud architect
"1108": systems engineer, it project manager, gis specialist
"1200": actuarial analyst
"1210": cryptographer, cryptologist
"1220": operations researcher
"1230": biostatistician, biometrician, statistical analyst
"1240": >-
  data scientist, data analyst, business intelligence analyst, data specialist, analytics specialist, business
  intelligence consultant
"1305": architect, architectural designer
"1306": landscape designer, garden designer
"1310": surveyor, cartographer, mapmaker, map maker, photogrammetrist, geodesist
"1320": aeronautical engineer, rocket scientist, aircraft engineer
"1330": farm engineer, irrigation engineer
"1340": biomedical engineer, bioengineer
"1350": process engineer
"1360": structural engineer, construction engineer, transportation engineer, geotechnical engineer
"1400": hardware engineer, computer engineer
"1410": electrical engineer, electronics engineer, telecommunications engineer
"1420": water engineer, sustainability engineer
"1430": industrial engineer, manufacturing engineer, quality engineer, safety engineer, production engineer, ergonomist
"1440": marine engineer, naval architect
"1450": metallurgist
"1460": automotive engineer, design engineer
"1500": mining engineer, geological engineer
"1510": reactor engineer
"1520": drilling engineer
"1530": robotics engineer, inventor, roboticist, energy engineer
"1541": architectural drafter, civil drafter
"1545": drafter, draftsman, draughtsman, cad technician, cad designer, cad operator, civil designer
"1551": electronics technician, electrical technician
"1555": engineering technician, robotics technician, mechanical technician
"1560": survey technician, mapping technician
"1600": agronomist, food scientist, soil scientist, agricultural scientist, plant scientist, animal scientist, horticulturist, horticulturalist, agriculturalist, agriculturist
"1610": >-
  biologist, botanist, zoologist, microbiologist, biochemist, geneticist, physiologist, entomologist, ornithologist,
  ecologist, wildlife researcher, marine scientist, biotechnologist, herpetologist, primatologist, mycologist, marine
  biologist, molecular biologist, paleobotanist, astrobiologist, neurobiologist, ethologist, ichthyologist,
  bacteriologist
"1640": >-
  conservationist, forester, park ranger, forest ranger, ranger, naturalist, range manager, conservation scientist,
  range specialist, restoration specialist
"1650": medical researcher, epidemiologist, neuroscientist, immunologist, pharmacologist, virologist, toxicologist, clinical researcher, biomedical researcher, cancer researcher
"1660": life scientist
"1700": astronomer, physicist, astrophysicist, cosmologist
"1710": meteorologist, climatologist, weather forecaster, weatherman, space scientist
"1720": chemist, materials scientist, geochemist, electrochemist
"1745": >-
  environmental scientist, climate scientist, environmental consultant, environmental specialist, environmentalist,
  environmental health specialist, environmental protection specialist, sanitarian
"1750": geologist, geoscientist, hydrologist, oceanographer, paleontologist, seismologist, volcanologist, geophysicist
"1760": scientist, research scientist, physical scientist
"1800": economic analyst, economic advisor
"1815": pollster
"1821": clinical psychologist, counseling psychologist, child psychologist
"1822": educational psychologist
"1825": psychologist, neuropsychologist, psychoanalyst
"1830": criminologist
"1840": urban planner, city planner, town planner, regional planner, transportation planner
"1860": >-
  historian, archaeologist, archeologist, anthropologist, political scientist, social scientist, geographer, linguist,
  policy analyst, genealogist, philosopher, political analyst, demographer
"1900": agricultural technician, food technician, food technologist
"1910": biology technician, wildlife technician
"1920": chemistry technician
"1935": environmental technician, geological technician, forestry technician, forest technician, geoscience technician
"1940": radiation protection technician
"1950": research assistant
"1970": >-
  forensic scientist, forensic technician, crime scene investigator, forensic analyst, lab assistant, laboratory
  assistant, research technician, criminalist, crime scene technician, crime scene analyst, evidence technician,
  science technician, laboratory analyst
"1980": >-
  safety officer, safety inspector, safety specialist, safety coordinator, health inspector, safety manager,
  industrial hygienist, safety technician
"2001": addiction counselor, substance abuse counselor, drug counselor
"2002": school counselor, guidance counselor, career counselor, academic advisor, career coach, career advisor, college counselor
"2003": family therapist, marriage counselor, couples therapist, family counselor, marriage therapist
"2004": >-
  psychotherapist, mental health therapist, grief counselor, therapist, mental health specialist, mental health
  clinician, behavior analyst
"2005": vocational counselor, job coach
"2006": counselor, counsellor, life coach
"2011": school social worker, child welfare worker, family social worker, child advocate
"2012": medical social worker, hospital social worker, clinical social worker, discharge planner, patient advocate
"2013": psychiatric social worker, mental health social worker
"2014": social worker, caseworker, case worker, case manager
"2015": probation officer, parole officer, parole agent, probation agent
"2016": social services assistant, youth worker, family support worker, aid worker, charity worker, humanitarian worker
"2025": >-
  community organizer, activist, outreach coordinator, outreach worker, community worker, community health worker,
  health educator, community leader, volunteer coordinator, community liaison, community advocate, campaigner, community
  coordinator, human rights advocate, social justice advocate, environmental advocate, community volunteer
"2040": >-
  pastor, priest, minister, preacher, reverend, rabbi, imam, chaplain, vicar, bishop, padre, parson, clergyman,
  spiritual leader, churchman, rector, curate
"2050": youth pastor, youth minister, religious education director, ministries director
"2060": monk, missionary, deacon, shaman
"2100": >-
  lawyer, attorney, prosecutor, solicitor, barrister, public defender, legal counsel, general counsel, legal advisor,
  litigator, legal consultant, corporate counsel, associate attorney, trial lawyer, law partner
"2105": law clerk
"2110": judge, magistrate, justice of the peace, arbitrator, hearing officer, arbiter
"2145": paralegal, legal assistant
"2170": title examiner, title searcher, abstractor, title agent
"2180": notary, legal researcher, legal analyst
"2205": >-
  professor, lecturer, college instructor, university instructor, college teacher, university teacher, faculty member
"2300": preschool teacher, kindergarten teacher, nursery teacher, early childhood educator, pre k teacher, daycare teacher
"2310": >-
  teacher, schoolteacher, school marm, schoolmaster, educator, elementary school teacher, middle school teacher,
  primary school teacher, classroom teacher, grade teacher
"2320": >-
  high school teacher, secondary teacher, history teacher, math teacher, mathematics teacher, science teacher, english
  teacher, chemistry teacher, physics teacher, biology teacher, spanish teacher, literature teacher, pe teacher
"2330": >-
  special needs teacher, special ed teacher, special educator, special education specialist, intervention specialist,
  resource teacher, learning specialist, inclusion teacher, sped teacher
"2350": private teacher, governess
"2360": >-
  music teacher, piano teacher, dance teacher, dance instructor, art instructor, riding instructor, riding teacher,
  driving instructor, language instructor, language teacher, substitute teacher, esl teacher, martial arts instructor,
  swim instructor, ski instructor, equestrian instructor, guitar teacher, music instructor
"2400": curator, archivist, conservator, art restorer, museum director, museum technician, preparator
"2435": librarian, media specialist, library director, branch librarian
"2440": library tech
"2545": >-
  teacher's aide, teacher's assistant, teacher aide, teacher assistant, classroom aide, classroom assistant,
  paraprofessional, paraeducator, graduate assistant, educational assistant, instructional aide, instructional
  assistant, preschool aide
"2555": >-
  instructional designer, curriculum developer, curriculum designer, instructional coordinator, education consultant,
  educational consultant, curriculum specialist, extension agent, academic coach, instructional coach
"2600": >-
  artist, sculptor, illustrator, animator, potter, ceramicist, ceramist, muralist, cartoonist, art director, creative
  director, artisan, craftsperson, crafter, printmaker, calligrapher, quilter, weaver
"2631": product designer, industrial designer, furniture designer, toy designer, car designer
"2632": costume designer, clothing designer, fashion stylist, jewelry designer, textile designer, dress designer
"2633": florist, flower arranger
"2634": graphic artist, visual designer, brand designer
"2635": interior decorator, decorator, home stager
"2636": visual merchandiser, window dresser, merchandiser
"2640": set designer, exhibit designer, production designer
"2700": actress, movie star, film star, thespian, voice artist
"2710": producer, film director, movie director, filmmaker, film maker, theater director, theatre director, stage manager, casting director, documentarian, artistic director
"2721": >-
  athlete, soccer player, football player, basketball player, baseball player, tennis player, hockey player,
  footballer, golfer, boxer, wrestler, gymnast, jockey, bull rider, rodeo rider, bronc rider, barrel racer, rodeo
  champion, rodeo star, race car driver, racing driver, rodeo cowboy, rodeo competitor, surfer, quarterback,
  sportsman, golf professional, golf pro
"2722": coach, talent scout, athletic director
"2723": referee, umpire
"2740": dancer, choreographer
"2751": composer, songwriter, music director, orchestra conductor, choir director, bandleader
"2752": >-
  musician, singer, guitarist, pianist, violinist, cellist, drummer, vocalist, fiddler, rapper, guitar player, piano
  player, bassist, saxophonist, organist, trumpeter, flutist, bard, singer songwriter, mariachi, frontman
"2755": dj, disc jockey, deejay
"2770": >-
  comedian, entertainer, magician, clown, acrobat, juggler, puppeteer, stuntman, rodeo performer, circus performer,
  street performer, jester, fortune teller, showman
"2805": radio host, tv host, television host, talk show host, announcer, broadcaster, presenter, podcaster, podcast host, sportscaster
"2810": >-
  journalist, reporter, news anchor, correspondent, columnist, anchorman, newscaster, commentator, newsman,
  newspaperman
"2825": >-
  publicist, pr specialist, spokesperson, communications specialist, social media manager, social media specialist,
  social media coordinator, community manager, press secretary, public relations officer, public affairs specialist,
  public information officer, community relations coordinator
"2830": publisher, editor in chief, content manager
"2840": documentation specialist, tech writer
"2850": >-
  writer, author, novelist, poet, copywriter, blogger, screenwriter, playwright, critic, biographer, essayist,
  speechwriter, scriptwriter, lyricist, librettist
"2861": translator, interpreter
"2862": court reporter, stenographer, captioner
"2865": influencer, content creator, youtuber, vlogger, motivational speaker, public speaker, streamer
"2905": >-
  sound engineer, audio engineer, sound technician, lighting technician, broadcast technician, av technician, sound
  designer, recording engineer, audio technician, mixing engineer, mastering engineer, studio engineer, av tech
"2910": photojournalist
"2920": videographer, cinematographer, cameraman, camera operator, video editor, film editor
"2970": drone operator, drone pilot
"3000": chiropractic doctor
"3010": orthodontist, oral surgeon, dental surgeon, periodontist, dds
"3030": dietitian, dietician, nutritionist
"3040": eye doctor
"3050": druggist, apothecary
"3065": er doctor, er physician, emergency physician, emergency room doctor, emergency room physician, emergency doctor, er doc
"3070": neuroradiologist
"3090": >-
  doctor, physician, doc, pediatrician, paediatrician, cardiologist, neurologist, oncologist, psychiatrist,
  dermatologist, anesthesiologist, anesthetist, obstetrician, gynecologist, ob gyn, obgyn, general practitioner, gp,
  internist, pathologist, urologist, endocrinologist, gastroenterologist, ophthalmologist, pulmonologist,
  nephrologist, rheumatologist, hematologist, neonatologist, geriatrician, hospitalist, physiatrist, md, intensivist,
  allergist, medical resident, chief resident, medical examiner, medical intern, surgical intern, family practitioner,
  clinician, infectious disease specialist, heart specialist, primary care provider, cytopathologist,
  hematopathologist
"3100": neurosurgeon, surgical resident, chief of surgery, orthopedist
"3110": physician's assistant, physician associate
"3120": foot doctor
"3140": hearing specialist
"3150": ergotherapist
"3160": physiotherapist, physio, rehabilitation specialist, rehab therapist, rehabilitation therapist
"3200": radiotherapist
"3210": recreation therapist, child life specialist
"3220": respiratory technician, respiratory care practitioner
"3230": speech therapist, speech pathologist, speech language therapist
"3235": kinesiologist
"3245": art therapist, music therapist, equine therapist, dance therapist
"3250": vet, animal doctor, horse doctor, veterinary surgeon, veterinary doctor
"3255": nurse, rn, nurse educator, nurse coordinator, nurse specialist, nurse supervisor, matron
"3256": crna
"3257": midwife
"3258": advanced practice nurse, np, fnp, aprn
"3261": acupuncture practitioner
"3270": herbalist, naturopath, healer, curandero, homeopath, medicine man
"3300": >-
  lab technician, laboratory technician, lab tech, medical technologist, lab technologist, laboratory technologist,
  laboratory scientist, lab scientist, medical laboratory technician, histotechnologist, cytotechnologist, histology
  technician, mlt, cytologist, microbiology technologist
"3310": hygienist
"3321": >-
  cardiac technician, ekg technician, cardiovascular technician, cardiovascular technologist, cardiology technician
"3322": sonographer, ultrasonographer, ultrasound technician, ultrasound tech, ultrasound technologist
"3323": >-
  x ray technician, x ray tech, radiology technician, radiology tech, radiographer, radiologic technologist, radiology
  technologist, imaging technician, radiologic technician, mammographer
"3324": mri technician, mri technologist, mri tech
"3330": nuclear medicine technologist, dosimetrist
"3401": emt, first responder
"3402": medic, emergency medical responder
"3421": pharmacy tech
"3422": mental health technician, behavioral health technician
"3423": >-
  surgical technician, surgical tech, scrub tech, operating room technician, surgical assistant, scrub technician,
  operating room technologist
"3424": vet tech, veterinary technician, vet technician, veterinary nurse, vet nurse, veterinary tech
"3430": dietetic technician, ophthalmic technician, optometric technician, ophthalmic assistant, diet technician
"3500": lpn, lvn, practical nurse, vocational nurse
"3515": medical coder, medical records clerk, medical records technician, health information technician
"3520": optician
"3545": >-
  medical technician, dialysis technician, anesthesia technician, prosthetist, orthotist, patient care coordinator,
  care coordinator, patient coordinator, patient navigator, hearing aid specialist, hearing instrument specialist
"3550": athletic trainer, genetic counselor, lactation consultant, healthcare professional, medical professional, healthcare provider, health coach, healthcare worker
"3601": home care aide, home health worker, hospice aide
"3602": >-
  caregiver, care giver, carer, care worker, care aide, care assistant, personal care assistant, personal care
  attendant, direct support professional, home attendant, support worker
"3603": cna, nurse's aide, nurse aide, nursing aide, nurse assistant, nurse's assistant, patient care technician, healthcare assistant
"3605": orderly, hospital porter, patient transporter, psychiatric aide
"3610": occupational therapy assistant, occupational therapy aide, occupational therapist assistant
"3620": >-
  physical therapy assistant, physical therapist assistant, physical therapy aide, rehabilitation aide, rehabilitation
  technician
"3630": masseur
"3640": dental nurse
"3645": clinical assistant, doctor's assistant
"3646": medical scribe
"3647": pharmacy assistant
"3648": veterinary assistant, vet assistant, vet's assistant, veterinarian's assistant, veterinarian assistant
"3649": phlebotomy technician
"3655": >-
  doula, sterile processing technician, hospital aide, endoscopy technician, central service technician, speech
  therapy assistant, chiropractic assistant
"3700": prison warden, warden
"3710": police chief, chief of police, police captain, police sergeant, police lieutenant, police commissioner
"3720": fire chief, fire captain
"3725": security chief, security supervisor, chief of security
"3735": lifeguard supervisor
"3740": fireman, fire fighter, smokejumper
"3750": fire marshal, fire investigator, fire prevention specialist, fire inspector
"3801": court officer
"3802": prison guard, correctional officer, corrections officer, jailer, detention officer, jailor
"3820": detective, investigator, fbi agent, special agent, federal agent, secret agent, spy, intelligence analyst, intelligence officer
"3830": game warden, wildlife officer, conservation officer
"3840": traffic warden, parking enforcement officer, meter maid
"3870": >-
  sheriff, deputy, sheriff's deputy, policeman, cop, constable, marshal, state trooper, trooper, lawman, law
  enforcement officer, patrol officer, border patrol agent, peace officer, texas ranger, patrolman, beat officer,
  patrol cop, school resource officer, customs officer, border protection officer
"3900": animal control officer, dog catcher
"3910": private investigator, private detective, private eye, bounty hunter
"3930": >-
  security guard, guard, security officer, bodyguard, bouncer, watchman, night watchman, security agent, loss
  prevention officer, night guard, sentry, public safety officer, surveillance officer, loss prevention specialist
"3940": crossing guard, flagger
"3945": tsa agent, airport screener
"3946": bus monitor
"3960": lifeguard, ski patroller, rescue worker, coastguard, pool attendant, beach attendant
"4000": chef, head cook, culinary artist, culinary expert, chef de cuisine
"4010": kitchen supervisor, head waiter, cafeteria manager, food service supervisor
"4020": caterer, pitmaster, grill master, cocinero, cook, pizza maker
"4030": kitchen helper, kitchen assistant, kitchen hand, kitchen worker, prep cook, cook's assistant, cook's helper, sandwich maker, food service worker
"4040": barkeep, barkeeper, barman, mixologist
"4055": barista, fast food worker, counter attendant, cafeteria worker, lunch lady
"4110": waiter, server, sommelier, waitstaff, wait staff
"4120": dietary aide, food server, room service attendant
"4130": busser, busboy, barback, cafeteria attendant
"4140": dish washer, kitchen porter
"4150": restaurant host, maitre d
"4160": canteen worker
"4200": >-
  head housekeeper, housekeeping supervisor, housekeeping manager, janitorial supervisor, executive housekeeper,
  custodial supervisor
"4210": >-
  head gardener, head groundskeeper, grounds supervisor, grounds manager, landscaping supervisor, landscape
  supervisor, grounds foreman, golf course superintendent
"4220": >-
  janitor, custodian, cleaner, window washer, environmental services worker, environmental services technician,
  custodial worker, building attendant
"4230": >-
  housekeeper, house cleaner, cleaning lady, room attendant, domestic worker, butler, servant, housekeeping attendant,
  charwoman, household manager
"4240": exterminator, pest controller
"4251": >-
  gardener, landscaper, groundskeeper, grounds keeper, greenkeeper, groundsman, yard worker, yardman, greenskeeper,
  landscape technician, landscape specialist
"4252": arborist, tree trimmer, tree surgeon
"4255": gravedigger, grounds worker, pesticide applicator
"4330": stable manager, barn manager, stable master, stablemaster, salon owner, salon manager, kennel manager, equine manager
"4340": horse trainer, dog trainer, horse whisperer, horse breaker, equine trainer, equestrian trainer, horse tamer, bronc buster, equine specialist, horse specialist, horse expert, animal behaviorist
"4350": >-
  stable hand, stablehand, stable boy, stable caretaker, stable keeper, stable worker, groomer, horse groom, horse
  caretaker, horse handler, animal handler, zookeeper, zoo keeper, aquarist, pet sitter, dog walker, farrier, kennel
  attendant, animal keeper, animal caregiver, barn hand, horse keeper, animal care specialist, animal rescuer,
  wildlife rehabilitator, horse groomer, gamekeeper, kennelman, ostler
"4400": croupier, card dealer, casino dealer, blackjack dealer, bookmaker, poker dealer, games dealer
"4420": usher, ticket taker
"4435": >-
  ride operator, projectionist, caddie, carnival worker, recreation attendant, locker room attendant, ski lift
  operator, lobby attendant
"4461": embalmer, funeral attendant, funeral assistant, funeral arranger
"4465": mortician, undertaker, funeral director
"4500": barber
"4510": hairdresser, hairstylist, hair stylist, stylist, cosmetologist, beautician, hair dresser, shampooer
"4521": manicurist, nail technician, nail tech, pedicurist, nail artist
"4522": esthetician, aesthetician, skin care specialist, facialist, skin care therapist, spa technician
"4525": makeup artist, make up artist
"4530": concierge, bellhop, porter, doorman, bellman, doorkeeper, gateman, footman, skycap, bell captain
"4540": >-
  tour guide, trail guide, travel guide, wilderness guide, adventure guide, hiking guide, river guide, outfitter,
  docent, mountain guide, nature guide, museum guide, outdoor guide, riding guide, trail ride guide, tour operator,
  park guide
"4600": >-
  nanny, babysitter, au pair, daycare worker, child care worker, childminder, daycare provider, childcare provider,
  nursemaid, child caregiver
"4621": >-
  personal trainer, fitness trainer, fitness instructor, yoga instructor, yoga teacher, fitness coach, pilates
  instructor, gym instructor, gym trainer, zumba instructor, aerobics instructor, wellness coach, meditation teacher,
  exercise instructor
"4622": >-
  camp counselor, activities coordinator, activities director, recreation coordinator, recreation leader, recreation
  aide, recreation assistant
"4640": resident advisor, resident assistant, house parent
"4655": personal shopper, astrologer, psychic, matchmaker, professional organizer, house sitter
"4700": >-
  store owner, shop owner, shopkeeper, storekeeper, store keeper, shop keeper, store manager, shop manager, retail
  manager, grocer, merchant, bookseller, retailer, antique dealer, art dealer, gallery owner, retail supervisor
"4710": sales supervisor, sales team leader, sales lead, wholesaler
"4720": checkout clerk, checker, toll collector
"4740": rental agent, rental clerk, counter clerk
"4750": parts clerk, parts salesman, parts specialist
"4760": >-
  salesperson, sales person, sales associate, sales assistant, sales clerk, store clerk, shop assistant, retail
  associate, retail worker, car dealer, shop clerk, grocery clerk
"4800": advertising agent, ad sales representative
"4810": >-
  insurance agent, insurance broker, insurance salesman, insurance advisor, insurance producer, insurance
  representative, insurance sales representative, insurance consultant
"4820": stockbroker, stock broker, trader, investment banker, broker
"4830": travel consultant, travel advisor, travel planner, travel counselor
"4840": account executive, account manager, business development representative, sales executive, sales consultant, business developer, business development specialist
"4850": sales representative, sales rep, sales agent, sales specialist, pharmaceutical rep
"4900": fashion model, supermodel, brand ambassador, product demonstrator, promoter
"4920": real estate agent, realtor, real estate broker, estate agent, leasing agent
"4930": solutions engineer, presales engineer
"4940": telesales agent
"4950": street vendor, vendor, peddler, hawker, paperboy
"4965": auctioneer, pawnbroker
"5000": office manager, office supervisor, customer service manager, call center manager, front desk manager, support manager, customer support manager
"5010": switchboard operator
"5020": directory assistance operator
"5040": telegraph operator, telegrapher, radio operator
"5100": debt collector, bill collector, collections agent, collections specialist
"5110": billing clerk, billing specialist, medical biller, billing coordinator, biller
"5120": >-
  bookkeeper, book keeper, accounting clerk, accounting assistant, accounts payable clerk, accounts payable
  specialist, accounts receivable specialist, accounting specialist, accounting technician, accounting associate
"5130": cage cashier
"5140": payroll clerk, payroll specialist, payroll administrator, timekeeper
"5150": purchasing clerk, purchasing assistant
"5160": bank teller, bank clerk
"5165": financial clerk, finance clerk
"5200": trading assistant
"5210": correspondence specialist
"5220": court clerk, town clerk, county clerk, city clerk, license clerk
"5230": credit clerk, credit checker
"5240": >-
  customer service rep, customer service agent, customer support specialist, customer service specialist, customer
  support representative, call center agent, support specialist, support agent, support representative, patient
  representative, customer success specialist, patient liaison, customer service associate
"5250": eligibility worker, eligibility specialist
"5260": filing clerk, records clerk
"5300": hotel clerk, desk clerk, front desk agent, hotel receptionist, night auditor, guest services agent
"5310": admissions clerk, admitting clerk, admissions coordinator, intake coordinator, patient registrar, census taker, interviewer
"5320": library assistant, library clerk, library aide
"5330": loan processor, loan clerk, loan closer
"5340": new accounts representative
"5350": order taker, order processor
"5360": hr assistant, human resources assistant
"5400": receptionist, front desk clerk, information clerk, greeter, front desk coordinator
"5410": ticket agent, reservation agent, gate agent
"5420": record keeper, recordkeeper, registrar
"5500": freight agent, freight forwarder, cargo agent, freight broker, import agent, export agent, export coordinator
"5510": courier, messenger, errand boy, messenger boy
"5521": 911 dispatcher, 911 operator, emergency dispatcher, police dispatcher, telecommunicator
"5522": dispatcher
"5530": meter reader
"5540": postal clerk, postal worker, post office clerk
"5550": mail carrier, mailman, postman, letter carrier, postal carrier, mail lady, rural carrier
"5560": mail sorter, mail handler
"5600": production planner, scheduler, expediter, production coordinator, expeditor, materials planner
"5610": shipping clerk, inventory clerk, receiving clerk, inventory specialist, supply clerk, quartermaster, shipper
"5630": weighmaster, scale operator
"5710": executive assistant, executive secretary, personal assistant, chief of staff
"5720": legal secretary
"5730": medical secretary, unit secretary, unit coordinator, ward clerk, unit clerk, medical receptionist, medical administrative assistant
"5740": secretary, administrative assistant, admin assistant, office administrator, office coordinator, administrative coordinator, virtual assistant
"5810": data entry clerk, data entry specialist, data entry operator
"5820": typist, word processor, transcriptionist, scribe
"5830": layout editor
"5840": claims clerk, claims processor, insurance clerk
"5850": mail clerk, mailroom clerk
"5860": office clerk, office assistant, office worker, clerical worker
"5900": copy machine operator
"5910": proofreader
"5920": statistical clerk
"5940": civil servant, administrative officer, government official
"6005": >-
  ranch foreman, farm foreman, trail boss, head wrangler, lead wrangler, ranch supervisor, farm supervisor, head ranch
  hand, lead ranch hand, cow boss, head cowboy
"6010": brand inspector, livestock inspector, meat inspector, food inspector
"6020": breeder
"6040": produce sorter, egg grader, fruit sorter
"6050": >-
  ranch hand, ranchhand, cowboy, cowhand, cow hand, cowpoke, cowpuncher, wrangler, farmhand, farm hand, farm worker,
  farmworker, ranch worker, field hand, field worker, vaquero, buckaroo, herder, herdsman, shepherd, goatherd, drover,
  hired hand, fruit picker, farm laborer, agricultural worker, cattle handler, livestock handler, cattle hand,
  shearer, milker, milkmaid, harvester, stockman, roper, gaucho, irrigator, cattle driver, livestock caretaker, ranch
  helper, nursery worker, tractor driver, ranch caretaker, plowman, ploughman, herdboy, dairy worker, farm labourer,
  cowherd, swineherd, inseminator, field laborer, agriculture laborer
"6115": fisherman, fisher, hunter, trapper, fishing guide, hunting guide, lobsterman, crabber, oysterman, trawlerman
"6120": forestry worker, tree planter, conservation worker
"6130": logger, lumberjack, woodcutter, woodsman, lumberman, lumberjill, timber faller, log scaler
"6200": construction foreman, construction supervisor, site supervisor, site foreman
"6210": boiler maker
"6220": mason, bricklayer, stonemason, brickmason, blockmason, stone setter
"6230": framer, joiner
"6240": >-
  tiler, tile setter, flooring installer, carpet installer, floor layer, carpet layer, floor sander, tile installer,
  floor installer
"6250": concrete finisher, cement mason, concrete worker
"6260": >-
  construction worker, builder, day laborer, construction hand, construction laborer, construction labourer, site
  laborer, workman, demolition worker, scaffolder
"6305": >-
  heavy equipment operator, equipment operator, bulldozer operator, excavator operator, backhoe operator, paver
  operator, grader operator, pile driver
"6330": drywaller, drywall installer, drywall finisher, ceiling installer
"6355": wireman, electrician apprentice
"6360": window installer
"6400": insulation installer, insulator
"6410": house painter, paperhanger, painting contractor
"6441": pipe layer
"6442": plumber, pipefitter, steamfitter, pipe fitter, sprinkler fitter, drain technician
"6460": plasterer
"6500": rebar worker
"6515": roofing contractor, slater, thatcher, roofing specialist
"6520": tinsmith
"6530": ironworker, steelworker, iron worker, steel worker, steel erector
"6540": solar installer, solar panel installer, solar technician, solar energy technician, pv installer
"6600": carpenter's helper, construction helper, electrician's helper
"6660": >-
  building inspector, home inspector, construction inspector, code inspector, plumbing inspector, electrical
  inspector, energy auditor
"6700": elevator mechanic, elevator technician
"6710": fence builder, fence installer, fencing contractor
"6720": hazmat technician, asbestos remover, abatement worker
"6730": road worker, highway worker
"6740": track worker, track layer
"6750": septic technician, sewer cleaner
"6765": tradesperson, pool installer
"6800": oil driller, derrickhand, rig operator, derrick operator, rig hand
"6821": dragline operator
"6825": well driller, driller
"6835": blaster, demolition expert, explosives expert
"6850": miner, mineworker, pitman, roof bolter, mining machine operator
"6920": roustabout, roughneck, oil rig worker, oilfield worker, oil worker
"6950": prospector, quarry worker
"7000": maintenance supervisor, shop foreman, maintenance foreman, service manager
"7010": computer repair technician, computer repairman, atm technician
"7020": telecom technician, telecommunications technician, telephone technician, radio technician
"7030": avionics tech
"7040": motor repairer, power tool repairer
"7050": transit electronics technician
"7100": substation technician, instrumentation technician
"7110": car stereo installer
"7120": tv repairman, home theater installer
"7130": alarm installer, alarm technician
"7140": aircraft mechanic, airplane mechanic, aviation mechanic, aircraft technician
"7150": auto body technician, auto body repairer, panel beater, collision technician, body technician
"7160": windshield installer
"7200": >-
  mechanic, auto technician, automotive technician, grease monkey, garage owner, master technician, automotive service
  technician, alignment technician
"7210": diesel mechanic, truck mechanic, bus mechanic, diesel technician
"7220": tractor mechanic, farm equipment mechanic, heavy equipment mechanic, farm mechanic, heavy equipment technician
"7240": motorcycle mechanic, boat mechanic, motorcycle technician, marine technician
"7260": bike mechanic, bicycle mechanic, tire technician, bicycle technician, rv technician
"7300": valve technician, meter technician, garage door technician
"7315": hvac technician, hvac tech, hvac mechanic, refrigeration technician, air conditioning technician
"7320": appliance repairman, appliance technician
"7330": industrial mechanic, machinery mechanic
"7340": >-
  handyperson, handy man, maintenance worker, maintenance person, maintenance technician, maintenance engineer,
  repairman, repair technician, fix it man, mr fix it, repairer, facilities technician
"7350": machine oiler
"7360": machinery erector
"7410": lineman, lineworker, line worker
"7420": cable installer, cable technician, fiber technician, cable splicer
"7430": watchmaker, clockmaker, piano tuner, instrument repairer, biomedical technician, biomedical equipment technician, luthier
"7440": wind turbine technician, windmill technician
"7510": vending machine technician
"7520": diver
"7540": locksmith
"7550": mobile home installer
"7560": rigging technician
"7610": mechanic's helper, mechanic's assistant, maintenance helper
"7640": gunsmith, installer, field technician, service technician
"7700": production supervisor, factory supervisor, factory foreman, plant supervisor
"7710": aircraft assembler
"7720": electronics assembler
"7730": engine assembler, engine builder
"7740": metal fabricator, steel fabricator
"7750": assembler, assembly line worker, fabricator, assembly worker, riveter, assembly technician, coil winder
"7800": bread maker, cake decorator, pastry maker, bakery owner, panadero, cake maker
"7810": butcher, meat cutter, meatpacker, fishmonger, meat trimmer, meat processor, meat packer, deboner
"7830": coffee roaster
"7840": cheesemaker, cheese maker, chocolatier, candy maker, confectioner, tortilla maker
"7850": fryer operator
"7855": brewer, winemaker, wine maker, vintner, distiller, brewmaster, cannery worker
"7905": cnc operator, cnc programmer
"7925": forge operator, rolling mill operator
"7950": punch press operator
"8000": metal polisher, knife sharpener, deburrer
"8025": lathe operator, milling machine operator, machine setter, die setter
"8030": cnc machinist
"8040": foundry worker, smelter
"8060": patternmaker, model maker
"8100": mold maker, die caster
"8130": toolmaker, die maker
"8140": welder, solderer, brazer
"8225": >-
  blacksmith, metalworker, metal worker, metalsmith, bladesmith, smithy, armorer, plater, galvanizer, anodizer, heat
  treater
"8250": typesetter, prepress technician
"8255": printer, press operator
"8256": bookbinder
"8300": laundry worker, launderer, dry cleaner, laundry attendant
"8310": presser
"8320": garment worker
"8335": cobbler, shoemaker, bootmaker, boot maker, saddler, saddle maker, saddlemaker, leatherworker, leather worker, leathersmith, leather craftsman
"8350": tailor, dressmaker, embroiderer, couturier, clothier
"8365": textile worker, loom operator, dyer
"8450": furniture upholsterer
"8465": milliner, hatter, hat maker, tanner
"8500": cabinetmaker, cabinet maker, furniture maker
"8510": furniture restorer, refinisher
"8530": sawyer, sawmill worker
"8540": wood turner
"8555": woodworker, woodcarver, wood carver, wheelwright
"8600": power plant operator, reactor operator, control room operator, power plant technician
"8610": boiler operator, stationary engineer
"8620": water treatment operator, wastewater operator
"8630": plant operator, refinery operator
"8640": chemical operator
"8650": miller, mixer operator
"8710": fabric cutter, glass cutter
"8720": extruder operator
"8730": kiln operator
"8740": >-
  quality inspector, quality control inspector, quality control specialist, quality control technician, quality
  controller, qc technician
"8750": jeweler, jeweller, goldsmith, silversmith, jewelry maker, gemologist
"8760": dental technician, dental lab technician, lens grinder, optical technician, prosthetics technician
"8800": packaging operator, bottler
"8810": spray painter, auto painter, sprayer, industrial painter
"8830": photo lab technician, darkroom technician
"8850": gluing machine operator
"8910": engraver, etcher
"8920": glassblower, glass blower, candle maker, candlemaker, stone carver, molder, glass bender
"8930": paper mill worker
"8940": tire maker
"8950": production helper, factory helper
"8865": machine operator
"8990": factory worker, production worker, mill worker, factory hand, soap maker, taxidermist, manufacturing worker
"9005": >-
  warehouse supervisor, transportation supervisor, dock supervisor, shipping supervisor, logistics supervisor,
  warehouse foreman
"9030": >-
  pilot, aviator, copilot, flight engineer, crop duster, astronaut, flight instructor, airline captain, co pilot,
  airline pilot
"9040": air traffic controller
"9050": stewardess, air hostess, cabin crew member, purser
"9110": ambulance driver
"9121": school bus driver
"9122": bus driver, coach driver, bus operator, transit operator, transit driver, motorcoach operator
"9130": truck driver, trucker, delivery driver, delivery person, deliveryman, hauler, teamster, milkman
"9141": chauffeur, shuttle driver, limo driver, coachman
"9142": cab driver, cabbie, uber driver, rideshare driver
"9150": street sweeper
"9210": train driver, train engineer, locomotive engineer, railroad engineer
"9240": train conductor, railroad conductor, yardmaster, trainmaster
"9265": >-
  railroad worker, subway operator, brakeman, railway worker, signalman, switchman, streetcar operator, trolley
  operator, light rail operator, rail operator
"9300": sailor, deckhand, seaman, mariner, boatman, ferryman, boatswain, bargeman, oarsman, dredge operator
"9310": ship captain, boat captain, sea captain, skipper, ship's captain, ferry captain
"9330": ship's engineer
"9350": valet
"9365": gas station attendant
"9410": vehicle inspector, aviation inspector, aircraft inspector, emissions inspector
"9415": train attendant
"9430": baggage handler, stagecoach driver, wagon driver, carriage driver
"9510": crane operator, hoist operator, crane driver
"9570": winch operator, conveyor operator
"9600": forklift operator, forklift driver, lift truck operator
"9610": car washer, detailer, aircraft cleaner
"9620": >-
  warehouse worker, dockworker, dock worker, longshoreman, material handler, warehouse associate, furniture mover,
  stevedore, loader, freight handler, order fulfillment specialist
"9630": machine feeder
"9640": packer, packager, bagger
"9645": stocker, stock clerk, order picker, shelf stacker
"9650": pump operator, pumper
"9720": >-
  garbage collector, trash collector, sanitation worker, garbage man, garbageman, refuse collector, waste collector,
  rubbish collector, recycling collector, binman, dustman, trashman, garbage truck driver, waste management worker,
  refuse worker, sanitation engineer
"9760": truck loader
"9800": military officer, army officer, naval officer, colonel, admiral, army captain, army general, commander
"9810": drill instructor
"9825": infantryman, sniper, paratrooper, navy seal, rifleman, marksman, guardsman
"9830": soldier, airman, serviceman, warrior, knight
