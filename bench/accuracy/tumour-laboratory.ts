// Analyses a made-up panel's samples, and annotates its tumours beside one another as the server does.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { biomarkerSettingsSchema, type TumourSummary } from '../../src/core/analysis/biomarkers.js';
import type { Burden } from '../../src/core/findings/burden.js';
import type { Instability } from '../../src/core/findings/instability.js';
import type { Call } from '../../src/core/variants/variant.js';
import { analyse } from '../../src/pipeline/analyse.js';
import { annotateCalls } from '../../src/pipeline/annotate.js';
import { RESULT_FILES } from '../../src/pipeline/job.js';
import { assembleReference } from '../../src/pipeline/references/registry.js';
import { assessTumour } from '../../src/pipeline/tumour/assess.js';
import { contextIn, inputFile, jobOf, type JobRecipe } from '../../tests/support/jobs.js';
import type { Specimen, TumourPanel } from '../../tests/support/tumour-panel.js';
import { callsIn, type Workspace } from './workspace.js';

export interface Analysed {
  folder: string;
  isNormal: boolean;
}

export interface Annotated {
  /** As `variants.vcf.gz` has them. */
  calls: Call[];
  burden: Burden;
  instability: Instability;
  summary: TumourSummary;
}

const filesOf =
  ({ folder }: Analysed) =>
  async (name: string) =>
    existsSync(join(folder, name)) ? join(folder, name) : undefined;

export class TumourLaboratory {
  private readonly home: string;
  private readonly reference;

  constructor(
    workspace: Workspace,
    readonly panel: TumourPanel,
  ) {
    const { fasta, genes, gnomad } = panel.files;
    this.home = workspace.folder('home');
    this.reference = assembleReference(this.home, 'synthetic', { fasta }, [
      { kind: 'genes', path: genes },
      { kind: 'gnomad_genomes', path: gnomad },
    ]);
  }

  private async run(recipe: Pick<JobRecipe, 'reads' | 'type' | 'normal'>): Promise<Analysed> {
    const job = await jobOf({ ...this.panel.files, threads: 2, ...recipe });
    const context = contextIn(this.home);
    await analyse({ ...job, reference: await this.reference }, context);
    rmSync(context.scratchFolder, { recursive: true });
    return { folder: context.resultFolder, isNormal: recipe.type === 'germ' };
  }

  analyse(specimen: Specimen): Promise<Analysed> {
    return this.run({
      reads: [this.panel.sequence('S', specimen)],
      type: specimen.purity ? 'somat' : 'germ',
    });
  }

  /** The same aligned reads, called again beside the normal. */
  async pair(tumour: Analysed, { folder }: Analysed): Promise<Analysed> {
    return this.run({
      reads: { kind: 'alignment', file: await inputFile(join(tumour.folder, RESULT_FILES.reads)) },
      type: 'somat',
      normal: {
        name: 'N',
        bam: join(folder, RESULT_FILES.reads),
        index: join(folder, RESULT_FILES.readsIndex),
      },
    });
  }

  /** With the default thresholds. */
  async annotate(tumour: Analysed, others: Analysed[], statedPurity: number | null): Promise<Annotated> {
    const context = contextIn(this.home);
    const reference = await this.reference;
    const out = { folder: context.resultFolder, calls: join(context.scratchFolder, 'calls.vcf') };
    const offered = others.map((other) => ({
      find: filesOf(other),
      sex: 'unknown' as const,
      isNormal: other.isNormal,
    }));
    const settings = biomarkerSettingsSchema.parse({});
    const { judge, measured, summary } = await assessTumour(
      {
        find: filesOf(tumour),
        sex: 'unknown',
        statedPurity,
        settings,
        offered,
        reference,
        transcripts: [],
        out,
      },
      this.home,
    );
    const outVcf = join(out.folder, 'variants.vcf.gz');
    const job = { calls: out.calls, reference, transcripts: [], outVcf, review: judge.apply.bind(judge) };
    for await (const _batch of annotateCalls(job, context));
    return {
      calls: await callsIn(outVcf),
      burden: measured.tmb![0]!,
      instability: measured.msi![0]!,
      summary: summary.tumour!,
    };
  }
}
