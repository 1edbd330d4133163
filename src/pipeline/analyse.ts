import type { Qc } from '../core/analysis/qc.js';
import type { ImportedScope } from '../core/findings/kind.js';
import { openGenome } from '../genomics/genome.js';
import { analyseReads } from './analyse-reads.js';
import { loadTargets } from './import/targets.js';
import { importVcf } from './import/vcf.js';
import type { AnalysisJob, JobContext } from './job.js';
import { recordProvenance } from './provenance.js';
import { measureQuality } from './qc/measure.js';

interface Analysed {
  qc: Qc;
  imported?: ImportedScope;
}

async function analyseVcf(job: AnalysisJob, context: JobContext): Promise<Analysed> {
  const fasta = job.reference.fasta.path;
  const genome = await openGenome(fasta, context);
  await loadTargets(job, genome, context).finally(() => genome.close());
  context.onStage('call');
  const imported = await importVcf(job, context);
  context.onStage('qc');
  return {
    imported,
    qc: await measureQuality(job, context, { fasta, inputReads: null, duplicatesMarked: false }),
  };
}

async function analyseWithReads(job: AnalysisJob, context: JobContext): Promise<Analysed> {
  const genome = await openGenome(job.reference.fasta.path, context);
  const facts = await analyseReads(job, genome, context).finally(() => genome.close());
  context.onStage('qc');
  return { qc: await measureQuality(job, context, facts) };
}

/** One analysis, up to annotation. Its provenance is written last, so a folder without that is unfinished. */
export async function analyse(job: AnalysisJob, outer: JobContext): Promise<{ qc: Qc }> {
  const { context, writeProvenance } = recordProvenance(job, outer);
  context.onStage('prepare');
  const { qc, imported } = await (job.input.kind === 'vcf' ? analyseVcf : analyseWithReads)(job, context);
  await writeProvenance(imported);
  return { qc };
}
