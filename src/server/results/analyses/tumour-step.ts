// The part of a tumour's annotation run that compares it with the laboratory's other samples.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reference } from '../../../core/analysis/reference.js';
import { assessTumour, type TumourAssessment, type TumourBasis } from '../../../pipeline/tumour/assess.js';
import type { FindFile } from '../../../pipeline/tumour/references.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import type { StoredCopyNumber } from '../published/tables.js';
import type { ReferenceCounts } from './depth-step.js';

export interface TumourSource {
  basis: TumourBasis;
  references: ReferenceCounts[];
}

export const filesInFolder =
  (folder: string): FindFile =>
  async (name) =>
    existsSync(join(folder, name)) ? join(folder, name) : undefined;

export const filesInStorage =
  ({ storage }: Workplace, prefix: string): FindFile =>
  async (name) =>
    (await storage.size(`${prefix}/${name}`)) === null ? undefined : storage.localPath(`${prefix}/${name}`);

/** Writes the run's files into `folder`, and gives the path of the calls with those of whole genes among them. */
export async function addTumourFindings(
  workplace: Workplace,
  { basis, references, find }: TumourSource & { find: FindFile },
  { folder, reference, transcripts }: { folder: string; reference: Reference; transcripts: string[] },
): Promise<Omit<TumourAssessment, 'summary'> & { calls: string; copyNumber: StoredCopyNumber }> {
  const calls = join(await workplace.folder('depth'), 'calls.vcf');
  const offered = references.map(({ prefix, sex, isTumour }) => ({
    find: filesInStorage(workplace, prefix),
    sex,
    isNormal: !isTumour,
  }));
  const { summary, ...found } = await assessTumour(
    { ...basis, find, offered, reference, transcripts, out: { folder, calls } },
    workplace.home,
  );
  workplace.log(
    `Background: ${summary.tumour?.background_normals} normals and ${summary.tumour?.background_tumours} tumours. ` +
      `Copies of genes: ${summary.verdict}, with ${summary.references} references.`,
  );
  return {
    ...found,
    calls,
    copyNumber: { ...summary, offered: references.map(({ sampleId }) => sampleId), basis },
  };
}
