// An exome's VCF from the request to a result that can be filtered, beside a program that only names consequences.
import { randomUUID } from 'node:crypto';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { importedSample, openLaboratory, projectNamed } from './laboratory.js';
import {
  cpuMsSoFar,
  duration,
  inTurn,
  median,
  millisecondsOf,
  spread,
  usageOf,
  type Row,
} from './measure.js';
import { inFolder } from './population.js';

const RUNS = 3;
const TARGET = { times: 1.5, wallMs: 8000 };

export async function importing(): Promise<Row[]> {
  const laboratory = await openLaboratory('import');
  const { api } = laboratory.client;
  try {
    const project = await projectNamed(laboratory, 'Import');
    // The first also parses the gene model, which is kept for the reference.
    await importedSample(laboratory, project, 'exome');
    async function ours() {
      const cpuBeforeMs = cpuMsSoFar(laboratory.pid);
      let id = 0;
      const wallMs = await millisecondsOf(
        async () => (id = await importedSample(laboratory, project, 'exome', randomUUID())),
      );
      const cpuMs = cpuMsSoFar(laboratory.pid) - cpuBeforeMs;
      await api.trash.deleteSample({ id });
      await api.trash.purge({ kind: 'samples', ids: [id] });
      return { wallMs, cpuMs };
    }
    const csq = () =>
      usageOf([
        findProgram('bcftools') ?? 'bcftools',
        ...['csq', '-p', 'a', '-f', inFolder('genome.fa'), '-g', inFolder('genes.gff3')],
        ...['-Oz', inFolder('exome.vcf.gz')],
      ]);
    const runs = await inTurn({ ours, csq }, RUNS);
    const wallsOf = (name: keyof typeof runs) => runs[name].map(({ wallMs }) => wallMs);
    const cost = (name: keyof typeof runs) =>
      `${spread(wallsOf(name))}, ${duration(median(runs[name].map(({ cpuMs }) => cpuMs)))} of CPU`;
    const times = median(wallsOf('ours')) / median(wallsOf('csq'));
    return [
      {
        work: "Importing an exome's VCF, with ClinVar and both gnomADs",
        ours: `${cost('ours')}: ${times.toFixed(2)}×`,
        peer: `\`bcftools csq\`: ${cost('csq')}`,
        target: `≤ ${TARGET.times}×, or ${TARGET.wallMs / 1000} s`,
        holds: times <= TARGET.times || median(wallsOf('ours')) <= TARGET.wallMs,
      },
    ];
  } finally {
    await laboratory.close();
  }
}
