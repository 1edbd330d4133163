import { beforeAll, describe, expect, it } from 'vitest';
import { Annotator } from '../../../src/genomics/annotation/annotator.js';
import { actionablePlaces } from '../../../src/genomics/classification/actionable-places.js';
import { assessSomatic } from '../../../src/genomics/classification/oncogenicity.js';
import { therapiesOf } from '../../../src/genomics/classification/therapies.js';
import { evidenceFor, Knowledge } from '../../../src/genomics/classification/tumour-evidence.js';
import { readDiseaseOntology, TumourTypes } from '../../../src/genomics/classification/tumour-types.js';
import { readCivic } from '../../../src/genomics/sources/tables/civic.js';
import { annotateKeys, tabbed, tinyReference } from '../../support/annotation.js';
import { scratchFile } from '../../support/files.js';
import { DISEASE_OBO } from '../../support/knowledge.js';

const file = (text: string) => [{ path: scratchFile('source', text), name: 'source' }];
const NSCLC = 'Lung~Non-small~Cell~Carcinoma 3908';
const CIVIC = tabbed(
  'molecular_profile_id molecular_profile disease doid therapies evidence_type evidence_direction evidence_level significance evidence_id citation_id',
  ...[
    `ALPHA~A2V ${NSCLC} Onib Predictive Supports A Resistance`,
    `ALPHA~A2V ${NSCLC} Onib Predictive Supports B Resistance`,
    `ALPHA~A2V ${NSCLC} Twonib Predictive Supports B Sensitivity/Response`,
    `ALPHA~A2V ${NSCLC} Twonib Predictive Does~Not~Support B Sensitivity/Response`,
    `ALPHA~A2V ${NSCLC} Nonib Predictive Does~Not~Support A Resistance`,
    `ALPHA~A2V ${NSCLC} Mousenib Predictive Supports D Sensitivity/Response`,
    'ALPHA~A2V Melanoma 1909 Skinib Predictive Supports A Sensitivity/Response',
    'ALPHA~A2V Melanoma 1909 Casenib Predictive Supports C Sensitivity/Response',
    `ALPHA~Mutation ${NSCLC} Onib Predictive Supports B Sensitivity/Response`,
    `ALPHA~A2V~AND~BETA~Amplification ${NSCLC} Pairnib Predictive Supports A Resistance`,
    `ALPHA~A2V~AND~NOT~BETA~Mutation ${NSCLC} Lonenib Predictive Supports A Resistance`,
    `BETA::ALPHA~Fusion~AND~ALPHA~E7K ${NSCLC} Fusenib Predictive Supports A Resistance`,
    `ALPHA~Exon~2~Deletion~OR~ALPHA~G9V ${NSCLC} Onib Predictive Supports A Sensitivity/Response`,
    'MSI~High Solid~Tumor NA Immunomab Predictive Supports A Sensitivity/Response',
  ].map((row, at) => `${at + 1} ${row} ${100 + at} ${900 + at}`),
);

let terms, knowledge, rows;
beforeAll(async () => {
  terms = await readDiseaseOntology(file(DISEASE_OBO));
  knowledge = new Knowledge(await readCivic(file(CIVIC)), terms);
  const reference = await tinyReference([{ kind: 'civic', text: CIVIC }]);
  const [named, unknown, fused] = await annotateKeys(reference, 'chr1-20-C-T', 'chr1-23-A-G', 'chr1-34-G-A');
  rows = { named: { ...named, alt: 'T' }, unknown: { ...unknown, alt: 'G' }, fused: { ...fused, alt: 'A' } };
});

describe('tumour types', () => {
  it.each([
    ['lung adenocarcinoma', 1],
    ['Аденокарцинома (DOID:3910)', 1],
    ['DOID:0050001', 1],
    ['nsclc', 1],
    ['Lung Non-small Cell Carcinoma', 1],
    ['lung cancer', 2],
    ['acute promyelocytic leukaemia', 2],
    ['large cell', 2],
    [null, 2],
  ])('%s gets tier %i from level A in non-small cell lung cancer', (type, tier) => {
    const row = { ...rows.named, civic_variants: 'ALPHA Exon 2 Deletion', civic: null };
    expect(assessSomatic(row, { type, knowledge }).amp.tier).toBe(tier);
  });

  it('inherit for a result that stored only the text of its evidence', () => {
    const row = { ...rows.named, civic_variants: null };
    expect(assessSomatic(row, { type: 'lung adenocarcinoma', knowledge }).amp.tier).toBe(1);
  });

  it("match CIViC's own names without an ontology, and ids that lost their zeros with one", () => {
    const leukaemia = { disease: 'APL', doid: '60318' };
    expect(new TumourTypes([], [leukaemia]).relation('apl', leukaemia)).toBe('same');
    expect(new TumourTypes(terms).relation('hematologic cancer', leukaemia)).toBe('narrower');
  });

  it('are searched among tumours, those with evidence first', () => {
    expect(knowledge.types.search('LUNG').map(({ id }) => id)).toEqual([
      'DOID:3908',
      'DOID:1324',
      'DOID:3910',
    ]);
    expect(knowledge.types.resolve('lung')).toBeUndefined();
  });
});

describe('therapies', () => {
  const listed = (row, type = 'lung adenocarcinoma', present = [], isDriver = false) =>
    therapiesOf(evidenceFor(row, { type, knowledge }, isDriver), new Set(present));
  const brief = (therapies) =>
    therapies.map((each) => [each.therapy, each.response, each.level, each.relation].join(' '));

  it("are this tumour's first, with no refuted claim, and none for any mutation that the change resists", () => {
    const therapies = listed(rows.named);
    expect(brief(therapies)).toEqual([
      'Onib resistance A wider',
      'Twonib sensitivity B wider',
      'Skinib sensitivity A other',
    ]);
    expect(therapies.map(({ isDisputed }) => isDisputed)).toEqual([false, true, false]);
    expect(therapies[0]).toMatchObject({ basis: 'ALPHA A2V', evidenceIds: ['100'], pubmedIds: ['900'] });
  });

  it("for any mutation are in doubt where the change resists another of the class's", async () => {
    const text = tabbed(
      'gene variant disease drugs evidence_type evidence_direction evidence_level clinical_significance',
      'ALPHA MUTATION Sarcoma Onib Predictive Supports B Sensitivity',
      'ALPHA MUTATION Sarcoma Twonib Predictive Supports B Sensitivity',
      'ALPHA EXON~1~INSERTION Sarcoma Onib Predictive Supports B Resistance',
    );
    const row = { civic: null, civic_variants: 'ALPHA MUTATION&ALPHA EXON 1 INSERTION' };
    const tumour = { type: 'Sarcoma', knowledge: new Knowledge(await readCivic(file(text))) };
    expect(therapiesOf(evidenceFor(row, tumour))).toMatchObject([
      { therapy: 'Onib', response: 'resistance', exceptions: [] },
      { therapy: 'Twonib', response: 'sensitivity', exceptions: ['Onib'] },
    ]);
  });

  it('of a combination are listed only when all of it is there', () => {
    const pair = listed(rows.named, 'NSCLC', ['BETA AMPLIFICATION']).find(
      ({ therapy }) => therapy === 'Pairnib',
    );
    expect(pair.basis).toBe('ALPHA A2V + BETA Amplification');
  });

  it('say which fusion they presume, and give no tier I', () => {
    const row = { ...rows.fused, civic: null, civic_variants: 'ALPHA E7K' };
    expect(rows.fused.civic_variants).toContain('ALPHA E7K');
    expect(listed(row)).toMatchObject([{ therapy: 'Fusenib', presumes: [['BETA::ALPHA Fusion']] }]);
    expect(assessSomatic(row, { type: 'NSCLC', knowledge }).amp.tier).toBe(2);
  });

  it('for any mutation reach an unknown missense change only once a reviewer finds it oncogenic', () => {
    const tumour = { type: 'NSCLC', knowledge };
    expect([listed(rows.unknown), assessSomatic(rows.unknown, tumour).amp.tier]).toEqual([[], 3]);
    const oncogenicity = {
      OS2: { state: 'met', strength: 'strong' },
      OM1: { state: 'met', strength: 'moderate' },
    };
    expect(assessSomatic(rows.unknown, tumour, { oncogenicity }).amp.tier).toBe(1);
    expect(brief(listed(rows.unknown, 'NSCLC', [], true))).toEqual(['Onib sensitivity B same']);
  });

  it.each([
    ['msi_high', 'melanoma', ['Immunomab sensitivity A wider']],
    ['msi_high', 'DOID:60318', ['Immunomab sensitivity A other']],
    ['msi_stable', 'melanoma', []],
  ])('follow %s in %s', (biomarker, type, therapies) => {
    expect(brief(listed({ civic: null, civic_variants: null, biomarker }, type))).toEqual(therapies);
  });
});

describe('oncogenicity', () => {
  const hotspot = (all: number, same: number) => ({
    cancer_hotspot: 'K3',
    cancer_hotspot_tumours: all,
    cancer_hotspot_same: same,
  });
  const assess = (changes, decided = {}) => {
    const transcriptOf = () => ({
      strand: 1,
      cds: { start: 0, end: 3000 },
      exons: [
        { start: 0, end: 1000 },
        { start: 1000, end: 3000 },
      ],
    });
    const row = { ...rows.unknown, not_loaded: null, ...changes };
    return assessSomatic(row, { type: null, knowledge, transcriptOf }, { oncogenicity: decided })
      .oncogenicity;
  };
  const stop = (gene: string, residue: number) => ({
    gene,
    func: 'stop_gained',
    impact: 'HIGH',
    protein: `p.Arg${residue}Ter`,
  });

  it.each([
    [{ ...hotspot(50, 10), alphamissense: 0.9 }, 'OS3+4 OP1+1 OP4+1', 'likely_oncogenic'],
    [hotspot(49, 10), 'OM3+2 OP4+1', 'uncertain'],
    [hotspot(500, 9), 'OP3+1 OP4+1', 'uncertain'],
    [{ ...hotspot(50, 10), clinvar_ONC: 'Oncogenic' }, 'OS3+4 OP4+1', 'uncertain'],
    [{ alphamissense: 0.9, revel: 0.1 }, 'OP4+1', 'uncertain'],
    [{ ...stop('TP53', 213), ...hotspot(200, 200), cadd: 40 }, 'OVS1+8 OP4+1', 'likely_oncogenic'],
    [stop('TP53', 950), 'OVS1+2 OP4+1', 'uncertain'],
    [stop('KRAS', 20), 'OP4+1', 'uncertain'],
    [{ func: 'inframe_deletion' }, 'OM2+2 OP4+1', 'uncertain'],
    [{ gnomad_e_max: 0.3 }, 'SBVS1-8', 'benign'],
    [{ gnomad_e_max: 0.02, revel: 0.1 }, 'SBS1-4 SBP1-1', 'likely_benign'],
    [{ revel: 0.1, not_loaded: 'gnomad_genomes&gnomad_exomes&cancer_hotspots' }, 'SBP1-1', 'uncertain'],
  ])('of %o is %s', (changes, met, oncogenicity) => {
    const found = assess(changes);
    const named = found.lines
      .filter(({ points }) => points)
      .map(({ code, points }) => code + (points > 0 ? '+' : '') + points);
    expect([named.join(' '), found.oncogenicity]).toEqual([met, oncogenicity]);
  });

  it("takes a reviewer's verdict, to which a suggestion on the same evidence gives way", () => {
    const met = (strength: string) => ({ state: 'met', strength });
    expect(assess({ ...hotspot(50, 10), revel: 0.9 }, { OS2: met('strong') })).toMatchObject({
      points: 10,
      oncogenicity: 'oncogenic',
    });
    expect(assess(hotspot(20, 10), { OM1: met('supporting') }).points).toBe(2);
  });

  it('is not given to a large event', () => expect(assess({ alt: '<DEL>' })).toBeNull());
});

it('finds the bases of actionable places, and none where the numbers do not fit', async () => {
  const annotator = await Annotator.open(await tinyReference());
  const places = actionablePlaces(knowledge.civic, annotator.genes, annotator.genome);
  await annotator.close();
  expect(
    places.map(({ kind, name, spans }) =>
      [kind, name, ...spans.map(({ start, end }) => `${start + 1}-${end}`)].join(' '),
    ),
  ).toEqual([
    'residue A2 19-21',
    'coding  14-36 64-84',
    'residue E7 34-34 66-67',
    'exon 2 64-84',
    'residue G9',
  ]);
});
