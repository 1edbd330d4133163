// What MANE lacks and RefSeq has: the mitochondrion, and the chromosomes' copies of the genes whose MANE transcript
// fits only a patch or an alternate locus, such as SHANK3. Without them their variants would be intergenic.
import { appendFile, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { canonicalContig } from '../../../core/variants/variant.js';
import { readLines } from '../../../genomics/decoding/lines.js';
import { isChromosome } from '../../../genomics/false-copies.js';

const GENE_ID = /\bGeneID:(\d+)/;
const contigOf = (line: string) => line.slice(0, line.indexOf('\t'));
const linesOf = (path: string) => readLines({ path, name: basename(path) });

async function genesOffChromosomes(mane: string): Promise<Set<number>> {
  const on = new Set<number>();
  const off = new Set<number>();
  for await (const { lines } of linesOf(mane)) {
    for (const line of lines) {
      const id = GENE_ID.exec(line)?.[1];
      if (id) (isChromosome(contigOf(line)) ? on : off).add(Number(id));
    }
  }
  return new Set([...off].filter((id) => !on.has(id)));
}

export async function writeGenesBeyondMane(mane: string, refseq: string, path: string): Promise<void> {
  const wanted = await genesOffChromosomes(mane);
  const transcripts = new Set<string | undefined>();
  const isWanted = (line: string) => {
    if (!line.startsWith('NC_')) return false;
    if (canonicalContig(contigOf(line)) === 'MT') return true;
    // These transcripts often differ from the chromosome, which their alignments, listed after the genes, tell.
    if (line.includes('\tcDNA_match\t')) return transcripts.has(/\bTarget=(\S+)/.exec(line)?.[1] ?? '');
    if (!wanted.has(Number(GENE_ID.exec(line)?.[1]))) return false;
    transcripts.add(/\btranscript_id=([^;]+)/.exec(line)?.[1]);
    return true;
  };
  await writeFile(path, '##gff-version 3\n');
  for await (const { lines } of linesOf(refseq)) {
    const kept = lines.filter(isWanted);
    if (kept.length > 0) await appendFile(path, `${kept.join('\n')}\n`);
  }
}
