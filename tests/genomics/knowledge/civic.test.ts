import { describe, expect, it } from 'vitest';
import { Annotator } from '../../../src/genomics/annotation/annotator.js';
import { classNamed, partsOfName, partsOfProfile } from '../../../src/genomics/sources/tables/civic-names.js';
import { readCivic } from '../../../src/genomics/sources/tables/civic.js';
import { editedProtein } from '../../../src/genomics/sources/protein-edits.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { annotateKeys, CHR1, tabbed, tinyReference, vcf } from '../../support/annotation.js';
import { scratchFile } from '../../support/files.js';

const EARLIER =
  'gene variant disease drugs evidence_type evidence_direction evidence_level clinical_significance';
const civicOf = (...names: string[]) => ({
  kind: 'civic',
  text: tabbed(
    EARLIER,
    ...names.map((name) => `ALPHA ${name.replaceAll(' ', '~')} Cancer Drug Predictive Supports A Resistance`),
  ),
});
const hotspots = {
  kind: 'cancer_hotspots',
  text: tabbed(
    'gene hgvs_p q_value tumour_types',
    'ALPHA p.A2V 0 Lung|60|40,Skin|5|1',
    'ALPHA p.A2G 0 Lung|60|20,Liver|1|1',
    'ALPHA p.W4* 0 Lung|9|9',
    'ALPHA p.K3del 1e-9 Lung|12|11',
    'ALPHA p.K3_D5del 1e-9 Lung|12|1',
  ),
};
const deletion = (first: number, last: number) =>
  `chr1-${first - 1}-${CHR1.slice(first - 2, last)}-${CHR1[first - 2]}`;

/** ALPHA is MAKWDY|ELPGH, and its intron is 35-65. */
const VARIANTS = {
  hotspot: 'chr1-20-C-T',
  missense: 'chr1-72-C-T',
  silent: 'chr1-21-T-C',
  stop: 'chr1-27-G-A',
  frameshift: deletion(29, 29),
  deletion: deletion(22, 24),
  delins: 'chr1-25-TGGGAC-CCT',
  insertion: 'chr1-27-G-GCCC',
  laterDeletion: deletion(71, 73),
  donor: 'chr1-35-G-A',
  lastBase: 'chr1-34-G-C',
  acceptor: 'chr1-65-G-A',
  pyrimidines: deletion(54, 60),
  intron: 'chr1-48-A-G',
};

async function membersOf(name: string, sources = [hotspots], others: string[] = []) {
  const rows = await annotateKeys(
    await tinyReference([civicOf(name, ...others), ...sources]),
    ...Object.values(VARIANTS),
  );
  const marked = Object.keys(VARIANTS).flatMap((key, at) => {
    const term = rows[at].civic_variants
      ?.split('&')
      .find((each) => each.replace('?', '') === `ALPHA ${name}`);
    if (others.length === 0) expect(rows[at].civic_level).toBe(term && !term.endsWith('?') ? 'A' : null);
    return term ? key + (term.endsWith('?') ? '?' : '') : [];
  });
  return marked.join(' ');
}

describe("CIViC's classes", () => {
  it.each([
    ['EXON 1 DELETION', 'deletion delins'],
    ['Exon 2 Deletion', 'laterDeletion'],
    ['EXON 1 INSERTION', 'insertion'],
    ['EXON 1 FRAMESHIFT', 'frameshift'],
    ['EXON 1 SKIPPING MUTATION', 'donor lastBase'],
    ['EXON 2 MUTATION', 'missense? laterDeletion?'],
    ['A2', 'hotspot'],
    ['DEL 4-5', ''],
    ['FRAMESHIFT TRUNCATION', 'frameshift'],
    ['LOSS', 'stop? frameshift? donor? acceptor?'],
    [
      'LOSS-OF-FUNCTION',
      'hotspot missense? stop frameshift deletion delins insertion laterDeletion? donor lastBase? acceptor',
    ],
    // Nothing says that losing this gene drives a tumour.
    [
      'MUTATION',
      'hotspot missense? stop? frameshift? deletion delins insertion laterDeletion? donor? lastBase? acceptor?',
    ],
    ['Non-A2', 'missense? deletion delins insertion laterDeletion? lastBase?'],
    ['AMPLIFICATION', ''],
    ['OVEREXPRESSION', ''],
    ['WILD TYPE', ''],
  ])('%s has its members, and no others', async (name, members) => {
    expect(await membersOf(name)).toBe(members);
  });

  it('take the loss of the pyrimidines before an exon for its skipping', async () => {
    expect(await membersOf('EXON 2 SKIPPING MUTATION')).toBe('acceptor pyrimidines');
  });

  it("count a suppressor's null variants as mutations", async () => {
    expect(await membersOf('MUTATION', [], ['LOSS-OF-FUNCTION'])).toContain(' stop frameshift deletion? ');
  });

  it('never take a benign or a common variant', async () => {
    const sources = [
      { kind: 'clinvar', text: vcf(['1 27 1 G A . . CLNSIG=Benign', '1 72 2 C T . . CLNSIG=Pathogenic']) },
      { kind: 'gnomad_exomes', text: vcf(['1 35 . G A . PASS AF=0.2']) },
    ];
    const members = (await membersOf('LOSS-OF-FUNCTION', sources)).split(' ');
    expect(members.filter((each) => /^(stop|donor|missense|acceptor)/.test(each))).toEqual([
      'missense',
      'acceptor',
    ]);
  });

  it.each([
    ['<DUP>', { copy_number: 12 }, 'ALPHA AMPLIFICATION'],
    ['<DUP>', { copy_number: 5, biomarker: 'amplification' }, 'ALPHA AMPLIFICATION'],
    ['<DUP>', { copy_number: 3 }, 'ALPHA AMPLIFICATION?'],
    ['<DEL>', { copy_number: 0 }, 'ALPHA LOSS&ALPHA LOSS-OF-FUNCTION'],
    ['<DEL>', { copy_number: 1 }, 'ALPHA LOSS?&ALPHA LOSS-OF-FUNCTION?'],
  ])('judge %s with %o', async (alt, call, classes) => {
    const annotator = await Annotator.open(
      await tinyReference([civicOf('AMPLIFICATION', 'LOSS', 'LOSS-OF-FUNCTION', 'EXON 1 DELETION')]),
    );
    const [{ row }] = await annotator.annotate([{ chrom: 'chr1', pos: 5, end: 100, ref: 'G', alt, ...call }]);
    await annotator.close();
    expect(row.civic_variants).toBe(classes);
  });
});

describe("CIViC's names", () => {
  it.each([
    ['BCR-ABL T315I', [['BCR-ABL Fusion'], ['T315I']]],
    ['EML4-ALK  C1156Y–L1198F', [['EML4-ALK Fusion'], ['C1156Y'], ['L1198F']]],
    ['V600E+V600M', [['V600E'], ['V600M']]],
    ['V600E/K AMPLIFICATION', [['V600E/K'], ['AMPLIFICATION']]],
    ['Ex19 del L858R', [['Exon 19 Deletion', 'L858R']]],
    ['R200W (c.598C>T)', [['R200W (c.598C>T)']]],
    ['c.463+1G>A', [['c.463+1G>A']]],
    ['EML4-ALK E20;A20', [['EML4-ALK E20;A20']]],
  ])('part %s', (name, parts) => expect(partsOfName('ALK', name)).toEqual(parts));

  it.each([
    ['A x OR B y', [['A x', 'B y']]],
    ['A x AND ( B y OR C z ) AND NOT D w', [['A x'], ['B y', 'C z'], ['NOT D w']]],
    ['A x OR ( B y AND C z )', []],
    ['( A x AND B y ) OR ( C z AND D w )', []],
  ])('part the profile %s', (name, parts) => expect(partsOfProfile(name)).toEqual(parts));

  it('are read whatever they hold, and no part is empty', () => {
    const random = new Random(5);
    const words = [
      'EXON',
      '19',
      'DELETION',
      'V600E',
      'AND',
      'OR',
      'NOT',
      '(',
      ')',
      '+',
      'BCR-ABL',
      'FUSION',
      'G12/G13',
      'Non-V600',
    ];
    for (let round = 0; round < 500; round++) {
      const name = [
        'V600E',
        ...Array.from({ length: random.integer(0, 5) }, () => words[random.integer(0, words.length - 1)]),
      ].join(' ');
      const parts = partsOfName('ALPHA', name).flat();
      expect(parts, name).not.toContain('');
      for (const part of [...parts, ...partsOfProfile(name).flat()])
        expect(() => classNamed(part)).not.toThrow();
    }
  });

  it('find an insertion under a name that is not the one of HGVS', async () => {
    expect(editedProtein('MAKW', 'A2_K3INSA')).toBe(editedProtein('MAKW', 'A2DUP'));
    expect(editedProtein('MAKW', 'G2DUP')).toBeUndefined();
    const [row] = await annotateKeys(
      await tinyReference([civicOf('A2_K3insK', 'A2_K3insW')]),
      'chr1-21-T-TAAA',
    );
    expect([row.protein, row.civic_variants]).toEqual(['p.Lys3dup', 'ALPHA A2_K3insK']);
  });

  it('give no evidence to the column from a combination, a refutation, or joined rows that disagree', async () => {
    const text = tabbed(
      EARLIER,
      'ALPHA A2V~AMPLIFICATION Cancer One Predictive Supports A Resistance',
      'ALPHA A2V Cancer Two Predictive Does~Not~Support A Resistance',
      'ALPHA K3E,~A2V Cancer Three Predictive Supports,~Does~Not~Support A Resistance',
      'ALPHA K3E,~A2V Cancer Four Predictive Supports C Resistance',
    );
    const [row] = await annotateKeys(await tinyReference([{ kind: 'civic', text }]), VARIANTS.hotspot);
    expect(row.civic).toBe('C: Predictive, Resistance, Cancer (Four)');
  });

  it('are refused in a table of something else', async () => {
    await expect(
      readCivic([{ path: scratchFile('a.tsv', tabbed('gene variant', 'A B')), name: 'a.tsv' }]),
    ).rejects.toMatchObject({ key: 'annotation:source.wrongTable' });
  });
});

describe('cancer hotspots', () => {
  const service = JSON.stringify([
    { hugoSymbol: 'ALPHA', residue: 'A2', tumorCount: 66, variantAminoAcid: { V: 41, G: 21 } },
    { hugoSymbol: 'ALPHA', residue: 'W4', tumorCount: 9, variantAminoAcid: { '*': 9 } },
    { hugoSymbol: 'ALPHA', residue: '3-5', tumorCount: 12, variantAminoAcid: { K3del: 11, K3_D5del: 1 } },
    { hugoSymbol: 'ALPHA', residue: 'X7', tumorCount: 5, variantAminoAcid: { sp: 5 } },
  ]);

  it.each([
    ['a table', hotspots.text],
    ["the service's JSON", service],
  ])('are read from %s', async (_, text) => {
    const { hotspot, silent, stop, deletion, delins, missense } = VARIANTS;
    const keys = [hotspot, 'chr1-19-G-A', silent, stop, 'chr1-25-T-C', deletion, delins, missense];
    const rows = await annotateKeys(await tinyReference([{ kind: 'cancer_hotspots', text }]), ...keys);
    expect(
      rows.map(
        (row) =>
          row.cancer_hotspot &&
          `${row.cancer_hotspot} ${row.cancer_hotspot_same}/${row.cancer_hotspot_tumours}`,
      ),
    ).toEqual(['A2 41/66', 'A2 0/66', null, 'W4 9/9', null, '3-5 11/12', '3-5 0/12', null]);
  });

  it('name the line that they cannot read', async () => {
    const text = tabbed('gene hgvs_p tumour_types', 'ALPHA p.A2V Lung|3|3', 'ALPHA p.A2G many');
    await expect(
      annotateKeys(await tinyReference([{ kind: 'cancer_hotspots', text }])),
    ).rejects.toMatchObject({ key: 'knowledge:badHotspot', params: { line: 3 } });
  });
});
