# Model-written. Each topic is "label | scope note", and the note uses the wording of acts, since suggestions match on it.
title:
  en: Areas of law, for a mixed collection of acts
  nl: Rechtsgebieden, voor een gemengde verzameling wetten
  it: Settori del diritto, per una raccolta mista di leggi
branches:
  state:
    en: The state and justice
    nl: Staat en rechtspleging
    it: Stato e giustizia
    topics:
      institutions:
        en: Parliament, government and elections | Constitution, parliament, ministers, local authorities, elections, candidates, voters, referendum.
        nl: Parlement, bestuur en verkiezingen | Grondwet, Staten-Generaal, ministers, provincies, gemeenten, verkiezing, kandidaten, kiezers, referendum.
        it: Parlamento, governo ed elezioni | Costituzione, Camere, ministri, regioni, comuni, elezioni, candidati, elettori, referendum.
      migration:
        en: Nationality and immigration | Citizenship, naturalisation, aliens, visa, residence permit, asylum, refugees, deportation.
        nl: Nationaliteit en vreemdelingen | Nederlanderschap, naturalisatie, vreemdeling, visum, verblijfsvergunning, asiel, uitzetting.
        it: Cittadinanza e immigrazione | Cittadinanza, naturalizzazione, stranieri, visto, permesso di soggiorno, asilo, rifugiati, espulsione.
      courts:
        en: Courts and procedure | Court, judge, jurisdiction, proceedings, parties, evidence, judgment, appeal.
        nl: Rechtspraak en procesrecht | Rechtbank, rechter, bevoegdheid, geding, dagvaarding, partijen, bewijs, vonnis, hoger beroep.
        it: Giudici e processo | Tribunale, giudice, competenza, procedimento, parti, prove, sentenza, appello.
      crime:
        en: Criminal law and police | Offence, accused, prosecution, arrest, sentence, imprisonment, prisons, police.
        nl: Strafrecht en politie | Misdrijf, verdachte, vervolging, opsporing, aanhouding, gevangenisstraf, officier van justitie, politie.
        it: Diritto penale e polizia | Reato, imputato, pubblico ministero, indagini, arresto, pena, reclusione, polizia.
      defence:
        en: Defence and foreign affairs | Armed forces, military service, war, treaties, diplomatic missions, international organisations.
        nl: Defensie en buitenlandse zaken | Krijgsmacht, militairen, oorlog, verdragen, diplomatieke posten, volkenrechtelijke organisaties.
        it: Difesa e affari esteri | Forze armate, servizio militare, guerra, trattati, missioni diplomatiche, organizzazioni internazionali.
  economy:
    en: Private law and the economy
    nl: Privaatrecht en economie
    it: Diritto privato ed economia
    topics:
      family:
        en: Family and succession | Marriage, spouses, divorce, children, parents, adoption, guardian, will, heirs.
        nl: Familie en erfrecht | Huwelijk, echtgenoten, echtscheiding, kinderen, ouders, adoptie, voogdij, testament, erfgenamen.
        it: Famiglia e successioni | Matrimonio, coniugi, divorzio, figli, genitori, adozione, tutela, testamento, eredi.
      contracts:
        en: Contracts and property | Contract, sale, consumer, lease, creditor, debtor, damages, ownership, mortgage.
        nl: Overeenkomsten en eigendom | Overeenkomst, koop, consument, huur, schuldeiser, schuldenaar, schadevergoeding, eigendom, hypotheek.
        it: Contratti e proprietà | Contratto, vendita, consumatore, locazione, creditore, debitore, risarcimento, proprietà, ipoteca.
      business:
        en: Companies and financial markets | Company, directors, shares, insolvency, competition, banks, insurers, securities.
        nl: Ondernemingen en financiële markten | Vennootschap, bestuurders, aandelen, faillissement, mededinging, banken, verzekeraars, effecten.
        it: Imprese e mercati finanziari | Società, amministratori, azioni, fallimento, concorrenza, banche, assicurazioni, strumenti finanziari.
      tax:
        en: Tax and public finance | Tax, taxpayer, taxable income, assessment, value added tax, customs duty, excise, budget.
        nl: Belastingen en overheidsfinanciën | Belasting, belastingplichtige, belastbaar inkomen, aanslag, omzetbelasting, douane, accijns, begroting.
        it: Tributi e finanza pubblica | Imposta, contribuente, reddito imponibile, accertamento, valore aggiunto, dazi, accise, bilancio.
      work:
        en: Work and social security | Employer, employee, wages, working time, dismissal, trade unions, benefits, unemployment, pensions.
        nl: Arbeid en sociale zekerheid | Werkgever, werknemer, loon, arbeidstijden, ontslag, uitkering, werkloosheid, bijstand, pensioen.
        it: Lavoro e previdenza | Datore di lavoro, lavoratore, retribuzione, orario, licenziamento, sindacati, indennità, disoccupazione, pensione.
  society:
    en: Society and the environment
    nl: Samenleving en leefomgeving
    it: Società e ambiente
    topics:
      health:
        en: Health | Health care, patients, hospitals, medical practitioners, medicines, infectious diseases.
        nl: Gezondheid | Zorg, patiënten, ziekenhuizen, artsen, geneesmiddelen, infectieziekten, zorgverzekering.
        it: Sanità | Assistenza sanitaria, pazienti, ospedali, medici, medicinali, malattie infettive.
      education:
        en: Education and culture | Schools, pupils, teachers, universities, research, heritage, museums, broadcasting.
        nl: Onderwijs en cultuur | Scholen, leerlingen, leraren, universiteiten, onderzoek, erfgoed, musea, omroep.
        it: Istruzione e cultura | Scuole, alunni, docenti, università, ricerca, beni culturali, musei, radiotelevisione.
      environment:
        en: Environment, planning and energy | Pollution, emissions, waste, water, nature conservation, land use, building, electricity, gas.
        nl: Milieu, ruimte en energie | Verontreiniging, emissies, afvalstoffen, water, natuur, bestemmingsplan, bouwen, elektriciteit, gas.
        it: Ambiente, territorio ed energia | Inquinamento, emissioni, rifiuti, acque, aree protette, urbanistica, edilizia, energia elettrica, gas.
      agriculture:
        en: Agriculture and food | Farms, crops, livestock, animals, plants, fisheries, forestry, foodstuffs.
        nl: Landbouw en voedsel | Landbouw, gewassen, vee, dieren, planten, visserij, bosbouw, levensmiddelen.
        it: Agricoltura e alimenti | Aziende agricole, colture, bestiame, animali, vegetali, pesca, foreste, derrate alimentari.
      transport:
        en: Transport and communications | Roads, vehicles, drivers, railways, ships, aircraft, post, telecommunications.
        nl: Vervoer en communicatie | Wegen, voertuigen, rijbewijs, spoorwegen, schepen, luchtvaart, post, telecommunicatie.
        it: Trasporti e comunicazioni | Strade, veicoli, conducenti, ferrovie, navi, aeromobili, poste, telecomunicazioni.
