// Where the loss of one copy could not have been seen.

/** `BRCA1 (2-3)` for those exons, or the place of a target that lies in no gene. */
function placesOf(rows: CoverageRow<'copy_number'>[]): string[] {
  const exonsByGene = new Map<string, Set<number>>();
  for (const { gene, exon, chrom, start, end } of rows) {
    const name = gene ?? `${chrom}:${start + 1}-${end}`;
    if (!exonsByGene.has(name)) exonsByGene.set(name, new Set());
    if (exon !== null) exonsByGene.get(name)!.add(exon);
  }
  return [...exonsByGene].map(([name, exons]) => (exons.size > 0 ? `${name} (${rangesOf([...exons])})` : name));
}

/** `1-3, 7`. */
function rangesOf(numbers: number[]): string {
  const sorted = numbers.toSorted((a, b) => a - b);
  const firsts = sorted.filter((number) => !numbers.includes(number - 1));
  const lasts = sorted.filter((number) => !numbers.includes(number + 1));
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`)).join(', ');
}

async function targetPoints(services: Pick<Services, 'storage'>, measured: Measured): Promise<Point[]> {
  const unseen: CoverageRow<'copy_number'>[] = [];
  for await (const rows of coverageRows(services, measured, 'copy_number'))
    for (const row of rows) if (row.state !== 'assessed' && isExamined(measured.examined, row.gene)) unseen.push(row);
  return (['uneven', 'homologous'] as const).flatMap((state): Point[] => {
    const rows = unseen.filter((row) => row.state === state);
    if (rows.length === 0) return [];
    const params = { places: someOf(placesOf(rows)), targets: rows.length };
    const text = { key: `copy-number:point.${state}`, params } as const;
    return [{ kind: 'copy_number', subject: state, level: 'limitation', text, unassessed: { key: 'copy-number:place.some', params } }];
  });
}

export async function copyNumberPoints(services: Pick<Services, 'db' | 'storage'>, { measured, sample }: ReportFacts): Promise<Point[]> {
  if (!measured?.run.copy_number || sample.is_control) return [];
  const { db } = services;
  const isDue = sample.status === 'open' && !(await activeJobOf(services, sample.id)) && (await isCallingDue(db, measured));
  const hasFailed = isDue && (await hasFailedCalling(db, sample));
  const due: Point = {
    kind: 'copy_number_due',
    level: hasFailed ? 'limitation' : 'contradiction',
    text: { key: hasFailed ? 'copy-number:point.failed' : 'copy-number:point.due' },
  };
  const { verdict, references } = fromJson(measured.run.copy_number);
  const whole: Point = {
    kind: 'copy_number',
    level: 'limitation',
    text: { key: `copy-number:point.${verdict}`, params: { references, fewest: FEWEST_REFERENCES } },
    unassessed: { key: 'copy-number:place.all' },
  };
  return [...(isDue ? [due] : []), ...(verdict === 'called' ? await targetPoints(services, measured) : [whole])];
}
