// A synthetic population on the annotation benchmark's genome. Each site has a frequency, and a person carries it by
// that chance, so people share their common alleles and few of their rare ones.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { openDuckDb, quotePath, quoteText } from '../../src/server/results/parquet/duckdb.js';
import { generate } from '../annotate/generate.js';
import { run } from './measure.js';

/** Generated data takes minutes and gigabytes, and is kept between runs. */
export const FOLDER = process.env.VARYA_BENCH_DIR ?? join(homedir(), '.cache/varya/bench');
export const inFolder = (name: string): string => join(FOLDER, name);
export const bcftools = (...args: string[]): string => run(findProgram('bcftools') ?? 'bcftools', ...args);

/** From 0 to 1, the same for a site and a purpose on every run. */
export const draw = (purpose: string | number): string =>
  `((hash(chrom, pos, '${purpose}') % 1000000) / 1e6)`;

/** The number of copies that a person has, by Hardy and Weinberg. */
export const copiesOf = (person: number): string =>
  `case when ${draw(person)} < af * af then 2 when ${draw(person)} < 1 - (1 - af) ** 2 then 1 else 0 end`;

const sitesOf = (name: string) => `(
  select distinct on (chrom, pos) column0 as chrom, column1::INTEGER as pos, column3 as ref, column4 as alt
  from (select column0, column1, column3, column4 from read_csv(${quotePath(inFolder(`${name}.vcf`))}, delim = '\t',
    skip = ${name === 'clinvar' ? 22 : 25}, header = false, all_varchar = true, quote = '', names = [${[0, 1, 2, 3, 4].map((at) => `'column${at}'`).join()}])))`;

/**
 * As in a real genome, 94% of a person's variants are common and 1.5% are in no database. Coding sites are nearly all
 * rare, and few of them are indels.
 */
const SITES = `
  create table sites as select distinct on (chrom, pos) * from (
    select *, false as is_coding, ${draw('exome')} < 0.029 as in_exome,
      case when ${draw('kind')} < 0.94 then 0.01 + 0.75 * ${draw('af')} when ${draw('kind')} < 0.985 then 10 ** (-2 - 3 * ${draw('af')}) else 0 end as af
    from ${sitesOf('genome')}
    union all
    select *, true, true, case when ${draw('kind')} < 0.015 then 0.05 + 0.65 * ${draw('af')} else 10 ** (-2.5 - 3 * ${draw('af')}) end
    from ${sitesOf('clinvar')} where length(ref) = length(alt) or ${draw('tolerated')} < 0.1
  ) order by chrom, pos, is_coding`;

const CLASS = `case when af > 0.01 then 'Benign' when ${draw('class')} < 0.05 then 'Pathogenic'
  when ${draw('class')} < 0.3 then 'Likely_benign' else 'Uncertain_significance' end`;

function callFields(copies: string): string {
  const depth = `(8 + 60 * ${draw('depth')})::INTEGER`;
  const alt = `case when ${copies} = 2 then ${depth} else (${depth} * (0.3 + 0.4 * ${draw('balance')}))::INTEGER end`;
  const genotype = `case when ${copies} = 2 then '1/1:' else '0/1:' end`;
  return `(30 + 900 * ${draw('qual')})::INTEGER, case when ${draw('filter')} < 0.04 then 'LowQual' else 'PASS' end, '.', 'GT:AD:DP',
    ${genotype} || (${depth} - ${alt}) || ',' || ${alt} || ':' || ${depth}`;
}

/** Writes `gnomad`, `classes`, `exome` and `whole` as indexed VCFs, and the exomes' sites as `sites.parquet`. */
export async function ensurePopulation(): Promise<void> {
  if (existsSync(inFolder('sites.parquet'))) return;
  console.error(`Generating a genome and a population in ${FOLDER}`);
  mkdirSync(FOLDER, { recursive: true });
  if (!existsSync(inFolder('generated'))) generate(FOLDER);
  writeFileSync(inFolder('generated'), '');
  const [top = ''] = readFileSync(inFolder('panel.vcf'), 'utf8').split('#CHROM');
  const declared = [
    'AF,Number=A,Type=Float',
    'CLNSIG,Number=.,Type=String',
    'CLNREVSTAT,Number=.,Type=String',
  ];
  const header = `${top}##FILTER=<ID=LowQual,Description="">\n${declared.map((id) => `##INFO=<ID=${id},Description="">\n`).join('')}`;
  const duckDb = await openDuckDb({ memoryMb: 4000, threads: 2, spillFolder: inFolder('spill') });
  const connection = await duckDb.connect();
  await connection.run(SITES);

  async function write(name: string, fields: string, where: string, samples = ''): Promise<void> {
    const [text, packed] = [inFolder(`${name}.txt`), inFolder(`${name}.vcf.gz`)];
    const rows = `select chrom, pos, '.', ref, alt, ${fields} from sites where ${where} order by chrom[4:]::INTEGER, pos`;
    await connection.run(`copy (${rows}) to ${quoteText(text)} (delimiter '\t', quote '', header false)`);
    writeFileSync(
      text,
      Buffer.concat([
        Buffer.from(`${header}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO${samples}\n`),
        readFileSync(text),
      ]),
    );
    bcftools('view', '--no-version', '-Oz', '-o', packed, text);
    bcftools('index', '-t', packed);
    rmSync(text);
  }
  const ONE_SAMPLE = '\tFORMAT\tSYNTHETIC';
  await write('gnomad', "'.', 'PASS', 'AF=' || round(af, 7)", 'af > 0.00001');
  await write(
    'classes',
    `'.', '.', 'CLNREVSTAT=criteria_provided,_single_submitter;CLNSIG=' || ${CLASS}`,
    `is_coding and (af > 0.01 or ${draw('listed')} < 0.2)`,
  );
  await write('exome', callFields(`(${copiesOf(0)})`), `in_exome and (${copiesOf(0)}) > 0`, ONE_SAMPLE);
  await write(
    'whole',
    callFields(`(1 + (${draw('hom')} < af)::INTEGER)`),
    `not is_coding or (${copiesOf(0)}) > 0`,
    ONE_SAMPLE,
  );
  await connection.run(
    `copy (select chrom, pos, ref, alt, af from sites where in_exome order by chrom[4:]::INTEGER, pos) to ${quoteText(inFolder('sites.parquet'))}`,
  );
  connection.closeSync();
  duckDb.closeSync();
}
