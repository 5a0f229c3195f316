# Model-written. Each topic is "label | scope note", and the note uses the wording of acts, since suggestions match on it.
title:
  en: The general provisions that every act has
  nl: De algemene bepalingen die elke wet heeft
  it: Le disposizioni generali di ogni legge
branches:
  opening:
    en: General provisions
    nl: Algemene bepalingen
    it: Disposizioni generali
    topics:
      definitions:
        en: Definitions | Interpretation. In this Act, unless the context otherwise requires, the term means, includes or has the meaning given. The following definitions apply.
        nl: Begripsbepalingen | Definities. In deze wet en de daarop berustende bepalingen wordt verstaan onder; wordt mede verstaan; wordt gelijkgesteld met.
        it: Definizioni | Ai fini della presente legge o del presente decreto si intende per; si intendono; si applicano le seguenti definizioni.
      purpose:
        en: Purpose | Objects and subject matter. The purpose of this Act is to promote, protect and provide for. This Regulation lays down rules.
        nl: Doel | Doelstelling en onderwerp. Deze wet heeft tot doel, strekt tot, is gericht op het bevorderen en beschermen van.
        it: Oggetto e finalità | La presente legge disciplina, ha lo scopo di, persegue le finalità e gli obiettivi di promuovere e tutelare.
      scope:
        en: Scope | Application and extent. This Act applies to, does not apply to, extends to, binds the State. Exclusions and exemptions.
        nl: Toepassingsbereik | Reikwijdte en werkingssfeer. Deze wet is van toepassing op, is niet van toepassing op, geldt niet voor. Uitzonderingen.
        it: Ambito di applicazione | Campo di applicazione. Le disposizioni della presente legge si applicano, non si applicano. Sono esclusi. Esclusioni.
      delegation:
        en: Power to make regulations | The Minister may by order make regulations or rules prescribing any matter for giving effect to this Act. Delegated acts.
        nl: Nadere regels | Bij of krachtens algemene maatregel van bestuur of bij ministeriële regeling kunnen nadere regels worden gesteld.
        it: Regolamenti di attuazione | Con decreto del Ministro, da adottare entro, sono stabilite le modalità di attuazione. Il Governo è delegato. Regolamento di esecuzione.
  enforcement:
    en: Enforcement
    nl: Handhaving
    it: Controlli e tutela
    topics:
      supervision:
        en: Supervision and inspection | An inspector or authorised officer may enter premises, inspect, search, seize and require information to monitor compliance.
        nl: Toezicht | Met het toezicht op de naleving zijn belast de aangewezen ambtenaren. De toezichthouder is bevoegd plaatsen te betreden en inlichtingen te vorderen. Opsporing.
        it: Vigilanza e ispezioni | La vigilanza sull'osservanza è esercitata dagli organi di controllo. Gli ispettori possono accedere, svolgere ispezioni, verifiche e accertamenti.
      penalties:
        en: Penalties | Offences. A person who contravenes or fails to comply commits an offence and is liable on conviction to a fine or to imprisonment.
        nl: Straffen en boetes | Strafbepalingen. Overtreding wordt gestraft met gevangenisstraf, hechtenis of geldboete. Strafbare feiten. Een bestuurlijke boete of last onder dwangsom opleggen.
        it: Sanzioni | Chiunque viola è punito con la reclusione, l'arresto, la multa o l'ammenda; è soggetto alla sanzione amministrativa pecuniaria, salvo che il fatto costituisca reato.
      appeals:
        en: Appeals | A person aggrieved by a decision may appeal to the court or tribunal, object, or apply for review within the period allowed.
        nl: Bezwaar en beroep | Rechtsbescherming. Tegen een besluit kan een belanghebbende bezwaar maken of beroep instellen bij de rechter. Hoger beroep.
        it: Ricorsi | Contro il provvedimento è ammesso ricorso, reclamo od opposizione al giudice o al tribunale. Impugnazione. Tutela giurisdizionale.
  closing:
    en: Final provisions
    nl: Slotbepalingen
    it: Disposizioni finali
    topics:
      amendments:
        en: Amendments to other acts | Consequential amendments. The Act is amended as follows; insert, omit, substitute; is replaced by the following.
        nl: Wijziging van andere wetten | De wet wordt als volgt gewijzigd; komt te luiden; wordt vervangen door; wordt ingevoegd; wordt toegevoegd.
        it: Modifiche ad altre leggi | Sono apportate le seguenti modificazioni; è sostituito dal seguente; è inserito; sono aggiunte le parole.
      repeals:
        en: Repeals | The following enactments are repealed or revoked, and cease to have effect.
        nl: Intrekking | De wet, het besluit of de regeling wordt ingetrokken; worden ingetrokken; vervalt.
        it: Abrogazioni | Sono abrogate le seguenti disposizioni; è abrogato; cessano di avere efficacia.
      transitional:
        en: Transitional rules | Transitional and savings provisions. Anything done or pending immediately before the commencement continues in force under the former law.
        nl: Overgangsrecht | Overgangsbepalingen. Het recht zoals dat luidde voor het tijdstip van inwerkingtreding blijft van toepassing op aanhangige zaken en eerder verleende vergunningen.
        it: Norme transitorie | Disposizioni transitorie. In sede di prima applicazione, e ai procedimenti in corso, continuano ad applicarsi le disposizioni previgenti.
      commencement:
        en: Commencement | Entry into force. This Act comes into force or into operation on the day appointed, or on the day following its publication.
        nl: Inwerkingtreding | Deze wet treedt in werking op een bij koninklijk besluit te bepalen tijdstip, of met ingang van de dag na de datum van uitgifte van het Staatsblad.
        it: Entrata in vigore | La presente legge entra in vigore il giorno successivo a quello della sua pubblicazione nella Gazzetta Ufficiale.
      short-title:
        en: Short title | Citation. This Act may be cited as.
        nl: Citeertitel | Deze wet wordt aangehaald als; kan worden aangehaald als.
        it: Titolo breve | La presente legge può essere citata come; assume la denominazione di.
