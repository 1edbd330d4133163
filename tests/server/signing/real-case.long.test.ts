import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { addReference } from '../../../src/pipeline/references/add.js';
import { varya } from '../../support/cli.js';
import { hasSharedData, scratchFile, sharedData } from '../../support/files.js';
import { bytesOf, pdfPages } from '../../support/reports.js';
import { analyse, attach, link, testServer } from '../../support/server.js';
import { expectRefused, openPoints } from '../../support/signing.js';

const EXON = 16;

describe.runIf(hasSharedData)("NA12878's BRCA1, from FASTQ to a report with two signatures", () => {
  const file = (name) => join(sharedData('reads', 'na12878_brca1_grch38'), name);
  const fastqs = () => ['R1', 'R2'].map((track) => file(`NA12878_${track}.fastq.gz`));
  let server, first, second, project, whole;

  async function sampleOf(name, paths) {
    const file_ids = await Promise.all(paths.map((path) => link(server, path)));
    const fields = { project_id: project.id, name, file_ids, gender: 'female', patient_id: 'NA12878' };
    return analyse(server.owner, await server.owner.api.samples.create(fields));
  }

  async function signTwice(id) {
    expect(await first.api.reports.close({ id, status: 'negative' })).toMatchObject({
      status: 'open',
      report: null,
    });
    await second.api.reports.check({ id });
    const { report } = await second.api.reports.close({ id, status: 'negative' });
    expect(report.signatures.map(({ user_id }) => user_id)).toEqual([first.id, second.id]);
    return (await pdfPages(await bytesOf(first.api.reports.download({ id })))).join(' ');
  }

  beforeAll(async () => {
    server = await testServer();
    first = await server.user('user', { first_name: 'First', last_name: 'Signer' });
    second = await server.user('user', { first_name: 'Second', last_name: 'Signer' });
    const sources = [
      { kind: 'genes', path: file('genes.gff3') },
      { kind: 'clinvar', path: file('clinvar.vcf.gz') },
    ];
    await addReference(server.home, 'brca1', { fasta: file('ref.fa'), sources });
    const BEDFile = await attach(server.owner, file('targets.bed'));
    const panel = await server.owner.api.panels.create({
      name: 'BRCA1',
      slug: 'brca1',
      BEDFile,
      gene_list: ['BRCA1'],
      second_reviewer: true,
    });
    project = await first.api.projects.create({ name: 'Hereditary cancer', panel: panel.id });
    await first.api.projects.share({ id: project.id, emails: [second.email] });
    whole = await sampleOf('whole', fastqs());
  });

  it("does not take a list's genes that were never sequenced for tested", async () => {
    const { id } = whole;
    const genes = ['BRCA2', 'PALB2'];
    const list = await first.api.geneLists.create({
      name: 'Others',
      genes,
      project_id: project.id,
      public: true,
    });
    await first.api.reports.edit({ id, gene_lists: [{ id: list.id }] });
    await expectRefused(first, id, 'negative', ['genes', 'copy_number']);
    const text = (await pdfPages(await bytesOf(first.api.reports.download({ id })))).join(' ');
    expect(text).toContain('Genes not assessed: BRCA2, PALB2.');
    expect(text).not.toMatch(/Genes tested|Every required base|chr17:\d+-\d+/);
    const { stderr } = await varya(['variants', 'list', 'whole', '--gene-list', 'Others'], {
      home: server.home,
      env: server.env,
    });
    expect(stderr).toMatch(/Not assessed in this sample.*BRCA2, PALB2/);
    await first.api.reports.edit({ id, gene_lists: [] });
  });

  it('is signed as negative once MLPA stands for its copy number, and names its thin bases', async () => {
    expect(await openPoints(first, whole.id, 'negative')).toEqual(['copy_number']);
    await first.api.reports.settle({ id: whole.id, points: ['copy_number'], filled_by: 'MLPA', reason: '' });
    const text = await signTwice(whole.id);
    expect(text).toMatch(/Negative result: no variant.* Bases read more thinly than 20×/);
    expect(text).toMatch(/Genes tested: BRCA1\..*Signed by: First Signer.*Second reviewer: Second Signer/);
  });

  it("says in its conclusion that an exon was not assessed, once that exon's reads are removed", async () => {
    const { api } = server.owner;
    const exon = (await api.coverage.exons({ id: whole.id, region: 'CDS' })).results.find(
      (row) => row.exon === EXON,
    );
    const bam = await buffer((await api.analyses.file({ id: whole.id, name: 'reads.bam' })).body);
    const bed = scratchFile('exon.bed', `${exon.chrom}\t${exon.start - 5}\t${exon.end + 5}\n`);
    const { stdout } = await execa('samtools', ['view', '-L', bed, scratchFile('reads.bam', bam)]);
    const removed = new Set(stdout.split('\n').map((line) => line.split('\t')[0]));
    const without = (path, at) => {
      const reads = gunzipSync(readFileSync(path))
        .toString()
        .match(/(.*\n){4}/g);
      return scratchFile(
        `holed_R${at + 1}.fastq`,
        reads.filter((read) => !removed.has(/^@([^\s/]+)/.exec(read)[1])).join(''),
      );
    };
    const { id, qc } = await sampleOf('holed', fastqs().map(without));
    expect(qc.verdict).toBe('pass');

    const point = `gap:BRCA1:${EXON}`;
    const open = await openPoints(first, id, 'negative');
    expect(open[0]).toBe(point);
    await expectRefused(first, id, 'negative', open);
    expect(
      await varya(['samples', 'close', 'holed', 'negative', '--yes'], { home: server.home, env: server.env }),
    ).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(
        /BRCA1 exon 16 .* least depth 0×\. Known pathogenic variants there: \d\d+/,
      ),
    });
    await first.api.reports.settle({ id, points: open, reason: 'No DNA is left' });
    expect(await signTwice(id)).toMatch(
      /Negative result, with the limitations below.* Not assessed: BRCA1 exon 16 \(NM_007294\.4\).*Reason: No DNA is left\./,
    );

    await first.api.reports.reopen({ id, reason: 'The exon is filled' });
    await first.api.reports.settle({ id, points: open, filled_by: 'Sanger', reason: '' });
    const filled = await signTwice(id);
    expect(filled).toMatch(/Negative result: no variant.*exon 16.*Read instead by: Sanger\./);
    expect(filled).not.toContain('Not assessed');
  });
});
