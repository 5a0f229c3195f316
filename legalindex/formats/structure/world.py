"""Structural words in the languages for which `words.py` has no full table.

A file is read without them, from its own numbering. They settle the cases in which a file is too short to show what a
word means, and they name what numbering cannot show: an annex, transitional provisions, a title.
"""

# For each meaning, "language: word, word; language: word". "After" means that the word follows its number.
_BY_MEANING = {
    "article": "es: artículo, articulo; pt: artigo; ca: article; ro: articolul, articol; pl: artykuł; cs: článek, "
    "čl; sk: článok; hr: članak; sr: član, члан; mk: член; bg: чл; ru: статья; uk: стаття; be: артыкул; el: άρθρο, "
    "αρθρο; tr: madde; az: maddə; sq: neni; id: pasal; ms: perkara; vi: điều; th: มาตรา; ar: المادة, مادة, الماده; "
    "fa: ماده; he: סעיף; hi: अनुच्छेद, धारा; hy: հոդված; ka: მუხლი; sw: ibara; mt: artikolu; ga: airteagal; nb: "
    "artikkel; am: አንቀጽ; tg: моддаи",
    "article after": "lv: pants; lt: straipsnis; sl: člen; hu: cikk; fi: artikla; is: gr, grein; eu: artikulua; kk: "
    "бап; ky: берене; uz: modda, модда; mn: зүйл; zh: 条, 條; ko: 조",
    "sole article": "es: artículo único, articulo unico; pt: artigo único; ro: articol unic; el: άρθρο μόνο",
    "division": "es: libro, título, capítulo, capitulo, sección, seccion, subsección; pt: livro, seção, secção, "
    "subseção, subsecção; ca: llibre, títol, capítol, secció; ro: cartea, partea, titlul, capitolul, secțiunea, "
    "secţiunea; pl: księga, część, tytuł, dział, rozdział, oddział; cs: část, hlava, díl, oddíl; sk: časť, diel, "
    "oddiel; hr: dio, glava, poglavlje, odjeljak; sr: deo, део; bg: част, дял; ru: часть, раздел, подраздел, глава; "
    "uk: книга, частина, розділ, підрозділ; el: μέρος, μερος, κεφάλαιο, κεφαλαιο, τμήμα, τμημα; sq: pjesa, kreu; "
    "tr: kitap, kısım, bölüm; az: bölmə, fəsil; da: afsnit; nb: kapittel, del; sv: avdelning; id: buku, bab, "
    "bagian; vi: phần, chương, mục; th: ภาค, ลักษณะ, หมวด, ส่วนที่; ar: الكتاب, الباب, الفصل, القسم, الفرع; fa: "
    "فصل, بخش; he: חלק, פרק; hi: भाग, अध्याय; hy: բաժին, գլուխ; ka: კარი, თავი; sw: sura, sehemu",
    "division after": "fi: osa, luku; sv: kap; et: peatükk, jagu, jaotis; lv: daļa, sadaļa, nodaļa; lt: dalis, "
    "skyrius, skirsnis; hu: könyv, rész, cím, fejezet; is: kafli, þáttur; sl: poglavje, oddelek; kk: бөлім, тарау; "
    "uz: bob; mn: бүлэг; zh: 编, 編, 篇, 章, 节, 節, 款, 目; ko: 편, 장, 절, 관",
    "annex": "es: anexo, apéndice; ro: anexa, anexă; pl: załącznik; cs: příloha; sk: príloha; hr: prilog; sl: "
    "priloga; ru: приложение; uk: додаток; el: παράρτημα, παραρτημα; da: bilag; nb: vedlegg; sv: bilaga; fi: liite; "
    "lv: pielikums; lt: priedas; hu: melléklet; id: lampiran; vi: phụ lục; ar: ملحق, الملحق; ja: 別表; zh: 附件; "
    "ko: 별표",
    "appended": r"es: (?:art[ií]culos? )?transitorios?, disposici[oó]n(?:es)? "
    r"(?:transitoria|adicional|derogatoria|final)\w*; pt: (?:ato das )?disposições (?:constitucionais "
    r")?transitórias; ca: disposici(?:ó|ons) (?:transitòri|addicional|derogatòri|final)\w*; ru: (?:заключительные и "
    r")?переходные положения; uk: (?:прикінцеві та )?перехідні положення; bg: (?:преходни и "
    r"заключителни|допълнителни|заключителни) разпоредби; lv: pārejas noteikum\w+; sv: övergångsbestämmelser; is: "
    r"ákvæði til bráðabirgða; tr: geçici madde; id: penjelasan; ja: 附 ?則; ko: 부 ?칙",
    "contents": "es: índice; pt: sumário; ro: cuprins; pl: spis treści; cs: obsah; ru: содержание, оглавление; uk: "
    "зміст; el: περιεχόμενα, περιεχομενα; da: indhold, indholdsfortegnelse; nb: innhold; sv: innehåll; fi: "
    "sisällys, sisällysluettelo; tr: içindekiler; zh: 目 ?录; ja: 目次; ko: 목차",
    "preamble": "es: preámbulo; pt: preâmbulo; ca: preàmbul; pl: preambuła; ru: преамбула; zh: 序 ?言; ko: 전문",
    "closing": "es: dad[oa] en; da: givet på",
    "repealed": "es: derogad[oa]s?; pt: revogad[oa]s?; pl: uchylony; cs: zrušen; ru: утратила? силу; uk: виключено; "
    "da: ophævet; nb: opphevet; sv: upphävd; fi: kumottu; et: kehtetu; tr: mülga; ja: 削除; ko: 삭제",
    "amends": "es: siguiente, siguientes términos; pt: seguinte redac?ç?ão; pl: brzmieniu, brzmienie; cs: zní, "
    "znějí; sk: znie, znejú; ru: редакции, содержания; uk: редакції, змісту; ro: următorul cuprins; da: affattes, "
    "indsættes; nb: skal lyde; sv: lydelse; hr: glasi, glase; id: sebagai berikut",
    "kind of act": r"es: ley, decreto, código, constituci[oó]n, reglamento, ordenanza, resolución; pt: lei, "
    r"constituição, portaria; ca: llei, decret, constitució; ro: legea?, codul, constitu[țţt]ia, ordonan[țţt]\w+, "
    r"hotărâre\w*; pl: ustawa, kodeks, konstytucja, rozporządzenie; cs: zákon\w*, ústava, vyhláška, nařízení; hr: "
    r"zakon\w*, ustav\w*, uredba, pravilnik; ru: закон, кодекс, конституция, указ, постановление; uk: конституція, "
    r"постанова; el: ν[οό]μος, δι[αά]ταγμα, σ[υύ]νταγμα; da: \w*lov(?:en)?, \w*bekendtgørelse; nb: forskrift; sv: "
    r"lag, \w+slag, \w+lag(?= \(\d{4}:), \w*förordning, \w+balk; fi: \w*laki, \w*asetus; "
    r"et: \w*seadus\w*; lv: \w*likums, satversme; lt: "
    r"įstatymas, kodeksas, konstitucija; hu: \w*törvény\w*, rendelet; is: \w*lög, stjórnarskrá; tr: kanunu?, "
    r"anayasası, yönetmeli\w+; sq: ligj, kushtetuta; id: undang-undang, peraturan; vi: luật, hiến pháp, nghị định; "
    r"th: พระราชบัญญัติ\S*; ar: قانون, دستور, مرسوم, نظام; he: חוק; zh: \w+(?:法|法典|条例|條例|规定); ja: "
    r"\w+(?:法律|令); ko: \w+법, 법률",
}


def _by_language() -> dict[str, dict[str, str]]:
    tables: dict[str, dict[str, str]] = {}
    for meaning, entries in _BY_MEANING.items():
        for entry in entries.split("; "):
            language, words = entry.split(": ", 1)
            tables.setdefault(language, {})[meaning] = words
    return tables


WORLD_WORDS = _by_language()
