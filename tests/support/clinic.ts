// A tiny laboratory for the tests of review: two genes, sources written out, and samples imported from VCFs.
import { addReference } from '../../src/pipeline/references/add.js';
import { CHR1, GFF, tabbed, vcf } from './annotation.js';
import { scratchFile } from './files.js';
import { analyse, upload } from './server.js';

/** BETA is ALPHA again, on chr2. */
const BETA = GFF.replaceAll('chr1', 'chr2')
  .replace('ALPHA', 'BETA')
  .replace('GeneID:11,HGNC:HGNC:1', 'GeneID:22,HGNC:HGNC:2')
  .replace(/\b([gt])([12])\b/g, '$1b$2')
  .replace(/(N[MR]_|ENST)/g, '$19');

/** `1:20:T` is the change of that base to T, as `[chrom, pos, ref, alt]`. Both genes' contigs have one sequence. */
function alleleOf(name: string) {
  const [chrom, pos, alt] = name.split(':');
  return [`chr${chrom}`, pos, /^[XY]/.test(chrom) ? 'A' : CHR1[Number(pos) - 1], alt];
}
export const keyOf = (name: string) => alleleOf(name).join('-').slice(3);

const site = (name: string) => {
  const [chrom, pos, ref, alt] = alleleOf(name);
  return `${chrom} ${pos} . ${ref} ${alt}`;
};
const sorted = (byName: object) =>
  Object.entries(byName).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));

export const sitesVcf = (infos: Record<string, string>) =>
  vcf(sorted(infos).map(([name, info]) => `${site(name)} . PASS ${info}`));
export const clinvarVcf = (classes: Record<string, string>) =>
  sitesVcf(
    Object.fromEntries(
      sorted(classes).map(([name, text]) => [
        name,
        `CLNSIG=${text};CLNREVSTAT=criteria_provided,_single_submitter`,
      ]),
    ),
  );

const CALLS = {
  het: '0/1:20,20:40:.',
  hom: '1/1:0,40:40:.',
  hemi: '1:0,40:40:.',
  ref: '0/0:40,0:40:.',
  merged: '0/0:.:.:.',
  none: './.:.:.:.',
};

/** Each value is a word of `CALLS` for each sample, or a `GT:AD:DP:PS` cell as it stands. */
export function callsVcf(calls: Record<string, string>, samples = 'S') {
  const records = sorted(calls).map(([name, words]) => {
    const cells = words.split(' ').map((word) => CALLS[word] ?? word);
    return `${site(name)} 99 PASS . GT:AD:DP:PS ${cells.join(' ')}`;
  });
  return scratchFile('calls.vcf', vcf(records, { samples }));
}

/** The two genes under other symbols, as sources for `registerClinic`. */
export function genesNamed(first: string, second: string) {
  const renamed = (text: string) => text.replaceAll('ALPHA', first).replaceAll('BETA', second);
  return { genes: renamed(GFF + BETA), hgnc: renamed(HGNC) };
}

export const HGNC = tabbed(
  'hgnc_id symbol prev_symbol alias_symbol entrez_id',
  'HGNC:1 ALPHA C1orf1 BETA|TWIN 11',
  'HGNC:2 BETA - TWIN 22',
);

/** Registers the reference `clinic`. Returns its sources' paths by kind, for a test that changes one. */
export async function registerClinic(
  server,
  texts: Record<string, string> = {},
  moreFasta: Buffer | string = '',
) {
  const fasta = scratchFile(
    'clinic.fa',
    Buffer.concat([Buffer.from(`>chr1\n${CHR1}\n>chr2\n${CHR1}\n`), Buffer.from(moreFasta)]),
  );
  const sources = Object.entries({ genes: GFF + BETA, hgnc: HGNC, ...texts }).map(([kind, text]) => ({
    kind,
    path: scratchFile(kind, text),
  }));
  await addReference(server.home, 'clinic', { fasta, sources });
  return Object.fromEntries(sources.map(({ kind, path }) => [kind, path]));
}

export async function sampleWith(client, project, name: string, calls: Record<string, string>, fields = {}) {
  const file_id = await upload(client, callsVcf(calls), 'import');
  return analyse(
    client,
    await client.api.samples.create({ project_id: project.id, name, imported: { file_id }, ...fields }),
  );
}

/** A sample's variants by their short names, such as `1:20:T`. */
export async function variantsOf(client, sample, query = {}) {
  const { results } = await client.api.variants.list({ sample_id: sample.id, ...query });
  return Object.fromEntries(results.map((row) => [`${row.chrom.slice(3)}:${row.pos}:${row.alt}`, row]));
}

export const passing = async (client, sample, filter: string) =>
  Object.keys(await variantsOf(client, sample, { filter })).join(' ');
