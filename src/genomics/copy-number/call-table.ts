// Copy number calls for a whole table of counts.
import type { CopyNumberVerdict } from '../../core/analysis/copy-number.js';
import type { CountTable } from '../formats/count-table.js';
import { groupByContig } from '../intervals.js';
import { callSample, evidenceNeeded, verdictOf, wouldShowLoss, type DepthCall } from './call.js';
import { fitCohort } from './model.js';

const HEADINGS = [
  'sample',
  'chrom',
  'start',
  'end',
  'copy_number',
  'filter',
  'name',
  'targets',
  'ratio',
  'mosaic_level',
  'evidence',
];

export interface SampleSummary {
  sample: string;
  verdict: CopyNumberVerdict;
  references: number;
  passed: number;
  /** Targets where one lost copy could not have been seen. All of them, for a sample that was not called. */
  not_assessed: number;
}

type Target = CountTable['targets'][number];

function callRow(targets: Target[], call: DepthCall): Cell[] {
  const inside = targets.slice(call.first, call.last + 1);
  return [
    inside[0]!.chrom,
    inside[0]!.start,
    inside.reduce((end, target) => Math.max(end, target.end), 0),
    call.copies,
    call.evidence >= evidenceNeeded(targets.length) ? 'PASS' : 'low_quality',
    [...new Set(inside.map(({ name }) => name))].join('&'),
    inside.length,
    Number(call.ratio.toFixed(2)),
    call.mosaicLevel && Number(call.mosaicLevel.toFixed(2)),
    Number(call.evidence.toFixed(1)),
  ];
}

/** A sample that was not called must not look like one with no event, so it gets a row for each contig. */
function notAssessedRows(targets: Target[]): Cell[][] {
  return [...groupByContig(targets)].map(([chrom, all]) => [
    chrom,
    all[0]!.start,
    all.at(-1)!.end,
    null,
    'not_assessed',
    null,
    all.length,
    null,
    null,
    null,
  ]);
}

type Cell = string | number | null;

/** The rows begin with the headings. Starts are 0-based. */
export function callTable(table: CountTable): { rows: Cell[][]; samples: SampleSummary[] } {
  const { targets } = table;
  const rows: Cell[][] = [HEADINGS];
  const samples = fitCohort(table).map((fitted, at): SampleSummary => {
    const sample = table.samples[at]!.name;
    const verdict = verdictOf(fitted);
    const own =
      verdict === 'called'
        ? callSample(targets, fitted).map((call) => callRow(targets, call))
        : notAssessedRows(targets);
    for (const row of own) rows.push([sample, ...row]);
    const isUnseen = (_: Target, target: number) =>
      fitted.ploidy[target]! > 0 && (verdict !== 'called' || !wouldShowLoss(fitted, target));
    return {
      sample,
      verdict,
      references: fitted.references.length,
      passed: own.filter((row) => row[4] === 'PASS').length,
      not_assessed: targets.filter(isUnseen).length,
    };
  });
  return { rows, samples };
}
