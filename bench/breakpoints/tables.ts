import { isSequenceAllele } from '../../src/core/findings/small-variant.js';
import { OTHER_KINDS, SIZED_KINDS, SIZES, type Planted } from './plant.js';
import type { Score } from './score.js';

export interface SampleOutcome {
  varya: Score;
  delly: Score;
  /** Small calls failed as a breakpoint's echo, and those of them that were planted. */
  echoes: number;
  trueEchoes: number;
  cpuSeconds: Record<'analysis' | 'breakpoints' | 'delly', number>;
}

const KIND_NAMES = { ALU: 'Alu', LINE1: 'L1', SVA: 'SVA', BND: 'translocations' };
const CALLERS = ['varya', 'delly'] as const;
type Caller = (typeof CALLERS)[number];

function printTable([header, ...rows]: (string | number)[][]): void {
  for (const cells of [header!, header!.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log();
}

export function printTables(outcomes: SampleOutcome[]): void {
  const eventsOf = (caller: Caller) => outcomes.flatMap((outcome) => [...outcome[caller].found]);
  const mean = (value: (outcome: SampleOutcome) => number) =>
    outcomes.reduce((sum, outcome) => sum + value(outcome), 0) / outcomes.length;
  function recall(caller: Caller, isCounted: (event: Planted) => boolean): string {
    const events = eventsOf(caller).filter(([event]) => isCounted(event));
    return (events.filter(([, calls]) => calls.length > 0).length / events.length).toFixed(2);
  }
  const both = (isCounted: (event: Planted) => boolean) =>
    `${recall('varya', isCounted)} (${recall('delly', isCounted)})`;
  printTable([
    ['Bases', ...SIZED_KINDS],
    ...SIZES.map((size) => [
      size,
      ...SIZED_KINDS.map((kind) => both((event) => event.kind === kind && event.size === size)),
    ]),
  ]);

  const named = eventsOf('varya').flatMap(([event, [call]]) => (call ? [{ event, call }] : []));
  const sure = named.filter(({ call }) => !call.flags?.includes('uncertain_zygosity'));
  const rightZygosity = sure.filter(({ event, call }) => call.hz === (event.isHomozygous ? 'hom' : 'het'));
  const elements = named.filter(
    ({ event, call }) => /ALU|LINE1|SVA/.test(event.kind) && !isSequenceAllele(call),
  );
  const rightFamily = elements.filter(({ event, call }) => call.alt === `<INS:ME:${event.kind}>`);
  const row = (name: string, cell: (caller: Caller) => string | number) => [name, ...CALLERS.map(cell)];
  const seconds = (work: keyof SampleOutcome['cpuSeconds']) => mean(({ cpuSeconds }) => cpuSeconds[work]);
  const cost = (work: 'breakpoints' | 'delly') =>
    `${seconds(work).toFixed(2)} s, ${((100 * seconds(work)) / seconds('analysis')).toFixed(1)}%`;
  printTable([
    ['', 'Varya', 'Delly'],
    ...OTHER_KINDS.map((kind) =>
      row(`Recall, ${KIND_NAMES[kind]}`, (caller) => recall(caller, (event) => event.kind === kind)),
    ),
    row(
      `Found, of all ${eventsOf('varya').length}`,
      (caller) => eventsOf(caller).filter(([, calls]) => calls.length > 0).length,
    ),
    row(
      'Events with several passing records',
      (caller) => eventsOf(caller).filter(([, calls]) => calls.length > 1).length,
    ),
    row('False large calls a sample', (caller) =>
      mean((outcome) => outcome[caller].falseLarge.length).toFixed(2),
    ),
    ['False small calls a sample', mean(({ varya }) => varya.falseSmall.length).toFixed(2), ''],
    [
      'Small calls failed as echoes a sample; true ones',
      `${mean(({ echoes }) => echoes)}; ${mean(({ trueEchoes }) => trueEchoes)}`,
      '',
    ],
    ['Right zygosity, where it is not flagged', `${rightZygosity.length} of ${sure.length}`, ''],
    ['Right family, of symbolic mobile elements', `${rightFamily.length} of ${elements.length}`, ''],
    [`CPU, of an analysis's ${seconds('analysis').toFixed(1)} s`, cost('breakpoints'), cost('delly')],
  ]);
}
