import { rm } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Reference } from '../core/analysis/reference.js';
import { translate } from '../core/i18n/translate.js';
import type { AnnotatedCall } from '../core/variants/variant.js';
import { annotateRecords, type AnnotatedRecord } from '../genomics/annotation/annotate-vcf.js';
import { Annotator } from '../genomics/annotation/annotator.js';
import { ReferenceCheck } from '../genomics/annotation/reference-check.js';
import { VcfOutput } from '../genomics/annotation/vcf-output.js';
import { TabixWriter, VCF_LAYOUT, type PlacedLine } from '../genomics/formats/tabix/tabix-writer.js';
import { callReader } from '../genomics/formats/vcf/calls.js';
import { openVcf, type Vcf } from '../genomics/formats/vcf/reader.js';
import { flagOppositeDeletions } from '../genomics/inheritance/opposite-deletion.js';
import type { JobContext } from './job.js';

export interface AnnotationJob {
  /** A sorted VCF of one sample's calls. */
  calls: string;
  reference: Reference;
  /** Transcripts to put first, in place of MANE Select. */
  transcripts: string[];
  /** Written bgzipped, with `ANN` for every transcript, and indexed. */
  outVcf: string;
  /** Is given each annotated call before it is written, and may fill its columns and change its filter. */
  review?(call: AnnotatedCall): void;
}

function placedLine(annotated: AnnotatedRecord, output: VcfOutput): PlacedLine {
  const { chrom, pos, ref } = annotated.record;
  const end = annotated.alleles.reduce(
    (most, each) => Math.max(most, each.annotated.allele.end ?? 0),
    pos - 1 + ref.length,
  );
  return { chrom, start: pos - 1, end, text: output.line(annotated) };
}

function carriedRows(records: AnnotatedRecord[], review: AnnotationJob['review']): AnnotatedCall[] {
  const rows: AnnotatedCall[] = [];
  for (const { record, alleles } of records)
    for (const { call, annotated } of alleles) {
      if (!call) continue;
      const row = Object.assign(annotated.row, call, annotated.allele);
      review?.(row);
      if (row.filter !== call.filter) record.filter = row.filter?.replaceAll('&', ';') ?? null;
      rows.push(row);
    }
  return rows;
}

/** Annotates an analysis's calls. The VCF and its index exist once the last batch has been taken, and not otherwise. */
export async function* annotateCalls(
  { calls, reference, transcripts, outVcf, review }: AnnotationJob,
  context: Pick<JobContext, 'home' | 'signal' | 'log'>,
): AsyncIterable<AnnotatedCall[]> {
  const name = basename(calls);
  const annotator = await Annotator.open(reference, { home: context.home, transcripts });
  let vcf: Vcf | undefined;
  let writer: TabixWriter | undefined;
  let isDone = false;
  try {
    for (const id of transcripts.filter((each) => annotator.genes.transcriptsNamed(each).length === 0))
      context.log(translate('en', { key: 'annotation:check.unknownTranscript', params: { id } }));
    vcf = await openVcf({ path: calls, name });
    const output = new VcfOutput(reference, 'all');
    const check = new ReferenceCheck(annotator.genome, name, vcf.header);
    writer = await TabixWriter.create(outVcf, VCF_LAYOUT, output.header(vcf.header, annotator.genome));
    const flagOpposite = flagOppositeDeletions();
    for await (const records of annotateRecords(
      vcf.records,
      { callsOf: callReader(vcf.header, name) },
      annotator,
      check,
    )) {
      context.signal.throwIfAborted();
      const rows = carriedRows(records, review);
      await writer.write(records.map((record) => placedLine(record, output)));
      rows.forEach(flagOpposite);
      if (rows.length > 0) yield rows;
    }
    for (const message of [...annotator.warnings, ...check.finish()]) context.log(translate('en', message));
    await writer.finish();
    isDone = true;
  } finally {
    await Promise.all([vcf?.close(), writer?.close(), annotator.close()]);
    if (!isDone) await Promise.all([outVcf, `${outVcf}.tbi`].map((path) => rm(path, { force: true })));
  }
}
