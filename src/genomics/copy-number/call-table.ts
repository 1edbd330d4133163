// Copy number calls for a whole table of counts.
import type { CopyNumberVerdict } from '../../core/analysis/copy-number.js';
import type { CountTable } from '../formats/count-table.js';
import { isHomologousByName } from './bins.js';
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
  const filter = call.evidence >= evidenceNeeded(targets.length) ? 'PASS' : 'low_quality';
  return [
    inside[0]!.chrom,
    inside[0]!.start,
    inside.reduce((end, target) => Math.max(end, target.end), 0),
    call.copies,
    inside.every(isHomologousByName) ? 'homologous' : filter,
    [...new Set(inside.map(({ name }) => name))].join('&'),
    inside.length,
    Number(call.ratio.toFixed(2)),
    call.mosaicLevel && Number(call.mosaicLevel.toFixed(2)),
    Number(call.evidence.toFixed(1)),
  ];
}

/** What was not assessed must not look like no event, so each run of such targets gets a row. */
function notAssessedRows(targets: Target[], isUnseen: boolean[]): Cell[][] {
  const runs: { first: number; last: number }[] = [];
  targets.forEach(({ chrom }, at) => {
    if (!isUnseen[at]) return;
    const run = runs.at(-1);
    if (run?.last === at - 1 && targets[run.last]!.chrom === chrom) run.last = at;
    else runs.push({ first: at, last: at });
  });
  return runs.map(({ first, last }) => {
    const { chrom, start, name } = targets[first]!;
    const { end, name: lastName } = targets[last]!;
    const names = name === lastName ? name : `${name}..${lastName}`;
    return [chrom, start, end, null, 'not_assessed', names, last - first + 1, null, null, null];
  });
}

type Cell = string | number | null;

/** The rows begin with the headings. Starts are 0-based. */
export function callTable(table: CountTable): { rows: Cell[][]; samples: SampleSummary[] } {
  const { targets } = table;
  const rows: Cell[][] = [HEADINGS];
  const isHomologous = targets.map(isHomologousByName);
  const samples = fitCohort(table).map((fitted, at): SampleSummary => {
    const sample = table.samples[at]!.name;
    const verdict = verdictOf(fitted);
    const own = verdict === 'called' ? callSample(targets, fitted).map((call) => callRow(targets, call)) : [];
    const isUnseen = isHomologous.map(
      (isShared, target) =>
        fitted.ploidy[target]! > 0 && (verdict !== 'called' || isShared || !wouldShowLoss(fitted, target)),
    );
    for (const row of [...own, ...notAssessedRows(targets, isUnseen)]) rows.push([sample, ...row]);
    return {
      sample,
      verdict,
      references: fitted.references.length,
      passed: own.filter((row) => row[4] === 'PASS').length,
      not_assessed: isUnseen.filter(Boolean).length,
    };
  });
  return { rows, samples };
}
