// Where the loss of one copy could not have been seen.
import { FEWEST_REFERENCES } from '../../../core/analysis/copy-number.js';
import type { CoverageRow } from '../../../core/analysis/coverage.js';
import { fromJson } from '../../platform/database/values.js';
import { activeJobOf } from '../../platform/jobs/views.js';
import type { Services } from '../../platform/services.js';
import { hasFailedCalling, isCallingDue } from '../../results/copy-number/rules.js';
import { coverageRows, isExamined } from '../../results/coverage/examined-genes.js';
import { someOf } from '../../results/genes/symbols.js';
import type { Measured, ReportFacts } from '../drafts/content.js';
import { answerTo, type Point } from '../drafts/point.js';
import { fittingStatuses, weighFindings } from '../drafts/weigh.js';
import { biomarkerPoints } from './biomarker-points.js';

/** `BRCA1 (2-3)` for those exons, or the place of a target that lies in no gene. */
function placesOf(rows: CoverageRow<'copies'>[]): string[] {
  const exonsByGene = new Map<string, Set<number>>();
  for (const { gene, exon, chrom, start, end } of rows) {
    const name = gene ?? `${chrom}:${start + 1}-${end}`;
    if (!exonsByGene.has(name)) exonsByGene.set(name, new Set());
    if (exon !== null) exonsByGene.get(name)!.add(exon);
  }
  return [...exonsByGene].map(([name, exons]) =>
    exons.size > 0 ? `${name} (${rangesOf([...exons])})` : name,
  );
}

/** `1-3, 7`. */
function rangesOf(numbers: number[]): string {
  const sorted = numbers.toSorted((a, b) => a - b);
  const firsts = sorted.filter((number) => !numbers.includes(number - 1));
  const lasts = sorted.filter((number) => !numbers.includes(number + 1));
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`)).join(', ');
}

async function targetPoints(services: Pick<Services, 'storage'>, measured: Measured): Promise<Point[]> {
  const unseen: CoverageRow<'copies'>[] = [];
  for await (const rows of coverageRows(services, measured, 'copies'))
    for (const row of rows)
      if (row.state !== 'assessed' && isExamined(measured.examined, row.gene)) unseen.push(row);
  return (['uneven', 'homologous'] as const).flatMap((state): Point[] => {
    const rows = unseen.filter((row) => row.state === state);
    if (rows.length === 0) return [];
    const params = { places: someOf(placesOf(rows)), targets: rows.length };
    const text = { key: `copy-number:point.${state}`, params } as const;
    return [
      {
        kind: 'copy_number',
        subject: state,
        level: 'limitation',
        text,
        unassessed: { key: 'copy-number:place.some', params },
      },
    ];
  });
}

export async function copyNumberPoints(
  services: Pick<Services, 'db' | 'storage'>,
  report: ReportFacts,
): Promise<Point[]> {
  const { measured, sample } = report;
  if (!measured?.run.copy_number || sample.is_control) return [];
  const { db } = services;
  const isDue =
    sample.status === 'open' &&
    !(await activeJobOf(services, sample.id)) &&
    (await isCallingDue(db, measured));
  const hasFailed = isDue && (await hasFailedCalling(db, sample));
  const { verdict, tumour } = fromJson(measured.run.copy_number);
  const due: Point = {
    kind: 'copy_number_due',
    level: hasFailed ? 'limitation' : 'contradiction',
    text: { key: `${tumour ? 'biomarkers' : 'copy-number'}:point.${hasFailed ? 'failed' : 'due'}` },
  };
  const whole: Point = {
    kind: 'copy_number',
    level: 'limitation',
    text: { key: `copy-number:point.${verdict}`, params: { fewest: FEWEST_REFERENCES } },
    unassessed: { key: 'copy-number:place.all' },
  };
  const unassessed = tumour
    ? biomarkerPoints(measured, verdict, tumour)
    : verdict === 'called'
      ? await targetPoints(services, measured)
      : [whole];
  // A positive result does not rest on what else is absent. It is printed all the same, with its answer if it has one.
  const isPositive = fittingStatuses(weighFindings(report)).join() === 'positive';
  const weighed = (point: Point): Point =>
    isPositive && !answerTo(point, report.notes.answers)
      ? { ...point, level: 'note', unassessed: undefined }
      : point;
  return [...(isDue ? [due] : []), ...unassessed.map(weighed)];
}
