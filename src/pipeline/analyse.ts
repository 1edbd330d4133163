import type { Qc } from '../core/analysis/qc.js';
import type { ImportedScope } from '../core/findings/kind.js';
import type { BedRegion } from '../genomics/formats/bed.js';
import { openGenome, type Genome } from '../genomics/genome.js';
import { analyseReads } from './analyse-reads.js';
import { loadTargets } from './import/targets.js';
import { untargetedExons } from './import/untargeted.js';
import { importVcf } from './import/vcf.js';
import type { AnalysisJob, JobContext } from './job.js';
import { Lifting } from './lift/lifting.js';
import { withLiftedPanel } from './lift/panel.js';
import { recordProvenance } from './provenance.js';
import { measureQuality } from './qc/measure.js';

interface Analysed {
  qc: Qc;
  started?: string;
  imported?: ImportedScope;
  /** Of a VCF's panel. */
  targets?: BedRegion[];
}

type Analysis = (
  job: AnalysisJob,
  genome: Genome,
  context: JobContext,
  lifting?: Lifting,
) => Promise<Analysed>;

const analyseVcf: Analysis = async (job, genome, context, lifting) => {
  const fasta = job.reference.fasta.path;
  const targets = await loadTargets(job, genome, context);
  context.onStage('call');
  const imported = await importVcf(job, context, lifting);
  context.onStage('qc');
  return {
    imported: { ...imported, untargeted: await untargetedExons(job, targets, genome, context.home) },
    targets,
    qc: await measureQuality(job, context, { fasta, inputReads: null, duplicatesMarked: false }),
  };
};

/** One analysis, up to annotation. Its provenance is written last, so a folder without that is unfinished. */
export async function analyse(job: AnalysisJob, outer: JobContext): Promise<{ qc: Qc }> {
  const { context, writeProvenance } = recordProvenance(job, outer);
  context.onStage('prepare');
  const genome = await openGenome(job.reference.fasta.path, context);
  try {
    const lifting = await Lifting.start(job, genome, context);
    const placed = withLiftedPanel(job, context.resultFolder);
    const analysis: Analysis = job.input.kind === 'vcf' ? analyseVcf : analyseReads;
    const { qc, started, imported, targets = [] } = await analysis(placed, genome, context, lifting);
    await writeProvenance({ started, imported, lift: await lifting?.finish(targets) });
    return { qc };
  } finally {
    genome.close();
  }
}
