import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { addReference } from '../../src/pipeline/references/add.js';
import { tabbed } from '../support/annotation.js';
import { scratchFile } from '../support/files.js';
import { bytesOf, pdfPages } from '../support/reports.js';
import { analyse, attach, demo, demoSample, registerDemo, testServer } from '../support/server.js';

const CIVIC = tabbed(
  'gene variant disease drugs evidence_type evidence_direction evidence_level clinical_significance',
  ...[
    'SYNTH1 EXON~2~MUTATION',
    'SYNTH1 EXON~3~DELETION',
    'SYNTH3 EXON~4~INSERTION',
    'SYNTH5 EXON~2~DELETION',
    'SYNTH5 MUTATION',
    'SYNTH5 EXON~4~DELETION',
  ].map((variant) => `${variant} Sarcoma Onib Predictive Supports A Resistance`),
);

it(
  'calls an actionable place wild type only where all of it was read and nothing lies in it',
  { timeout: 120_000 },
  async () => {
    const server = await testServer();
    const { api } = server.owner;
    // The panel lacks SYNTH5's last exon, and has only the first bases of its second.
    const targets = readFileSync((await demo()).bed, 'utf8')
      .trim()
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split('\t'));
    targets.at(-2)[2] = String(Number(targets.at(-2)[1]) + 10);
    const bed = scratchFile('panel.bed', targets.map((cells) => cells.join('\t')).join('\n'));
    const panel = await registerDemo(server, {
      mutation_types: ['somat'],
      BEDFile: await attach(server.owner, bed),
    });
    await addReference(server.home, 'synthetic', {
      sources: [{ kind: 'civic', path: scratchFile('civic.tsv', CIVIC) }],
    });
    const project = await api.projects.create({ name: 'Tumours', panel: panel.id });
    // The sample has a stop in SYNTH1's exon 2, and a silent change in its exon 3.
    const { id } = await analyse(
      server.owner,
      await demoSample(server, project, 0, { type_vc: 'somat', tumour_type: 'sarcoma', tumour_purity: 60 }),
    );

    const textIn = async (language) =>
      (await pdfPages(await bytesOf(api.reports.download({ id, format: 'pdf', language }))))
        .join(' ')
        .replace(/\s+/g, ' ');
    const text = await textIn('en');
    expect([...text.matchAll(/(SYNTH\d exon \d) \d+ [\d.]+%/g)].map(([, place]) => place)).toEqual([
      'SYNTH1 exon 3',
      'SYNTH3 exon 4',
    ]);
    expect(text).toContain(
      'not shown to be wild type: SYNTH1 (exon 2); SYNTH5 (whole coding sequence, exon 2, exon 4).',
    );

    await api.samples.update({ id, tumour_purity: 5 });
    expect(await textIn('en')).toMatch(
      /At 5% tumour content[^]*not shown to be wild type: SYNTH1 \(exon 2, exon 3\)/,
    );
    await api.samples.update({ id, tumour_purity: 60 });

    const { results } = await api.variants.list({ sample_id: id, filter: 'gene = SYNTH1 and impact = HIGH' });
    await api.variants.decide({ id, variant_id: results[0].id, in_report: true });
    const russian = await textIn('ru');
    expect(russian).toMatch(/происхождение Уровень SYNTH1/);
    expect(russian).toContain('не подтверждён: SYNTH5 (');
  },
);
