import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { variantKey } from '../../../src/core/variants/variant.js';
import { parseQuery } from '../../../src/genomics/hgvs/parse.js';
import { drawGene } from '../consequences/support.js';

// Written apart from the product's table, residue by residue.
const CODONS = {
  Ala: 'GC.',
  Arg: 'CG.|AG[AG]',
  Asn: 'AA[CT]',
  Asp: 'GA[CT]',
  Cys: 'TG[CT]',
  Gln: 'CA[AG]',
  Glu: 'GA[AG]',
  Gly: 'GG.',
  His: 'CA[CT]',
  Ile: 'AT[ACT]',
  Leu: 'CT.|TT[AG]',
  Lys: 'AA[AG]',
  Met: 'ATG',
  Phe: 'TT[CT]',
  Pro: 'CC.',
  Ser: 'TC.|AG[CT]',
  Thr: 'AC.',
  Trp: 'TGG',
  Tyr: 'TA[CT]',
  Val: 'GT.',
  Ter: 'TA[AG]|TGA',
};
const PATTERNS = Object.entries(CODONS).map(([name, pattern]) => [name, new RegExp(pattern)] as const);

function translate(bases: string): string[] {
  const protein = (bases.match(/.../g) ?? []).map(
    (codon) => PATTERNS.find(([, pattern]) => pattern.test(codon))[0],
  );
  return protein.slice(0, protein.indexOf('Ter') + 1 || undefined);
}

const bases = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'AAACGTT'), minLength, maxLength });
const sense = bases(3, 3).filter((codon) => translate(codon)[0] !== 'Ter');

/** Three exons, cut anywhere in the transcript, so that codons and UTRs are split too. */
const genes = fc
  .record({
    utr5: bases(1, 12),
    codons: fc.array(sense, { minLength: 8, maxLength: 25 }),
    stop: fc.constantFrom('TAA', 'TAG', 'TGA'),
    utr3: bases(5, 40),
    cuts: fc.uniqueArray(fc.integer({ min: 1, max: 30 }), { minLength: 2, maxLength: 2 }),
    introns: fc.array(bases(10, 25), { minLength: 2, maxLength: 2 }),
    strand: fc.constantFrom(1, -1),
  })
  .map(({ utr5, codons, stop, utr3, cuts, introns, strand }) => {
    const cds = `ATG${codons.join('')}${stop}`;
    const mrna = utr5 + cds + utr3;
    const marks = { [utr5.length]: '[', [utr5.length + cds.length]: ']' };
    const intronAt = (offset: number) =>
      cuts.includes(offset) ? `gt${introns[cuts.indexOf(offset)].toLowerCase()}ag` : '';
    const drawing = [...mrna]
      .map(
        (base, offset) =>
          (marks[offset] === ']' ? `]${intronAt(offset)}` : intronAt(offset) + (marks[offset] ?? '')) + base,
      )
      .join('');
    return { drawing, strand, mrna, cdsStart: utr5.length, cds };
  });
const edits = fc.record({
  at: fc.nat(1000),
  length: fc.oneof(fc.nat(1), fc.nat(9)),
  inserted: fc.oneof(bases(0, 1), bases(0, 9)),
});

/** Makes the change that a p. name describes, and checks every residue that the name repeats. */
function expectNameToGive(name: string, before: string[], after: string[]) {
  const [, first, from, last, to = from, change] =
    /^p\.([A-Z][a-z]{2})(\d+)(?:_([A-Z][a-z]{2})(\d+))?(.+)$/.exec(name);
  const [start, end] = [Number(from) - 1, Number(to)];
  expect([before[start], before[end - 1]]).toEqual([first, last ?? first]);
  if (change === '=') return expect(after).toEqual(before);

  const [, residue, kind, distance] = /^(...)(fs|ext)Ter(\d+|\?)$/.exec(change) ?? [];
  if (kind) {
    expect(after.slice(0, end)).toEqual([...before.slice(0, start), residue]);
    expect(residue).not.toBe(first);
    expect(kind === 'ext').toBe(first === 'Ter');
    return expect(after.indexOf('Ter')).toBe(
      distance === '?' ? -1 : start + Number(distance) - (kind === 'fs' ? 1 : 0),
    );
  }
  const added = change.replace(/^(delins|del|ins|dup)/, '').match(/.../g) ?? [];
  const made = [...before];
  if (change === 'dup') made.splice(end, 0, ...before.slice(start, end));
  else if (change.startsWith('ins')) made.splice(start + 1, 0, ...added);
  else made.splice(start, end - start, ...added);
  expect(made.slice(0, made.indexOf('Ter') + 1)).toEqual(after);
  // The 3′ rule: the change could not be written one residue later.
  if (change === 'del' || change === 'dup') expect(before[end]).not.toBe(before[start]);
}

describe('HGVS on generated genes of both strands', () => {
  it('gives the same key from the c. name and from the g. name', () => {
    fc.assert(
      fc.property(genes, edits, ({ drawing, strand }, { at, length, inserted }) => {
        const gene = drawGene(drawing, strand);
        const start = (at % (drawing.length + 4)) - 5;
        const allele = gene.edit(start, start + length, inserted);
        fc.pre(allele.ref !== allele.alt);
        const { effects, hgvsG } = gene.predictor.predict(allele);
        for (const name of [`NM_1.1:${effects[0].columns.cdna}`, hgvsG])
          expect(gene.find(name).map(variantKey), name).toEqual([variantKey(allele)]);
        expect(effects[0].columns.func).toMatch(/^\w+(&\w+)*$/);
      }),
      { numRuns: 3000 },
    );
  });

  it('gives the p. name of the translated mutant transcript', () => {
    const kinds = new Set<string>();
    fc.assert(
      fc.property(genes, edits, ({ drawing, strand, mrna, cdsStart, cds }, { at, length, inserted }) => {
        const gene = drawGene(drawing, strand);
        const places = [...drawing.replace(/[[\]]/g, '').matchAll(/[A-Z]/g)].map(({ index }) => index);
        const offset = cdsStart + 3 + (at % (cds.length - 3));
        fc.pre(
          places[offset + length] - places[offset] === length &&
            mrna.slice(offset, offset + length) !== inserted,
        );
        const { protein, func } = gene.effectOf(gene.edit(places[offset], places[offset] + length, inserted));
        const [before, after] = [
          cds,
          mrna.slice(cdsStart, offset) + inserted + mrna.slice(offset + length),
        ].map(translate);
        // Where the 3′ rule moves an indel out of the exon, or no stop is left to end a delins, there is no name.
        if (protein === null || protein === 'p.?')
          return void expect(`${func} ${after.join() === before.join()} ${after.at(-1)}`).toMatch(
            /splice|intron|true|stop_lost.* (?!Ter)\w+$/,
          );
        expectNameToGive(protein, before, after);
        expect(/synonymous|retained/.test(func)).toBe(after.join() === before.join());
        kinds.add(/fs|ext|delins|del|ins|dup|=|Ter$|$/.exec(protein)[0]);
      }),
      { numRuns: 5000 },
    );
    expect([...kinds].sort()).toEqual(['', '=', 'Ter', 'del', 'delins', 'dup', 'ext', 'fs', 'ins']);
  });

  it('answers any text with a variant or a clear refusal', () => {
    const gene = drawGene('CC [ATG GCT gtaagcatcgag AAA TAA] CC', 1);
    const pieces = fc.constantFrom(
      'G1',
      'NM_1.1',
      '1',
      ':',
      ' ',
      'c.',
      'g.',
      'n.',
      'p.',
      '-',
      '+',
      '*',
      '_',
      '0',
      '4',
      '99999999999',
      'del',
      'ins',
      'dup',
      'inv',
      'A',
      'G',
      '>',
    );
    const texts = fc.tuple(
      fc.constantFrom('', 'G1 c.', '1:g.', 'G1 p.', '1-'),
      fc.string({ unit: pieces, maxLength: 6 }),
    );
    fc.assert(
      fc.property(texts, (parts) => {
        if (!parseQuery(parts.join(''))) return;
        try {
          expect(gene.find(parts.join(''))[0].pos).toBeGreaterThan(0);
        } catch (error) {
          expect(error.kind, error.message).toBe('input');
        }
      }),
      { numRuns: 5000 },
    );
  });
});
