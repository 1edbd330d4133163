import type { SourceKind } from '../../core/analysis/reference.js';
import { InputError } from '../../core/errors.js';
import { splitCells } from '../decoding/cells.js';
import { matchHeadings } from '../decoding/headers.js';
import { readLines, type FileSource } from '../decoding/lines.js';
import { buildNamedIn, BUILDS, type Build } from '../formats/build.js';
import { VCF_LAYOUT, type TabixLayout } from '../formats/tabix/tabix-writer.js';
import { detectBuild, parseHeader } from '../formats/vcf/header.js';
import { detached } from '../genes/describe-feature.js';

/** How a source's lines are laid out, as its first lines show. Columns are numbered from 1. */
export interface SourceLayout extends TabixLayout {
  /** 0 in a BED, which is matched by place and not by allele. */
  ref: number;
  alt: number;
  separator: string;
  /** The lines above the data. */
  header: string[];
  headings: string[];
  /** The first lines of data. */
  sample: string[];
  build: Build | null;
}

const SITE_HEADINGS = {
  chrom: ['chrom', 'chr', 'chromosome'],
  start: ['pos', 'position'],
  ref: ['ref', 'reference'],
  alt: ['alt', 'alternate'],
};
/** REVEL and dbNSFP have a place for each build. */
const BUILD_HEADINGS: Record<Build, Record<'chrom' | 'start', string[]>> = {
  GRCh37: { chrom: ['hg19_chr', 'grch37_chr'], start: ['hg19_pos', 'grch37_pos'] },
  GRCh38: { chrom: ['hg38_chr', 'grch38_chr'], start: ['grch38_pos', 'hg38_pos'] },
};
const MAX_HEADER_LINES = 20_000;
const SAMPLE_LINES = 50;

const isRemark = (line: string) => /^(#|track\b|browser\b|\s*$)/.test(line);

async function firstLines(source: FileSource): Promise<string[]> {
  const lines: string[] = [];
  let dataLines = 0;
  for await (const batch of readLines(source)) {
    for (const line of batch.lines) {
      lines.push(detached(line));
      if ((!isRemark(line) && ++dataLines > SAMPLE_LINES) || lines.length > MAX_HEADER_LINES) return lines;
    }
  }
  return lines;
}

/** The wanted build's own columns, else the plain ones, else the other build's. `build` is what their headings state. */
function siteColumns(headings: string[], wanted: Build) {
  const plain = matchHeadings(headings, SITE_HEADINGS);
  const candidates = plain.start === undefined ? [wanted, ...BUILDS] : [wanted];
  const build = candidates.find((each) => matchHeadings(headings, BUILD_HEADINGS[each]).start !== undefined);
  return { ...plain, ...(build && matchHeadings(headings, BUILD_HEADINGS[build])), build };
}

/** `wanted` is the genome's build. One of no known build is given GRCh38's places. */
export async function readLayout(
  source: FileSource,
  kind: SourceKind,
  wanted: Build | null = null,
): Promise<SourceLayout> {
  const lines = await firstLines(source);
  const separatorOf = (line = '') => ['\t', ';', ','].find((each) => line.includes(each)) ?? ' ';
  const parted = (headerLines: number) => ({
    header: lines.slice(0, headerLines),
    sample: lines.slice(headerLines).filter((line) => !isRemark(line)),
  });

  for (const [index, line] of lines.entries()) {
    const separator = separatorOf(line);
    const headings = splitCells(line, separator).map((cell) => cell.trim());
    const site = siteColumns(line.startsWith('##') ? [] : headings, wanted ?? 'GRCh38');
    const { chrom, start, ref, alt } = site;
    if (chrom === undefined || start === undefined || ref === undefined || alt === undefined) continue;
    const { header, sample } = parted(index + 1);
    const common = { ref: ref + 1, alt: alt + 1, separator, header, headings, sample };
    if (headings[7]?.toUpperCase() === 'INFO')
      return { ...VCF_LAYOUT, ...common, build: detectBuild(parseHeader(header, [])) };
    // CADD names its build in a remark, and AlphaMissense in a column.
    const named = splitCells(sample[0] ?? '', separator)[headings.indexOf('genome')];
    const build = site.build ?? buildNamedIn([...header.slice(0, -1), named].join('\n'));
    return { format: 'table', chrom: chrom + 1, start: start + 1, end: start + 1, ...common, build };
  }

  const firstRegion = lines.findIndex((line) => !isRemark(line) && /^\S+\s+\d+\s+\d+(\s|$)/.test(line));
  if (firstRegion < 0) throw new InputError('annotation:source.unknownLayout', { file: source.name, kind });
  const { header, sample } = parted(firstRegion);
  const separator = sample[0]!.includes('\t') ? '\t' : ' ';
  const headings = splitCells(header.at(-1) ?? '', separator);
  const build = buildNamedIn(header.join('\n'));
  return {
    format: 'bed',
    chrom: 1,
    start: 2,
    end: 3,
    ref: 0,
    alt: 0,
    separator,
    header,
    headings,
    sample,
    build,
  };
}

const VERSION_LINES = [
  /^##dbSNP_BUILD_ID=(\d+)/,
  /^##source=HGMD\w*?_(\d{4}\.\d)/,
  /^## ?CADD (GRCh\d+-v[\d.]+)/,
  /^##INFO=<ID=SpliceAI,.*SpliceAIv([\d.]+\d)/,
  /^##fileDate=(\S+)/,
];

/** The release that a file's header, or else its name, states. */
export function statedVersion(header: string[], fileName: string): string | undefined {
  for (const pattern of VERSION_LINES) {
    const version = header.map((line) => pattern.exec(line)?.[1]).find(Boolean);
    if (version) return version;
  }
  return /(?:[._-]v|dbNSFP|gnomad\.\w+\.r)(\d+(?:\.\d+)+[ac]?)/i.exec(fileName)?.[1];
}
