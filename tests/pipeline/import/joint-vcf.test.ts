import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { openLifter } from '../../../src/genomics/lift/lifter.js';
import { placeCalls } from '../../../src/pipeline/import/place-calls.js';
import { scratch, scratchFile } from '../../support/files.js';
import { collect } from '../../support/text-files.js';
import { chainText, changedBase, genome, oldGenome, oldInterval, snvAt } from '../../support/two-builds.js';

const PEOPLE = Array.from({ length: 9 }, (_, at) => `P${at}`);
const CELLS = [
  '0/0:30,0',
  '0/0',
  './.',
  '.',
  '0',
  '0|0:9,0',
  '0/1:9,8',
  '1|0:4,5',
  '1/1:0,20',
  './1',
  '1',
  '0/1',
];

function jointFile(on, meta = '', further = []) {
  const random = new Random(8);
  const lineAt = (pos, rest = (alt) => `${alt} 50 PASS DP=900;NOTE=é GT:AD`, cells = CELLS) => {
    const { chrom, ref, alt } = snvAt(pos, on);
    return `${chrom} ${pos} . ${ref} ${rest(alt)} ${PEOPLE.map(() => random.pick(cells)).join(' ')}`;
  };
  const lines = [
    ...Array.from({ length: 300 }, (_, at) => lineAt(1 + at * 60)),
    lineAt(24_000, () => '<CNV> 50 PASS END=24900 GT:CN', ['./.:1', './.:2', './.:3']),
    lineAt(25_000, (alt) => `${alt} 50 PASS . GT:LGT:LAA`, ['.:0/1:1', '.:0/0:.']),
    ...further,
  ];
  const columns = `#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT ${PEOPLE.join(' ')}`;
  const text = `##fileformat=VCFv4.2\n${meta}${[columns, ...lines].join('\n').replaceAll(' ', '\t')}\n`;
  return { path: scratchFile('joint.vcf', text), name: 'joint.vcf' };
}

const partingIn = (home) => ({ home, signal: new AbortController().signal, identity: 'joint' });

async function placed(file, column, { parting = undefined, lifter = undefined } = {}) {
  const said = [];
  const heeds = (record) => record.info.includes('LIFT_SWAP');
  const lift = lifter && {
    lifter,
    heeds,
    onSide: (side) => said.push(side),
    onRecord: (record, _, at) => heeds(record) && said.push(record.samples[at]),
    onCall: (call, _, line) => said.push(line) && !call.filter.includes('not_lifted'),
  };
  const warn = (message) => said.push(message);
  const calls = await collect(placeCalls(file, genome, { column, warn, parting, lift }));
  return { calls, said: said.map((each) => JSON.stringify(each)).sort() };
}

describe('a joint VCF', () => {
  it('gives every sample what the whole file does, and is read for the first alone', async () => {
    const [file, parting] = [jointFile(genome), partingIn(scratch())];
    const expected = await Promise.all(PEOPLE.map((name) => placed(file, name)));
    expect(expected.flatMap(({ calls }) => calls.filter(({ pos }) => pos >= 24_000)).length).toBeGreaterThan(
      5,
    );
    await placed(file, 'P3', { parting });
    writeFileSync(file.path, readFileSync(file.path, 'utf8').replace(/^chr1.*\n/gm, ''));
    expect(await Promise.all(PEOPLE.map((name) => placed(file, name, { parting })))).toEqual(expected);
  });

  it("is lifted first, so that a sample with the old build's base is seen to differ from the new one", async () => {
    const { start } = oldInterval({ start: changedBase.pos - 1, end: changedBase.pos });
    const swapped = `1 ${start + 1} . ${changedBase.alt} ${changedBase.ref} 50 PASS . GT 1/1${' 0/0'.repeat(8)}`;
    const file = jointFile(oldGenome, '##reference=GRCh37\n', [swapped]);
    const lifter = await openLifter(scratchFile('GRCh37_to_synthetic.chain', chainText), genome);
    const parting = partingIn(scratch());
    for (const name of PEOPLE) {
      const own = await placed(file, name, { parting, lifter });
      expect(own).toEqual(await placed(file, name, { lifter }));
      expect(own.calls.find(({ pos }) => pos === changedBase.pos)?.hz).toBe(
        name === 'P0' ? undefined : 'hom',
      );
    }
  });

  it("fails only the sample whose genotype is wrong, at the file's own line", async () => {
    const file = jointFile(genome, '', [
      `chr1 26000 . ${snvAt(26_000).ref} N 50 PASS . GT 0/7${' 0/0'.repeat(8)}`,
    ]);
    const parting = partingIn(scratch());
    await expect(placed(file, 'P0', { parting })).rejects.toMatchObject({
      params: { line: 305, field: 'GT' },
    });
    expect((await placed(file, 'P1', { parting })).calls.length).toBeGreaterThan(100);
  });

  it('does not take a part that was cut short for a sample without variants', async () => {
    const [file, parting] = [jointFile(genome), partingIn(scratch())];
    await placed(file, 'P0', { parting });
    const folder = join(parting.home, 'tmp');
    truncateSync(join(folder, readdirSync(folder)[0], '1'));
    await expect(placed(file, 'P1', { parting })).rejects.toThrow(/holds 0 records/);
  });
});
