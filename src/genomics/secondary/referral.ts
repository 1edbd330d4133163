// Which of the listed genes a referral may be about. A gene that is wrongly taken for secondary could hide the
// diagnosis, so every doubt counts as related, and a gene stands under each field of medicine in which it causes disease.
import { genesOfCondition, type SecondaryCondition } from './list.js';

const of = (...conditions: SecondaryCondition[]) => conditions.flatMap(genesOfCondition);
const also = (genes: string) => genes.split(' ');

/** The stems are English and Russian. Model-entered. */
const FIELDS: { stems: string; genes: string[] }[] = [
  {
    stems: `cancer|tumou?r|neoplas|onco|malignan|oma(s|tosis)?\\b|leuk[ae]|polyp|breast|ovar|lynch|hboc|
      hnpcc|fanconi|fraumeni|cowden|peutz|hippel|\\b(fap|men[12]?|ca)\\b|\\bc\\d\\d|(^| )рак|опухол|
      онко|новообраз|злокач|ом[аыу]( |$)|оматоз|лейкоз|полип|молочн|яичник|линч|фанкони|фраумени|рмж|
      зно`,
    genes: of(
      'adenomatous_polyposis',
      'breast_cancer',
      'endocrine_neoplasia',
      'juvenile_polyposis',
      'li_fraumeni',
      'lynch',
      'paraganglioma',
      'peutz_jeghers',
      'pten_hamartoma',
      'retinoblastoma',
      'schwannomatosis',
      'tuberous_sclerosis',
      'von_hippel_lindau',
      'wilms',
    ),
  },
  {
    stems: `cardi|heart|rhythm|qt|brugada|syncope|sudden|ventric|atri[ao]|\\b(hcm|dcm|arvc|cpvt)\\b|карди|
      серд|ритм|бругада|обморок|синкоп|внезап|желудочк|[гд]кмп`,
    genes: [
      ...of('arrhythmia', 'cardiomyopathy', 'aortopathy', 'hypercholesterolaemia'),
      ...also('GAA GLA HFE TTR'),
    ],
  },
  {
    stems: `aort|aneurysm|dissect|arter|vascul|angi|marfan|loeys|ehlers|connective|stroke|bleed|epistax|
      ha?emorrh|hypertens|аорт|аневризм|расслоен|артери|сосуд|анги|марфан|элерс|соединительн|инсульт|
      кровот|геморраг|гипертен`,
    genes: [
      ...of(
        'aortopathy',
        'vascular_ehlers_danlos',
        'telangiectasia',
        'hypercholesterolaemia',
        'paraganglioma',
      ),
      'GLA',
    ],
  },
  {
    stems: `cholest|lipid|lipo|xanthom|coronar|холест|липид|липо|ксантом|коронар|инфаркт`,
    genes: [...of('hypercholesterolaemia'), ...also('CYP27A1 LMNA')],
  },
  {
    stems: `myo|musc|dystroph|hypoton|weakness|paraly|kinase|hypertherm|an(a)?esthe|arthrogryp|contracture|
      akinesia|мио|мышеч|мышц|дистроф|гипотон|слабост|паралич|кфк|гипертерм|анестез|артрогрип|
      контрактур`,
    genes: also('ACTC1 BAG3 CACNA1S DES FLNC GAA LMNA MYH7 MYL2 RYR1 TRDN TTN'),
  },
  {
    stems: `neur|epilep|seizure|encephal|autis|intellect|retard|delay|development|atax|spast|dyston|tremor|
      parkinson|cephaly|leuko|sclerosis|psych|dementia|coma|невр|нейро|эпилеп|судорог|приступ|энцефал|
      аутиз|умствен|задержк|развит|атакс|спаст|дистон|тремор|паркинсон|цефал|лейко|склероз|псих|
      деменц`,
    genes: also('ABCD1 ATP7B BTD CYP27A1 GAA GLA NF2 OTC PTEN TSC1 TSC2 TTR'),
  },
  {
    stems: `metaboli|liver|hepat|cirrho|cholesta|ammon|acid|storage|iron|ferritin|copper|wilson|chromatos|
      fabry|pompe|biotin|amyloid|diabet|glyc|mody|adrenal|thyroid|метабол|обмен|печен|гепат|цирроз|
      холеста|аммони|ацид|накоплен|желез|ферритин|меди( |$)|вильсон|хроматоз|фабри|помпе|биотин|
      амилоид|диабет|глик|надпочеч|щитовид|тирео`,
    genes: also('ABCD1 APOB ATP7B BTD CYP27A1 GAA GLA HFE HNF1A LMNA MEN1 OTC PRKAG2 RET TTR'),
  },
  {
    stems: `retin|visu|vision|blind|\\beye|optic|amauro|catarac|\\blen[st]|aniridia|ретин|сетчат|зрени|слеп|
      глаз|амавроз|катаракт|хрустал|аниридия`,
    genes: also('BTD CYP27A1 FBN1 NF2 RB1 RPE65 VHL WT1'),
  },
  { stems: 'hearing|deaf|слух|глух|тугоух', genes: also('BTD GLA KCNQ1 NF2') },
  {
    stems: `renal|kidney|nephr|proteinur|gonad|genital|почк|почеч|нефр|протеинур|гонад|генитал`,
    genes: also('GLA HNF1A RET TSC1 TSC2 TTR VHL WT1'),
  },
  {
    stems: `stature|growth|skelet|dysplas|dysmorph|malform|anomal|congenital|scoliosis|joint|dactyl|proger|
      hirschsprung|рост|скелет|дисплаз|дисморф|порок|аномал|врожд|сколиоз|сустав|дактил|прогер|
      гиршпрунг`,
    genes: [
      ...of('aortopathy', 'vascular_ehlers_danlos'),
      ...also('BRCA1 BRCA2 LMNA PALB2 PTEN RET SMAD4 WT1'),
    ],
  },
  {
    stems: `skin|derm|hair|pigment|lait|blister|кож|дерм|волос|пигмент|пятн|буллез`,
    genes: [...of('lynch'), ...also('BTD COL3A1 DSC2 DSP GLA LMNA NF2 PTEN STK11 TSC1 TSC2')],
  },
];

const PATTERNS = FIELDS.map(({ stems, genes }) => ({
  pattern: new RegExp(stems.replace(/\n\s*/g, ''), 'i'),
  genes,
}));

/** The words that could be genes' symbols. `BRCA1/2` and `BRCA` name both. */
export function genesNamedIn(text: string): string[] {
  const words = text
    .toUpperCase()
    .replace(/([A-Z]+)(\d)\/(\d)/g, '$1$2 $1$3')
    .replace(/BRCA\b/g, 'BRCA1 BRCA2')
    .match(/[A-Z][A-Z\d]+/g);
  return [...new Set(words)];
}

/** Only a denied family history: any other "no" may deny something else in its sentence. */
const DENIED_HISTORY =
  /\b(no|negative|without) (known )?family history[^.;,]*|[^.;,]*анамнез[^.;,]* не отягощ[^.;,]*|в семье (нет|не было)[^.;,]*/giu;

/** Null if the text names no field of medicine that is known here. */
export function genesOfFields(text: string): string[] | null {
  const words = text.replace(DENIED_HISTORY, '').replace(/[^\p{L}\d]+/gu, ' ');
  const named = PATTERNS.filter(({ pattern }) => pattern.test(words));
  return named.length > 0 ? named.flatMap(({ genes }) => genes) : null;
}
