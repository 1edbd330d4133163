import { chmodSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../../src/genomics/synthetic/reads.js';
import { readCallerOutput } from '../../../src/pipeline/callers/read-output.js';
import { findProgram } from '../../../src/pipeline/programs/locate.js';
import { hasSharedData, scratch, scratchFile, sharedData } from '../../support/files.js';
import { inputFile } from '../../support/jobs.js';
import { laboratory } from '../laboratory.js';

// GATK and Strelka2 cannot be installed where the tests run. Scripts stand in for them, so these tests show what
// they are asked and what becomes of their answers, and not that the programs accept the commands.

const random = new Random(8);
const chr1 = `${random.bases(1000)}GCACACACAT${random.bases(990)}GTATATATATATAAAAC${random.bases(1000)}`;
const targets = [{ chrom: 'chr1', start: 300, end: 2700 }];
const lab = laboratory({ chr1 }, targets);
const [shared, missed, absent] = [600, 1500, 1700].map((pos) => lab.snv('chr1', pos));
const deletion = lab.allele('chr1', 1002, 2, '');
const respelt = lab.allele('chr1', 2014, 1, 'T');
const variants = [shared, missed, deletion, respelt].map((allele) => ({ ...allele, fraction: 0.5 }));
const reads = [
  lab.fastq(
    'sample',
    simulateReads({ seed: 1, genome: lab.genome, people: [{ variants }], design: { targets }, depth: 50 }),
  ),
];

const line = ({ pos, ref, alt }, filter = 'PASS') =>
  `chr1\t${pos}\t.\t${ref}\t${alt}\t77\t${filter}\t.\tGT:AD:DP\t0/1:30,10:40\n`;
const answer = [
  '##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n',
  line(shared),
  line({ pos: 1007, ref: 'ACA', alt: 'A' }, 'weak_evidence'),
  line(absent),
  // One SNV, written as a longer repeat followed by a shorter run.
  line({ pos: 2001, ref: 'G', alt: 'GTA' }),
  line({ pos: 2012, ref: 'TAA', alt: 'T' }),
].join('');

function standIn(scripts: Record<string, string>) {
  const folder = scratch();
  vi.stubEnv('ANSWER', scratchFile('answer.vcf', answer, folder));
  for (const [name, body] of Object.entries(scripts))
    chmodSync(
      scratchFile(name, `#!/bin/sh\n[ "$1" = --version ] && echo v4.5.0 && exit\n${body}\n`, folder),
      0o755,
    );
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
}
const GATK = { gatk: 'for last; do :; done; cp "$ANSWER" "$last"' };
const STRELKA = {
  bgzip: 'gzip -c "$2"',
  tabix: 'test -f "$3"',
  'configureStrelkaGermlineWorkflow.py': `mkdir -p strelka/results/variants
printf '#!/bin/sh\\ncp "$ANSWER" strelka/results/variants/variants.vcf.gz' > strelka/runWorkflow.py; chmod +x strelka/runWorkflow.py`,
};

afterEach(() => vi.unstubAllEnvs());

describe.each([
  [
    'GATK4 HC',
    'gatk',
    'germ',
    GATK,
    [
      /^gatk .* HaplotypeCaller -R .*genome.fa -I .*reads.bam -L regions.bed .*--max-reads-per-alignment-start 0/,
    ],
  ],
  [
    'GATK4 Mutect2',
    'mutect2',
    'somat',
    GATK,
    [
      / Mutect2 .*--max-reads-per-alignment-start 0 -O mutect2.vcf.gz/,
      / FilterMutectCalls .*-V mutect2.vcf.gz/,
    ],
  ],
  [
    'Strelka2',
    'strelka',
    'germ',
    STRELKA,
    [/--callRegions regions.bed.gz --exome/, /runWorkflow.py -m local -j 1$/],
  ],
])('%s', (written, caller, type, scripts, commandLines) => {
  it('is merged with the other callers, and named only on its own calls', async () => {
    standIn(scripts);
    const { calls, callOf, result } = await lab.analyse({
      type,
      reads,
      panel: { callers: ['bcftools', written] },
    });
    expect(calls).toHaveLength(5);
    expect(callOf(shared).evidence[1]).toEqual({
      caller,
      qual: 77,
      read_depth: 40,
      allele_depth: 10,
      ab: 0.25,
    });
    for (const allele of [shared, deletion, respelt])
      expect(callOf(allele)).toMatchObject({ callers: `bcftools&${caller}`, filter: 'PASS' });
    expect(callOf(missed)).toMatchObject({ callers: 'bcftools', filter: 'PASS' });
    expect(callOf(absent)).toMatchObject({ callers: caller, filter: 'refuted', allele_depth: 0 });
    const commands = JSON.parse(readFileSync(result('provenance.json'), 'utf8'))
      .commands.flat()
      .map((words) => words.join(' '));
    for (const pattern of commandLines) expect(commands).toContainEqual(expect.stringMatching(pattern));
  });
});

it('gives Mutect2 and Strelka2 the normal of a pair, and leaves Strelka2 out without one', async () => {
  standIn({
    ...GATK,
    ...STRELKA,
    'configureStrelkaSomaticWorkflow.py': `mkdir -p strelka/results/variants; cd strelka/results/variants
{ head -1 "$ANSWER"; echo '##contig=<ID=chr1>'
  for id in GT AD DP; do echo "##FORMAT=<ID=$id,Number=.,Type=String,Description=\\"\\">"; done; tail -n +2 "$ANSWER"; } > all
for kind in snvs:^chr1.600 indels:^none; do
  grep -e '^#' -e "\${kind#*:}" all | bcftools view -Oz -o "somatic.\${kind%:*}.vcf.gz"; bcftools index -t "somatic.\${kind%:*}.vcf.gz"
done
echo '#!/bin/sh' > ../../runWorkflow.py; chmod +x ../../runWorkflow.py`,
  });
  const recipe = { type: 'somat', reads, profile: 'fast', panel: { callers: ['mutect2', 'strelka'] } };
  const alone = await lab.analyse({ ...recipe, sample: { name: 'BLOOD' } });
  expect(alone.callOf(shared).callers).toBe('mutect2');
  const normal = { name: 'renamed', bam: alone.result('reads.bam'), index: alone.result('reads.bam.bai') };
  const { callOf, result } = await lab.analyse({ ...recipe, normal });
  expect(callOf(shared).callers).toBe('mutect2&strelka');
  const commands = JSON.parse(readFileSync(result('provenance.json'), 'utf8'))
    .commands.flat()
    .map((words) => words.join(' '));
  for (const pattern of [
    /Mutect2 .* -I .*normal.bam -normal BLOOD /,
    /--tumorBam strelka.bam --normalBam normal.bam/,
  ])
    expect(commands).toContainEqual(expect.stringMatching(pattern));
});

it('keeps the doubt of a caller that stands alone', async () => {
  standIn(GATK);
  const { callOf } = await lab.analyse({ type: 'somat', reads, panel: { callers: ['gatk', 'mutect2'] } });
  expect([deletion, missed].map(callOf)).toMatchObject([
    { filter: 'caller_filtered', callers: 'mutect2' },
    { filter: 'PASS', callers: 'varya' },
  ]);
});

describe('with two contigs', () => {
  const chr2 = random.bases(1000);
  const both = [...targets, { chrom: 'chr2', start: 300, end: 700 }];
  const wide = laboratory({ chr1, chr2, chr3: random.bases(300) }, both);
  const pairs = (genome) =>
    simulateReads({ seed: 1, genome, people: [{ variants }], design: { targets: both }, depth: 30 });

  it('Mutect2 is filtered once, with the calls and the statistics of every part', async () => {
    standIn({ gatk: `echo "$@" >> "$ANSWER.log"; ${GATK.gatk}` });
    const reads = [wide.fastq('two', pairs(wide.genome))];
    const { callOf } = await wide.analyse({ type: 'somat', reads, panel: { callers: ['mutect2'] } });
    const log = readFileSync(`${process.env.ANSWER}.log`, 'utf8');
    expect(log.match(/(?<=-Xmx4g )\w+/g)).toEqual([
      'Mutect2',
      'Mutect2',
      'MergeVcfs',
      'MergeMutectStats',
      'FilterMutectCalls',
    ]);
    expect(log).toContain('-I 1/mutect2.vcf.gz -I 2/mutect2.vcf.gz -O mutect2.vcf.gz');
    expect(log).toContain(
      '-stats 1/mutect2.vcf.gz.stats -stats 2/mutect2.vcf.gz.stats -O mutect2.vcf.gz.stats',
    );
    expect(callOf(shared).callers).toBe('mutect2');
  });

  it("Strelka2 gets an imported BAM's reads under the contigs of the FASTA", async () => {
    const other = laboratory({ decoy: random.bases(300), chr2, chr1 }, both);
    const aligned = await other.analyse({ reads: [other.fastq('decoy', pairs(other.genome))] });
    const configure = 'configureStrelkaGermlineWorkflow.py';
    standIn({ ...STRELKA, [configure]: `samtools idxstats "$2" >> "$ANSWER.log"\n${STRELKA[configure]}` });
    const file = await inputFile(aligned.result('reads.bam'));
    await wide.analyse({ reads: { kind: 'alignment', file }, panel: { callers: ['strelka'] } });
    expect(readFileSync(`${process.env.ANSWER}.log`, 'utf8')).toMatch(
      /^chr1\t3017\t[1-9].*\nchr2\t1000\t0.*\nchr3\t300\t0.*\n\*/,
    );
  });
});

it.skipIf(findProgram('gatk'))(
  'fails rather than go on without a caller that the panel asks for',
  async () => {
    await expect(lab.analyse({ reads, panel: { callers: ['freebayes', 'gatk'] } })).rejects.toThrow(
      /gatk is not on PATH/,
    );
  },
);

describe.runIf(hasSharedData)('their real output', () => {
  it.each([
    ['gatk', 'gatk-hc.GRCh38.g.vcf.gz', 'diploid'],
    ['mutect2', 'mutect2.tumour-only.vcf.gz', 'mixture'],
    ['strelka', 'strelka2.germline.vcf.gz', 'diploid'],
  ])('of %s gives every called allele with its depths', async (caller, name, model) => {
    const path = sharedData('vcf', name);
    const claims = await readCallerOutput(caller, path, model);
    const rows = gunzipSync(readFileSync(path))
      .toString()
      .split('\n')
      .filter((row) => row && !row.startsWith('#'));
    const called = rows.flatMap((row) => {
      const [, pos, , , alts, , , , , sample] = row.split('\t');
      const genotype = sample.split(':')[0].split(/[/|]/);
      return alts
        .split(',')
        .flatMap((alt, at) =>
          genotype.includes(String(at + 1)) && /^[ACGT]+$/.test(alt) ? `${pos}${alt}` : [],
        );
    });
    expect(called.length).toBeGreaterThan(5);
    expect(claims.map(({ call }) => `${call.pos}${call.alt}`)).toEqual(called);
    expect(
      claims.filter(
        ({ evidence }) =>
          evidence.caller !== caller || evidence.allele_depth === null || evidence.read_depth === null,
      ),
    ).toEqual([]);
  });
});
