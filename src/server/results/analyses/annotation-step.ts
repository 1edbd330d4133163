import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { copyNumberSummarySchema } from '../../../core/analysis/copy-number.js';
import { extraColumns, sourceVersions, type Reference } from '../../../core/analysis/reference.js';
import { VERSION } from '../../../core/node/package.js';
import { withMeasuredFindings } from '../../../genomics/annotation/measured-findings.js';
import { annotateCalls } from '../../../pipeline/annotate.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import type { FindFile } from '../../../pipeline/tumour/references.js';
import { storeFolder } from '../../laboratory/files/stage.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import { PARQUET_FILE, SCHEMA_VERSION, writeParquet, type ParquetFacts } from '../parquet/parquet.js';
import type { StoredCopyNumber } from '../published/tables.js';
import { addDepthCalls, type DepthInput, type DepthSource } from './depth-step.js';
import { addTumourFindings, type TumourSource } from './tumour-step.js';

export const ANNOTATED_VCF = 'variants.vcf.gz';

export interface AnnotationOutput extends ParquetFacts {
  uuid: string;
  prefix: string;
  files: string[];
  schemaVersion: number;
  sources: Record<string, string>;
  copyNumber?: StoredCopyNumber;
}

interface AnnotationInput {
  pathOf: DepthInput['pathOf'];
  /** For an analysis that has counts of fragments. */
  depth?: DepthSource;
  /** In place of that, for a tumour. `find` is `pathOf` for a file that may be missing. */
  tumour?: TumourSource & { find: FindFile };
  reference: Reference;
  transcripts: string[];
}

/** One annotation run: the annotated VCF, the Parquet, and the analysis's provenance with this run added to it. */
export async function annotateToStorage(
  workplace: Workplace,
  input: AnnotationInput,
): Promise<AnnotationOutput> {
  const { pathOf, depth, tumour, reference, transcripts } = input;
  workplace.onStage('annotate');
  const resultFolder = await workplace.folder('annotation');
  const scratchFolder = await workplace.folder('annotation-work');
  const ofTumour =
    tumour && (await addTumourFindings(workplace, tumour, { folder: resultFolder, reference, transcripts }));
  const { calls, copyNumber } =
    ofTumour ??
    (depth
      ? await addDepthCalls(
          workplace,
          { source: depth, pathOf },
          { folder: resultFolder, fasta: reference.fasta.path },
        )
      : { calls: await pathOf(RESULT_FILES.calls), copyNumber: undefined });
  const batches = annotateCalls(
    {
      calls,
      reference,
      transcripts,
      outVcf: join(resultFolder, ANNOTATED_VCF),
      review: ofTumour && ((call) => ofTumour.judge.apply(call)),
    },
    workplace,
  );
  const facts = await writeParquet(withMeasuredFindings(batches, ofTumour?.measured), {
    path: join(resultFolder, PARQUET_FILE),
    scratchFolder,
    extra: extraColumns(reference),
  });

  const uuid = randomUUID();
  const sources = sourceVersions(reference);
  const provenance = {
    ...(JSON.parse(await readFile(await pathOf(RESULT_FILES.provenance), 'utf8')) as object),
    annotation: {
      uuid,
      varya: VERSION,
      sources,
      variants: facts.variantsCount,
      copy_number: copyNumber && copyNumberSummarySchema.parse(copyNumber),
    },
  };
  await writeFile(join(resultFolder, RESULT_FILES.provenance), `${JSON.stringify(provenance, null, 2)}\n`);
  return {
    ...facts,
    ...(await storeFolder(workplace, 'annotation', resultFolder)),
    uuid,
    sources,
    copyNumber,
    schemaVersion: SCHEMA_VERSION,
  };
}
