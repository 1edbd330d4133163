// Files past each limit, given to the built program under a cap on its memory. The caps end a run; nothing is timed.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ROOT, scratch, scratchFile } from './support/files.js';
import { attach } from './support/server.js';
import { ServerProcess } from './support/server-process.js';
import { workbookOf, zip } from './support/text-files.js';

const MB = 1024 ** 2;
const HEAP_CAP = { NODE_OPTIONS: '--max-old-space-size=256' };
/** Buffers lie outside the heap. Linux can cap them too, and with them the processor time of a run that never ends. */
const PROCESS_CAP = process.platform === 'linux' ? ['prlimit', `--data=${768 * MB}`, '--cpu=30'] : [];

const filled = (text, megabytes) =>
  Buffer.alloc(Math.floor((megabytes * MB) / text.length) * text.length, text);
/** 2 GB of this text, as gzip members. */
const bomb = (text, start = '') =>
  Buffer.concat([gzipSync(start), ...Array(2048).fill(gzipSync(filled(text, 1)))]);
const VCF_HEADER = '#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n';

function inspect(name, content) {
  const [program, ...args] = [...PROCESS_CAP, process.execPath, join(ROOT, 'bin/varya.js')];
  const env = { ...HEAP_CAP, VARYA_LANG: 'en', VARYA_HOME: scratch() };
  return execa(program, [...args, 'inspect', scratchFile(name, content)], { env, reject: false });
}

describe('varya inspect', () => {
  it.each([
    ['a gzip bomb', 'a.bed.gz', () => bomb(`chr1\t1\t2\t${'x'.repeat(99)}\n`), '31 MB'],
    ['a line without an end', 'a.bed.gz', () => bomb('x'), '1 MB'],
    ['empty lines without an end', 'a.bed.gz', () => bomb('\n'), /2.?000.?000/],
    ['too many cells', 'a.bed', () => filled(`chr1\t1\t2${'\tx'.repeat(999)}\n`, 30), /8.?000.?000/],
    ['too many rows', 'a.ped', () => filled('F a 0 0 1 1\n', 9), /20.?000/],
    ['a VCF line without an end', 'a.vcf.gz', () => bomb('A', VCF_HEADER), '32 MB'],
    ['a VCF header without an end', 'a.vcf.gz', () => bomb(`##${'x'.repeat(999)}\n`), '64 MB'],
    ['a read without an end', 'a_R1.fq.gz', () => bomb('A', '@r\n'), 'a_R1.fq.gz'],
    ['an XLSX bomb', 'a.bed.xlsx', () => workbookOf(filled(`<a/>${' '.repeat(999)}`, 129)), '128 MB'],
    [
      'XML that nests without an end',
      'a.bed.xlsx',
      () => workbookOf(filled('<a>', 30)),
      'not a readable XLSX',
    ],
    [
      'one long string in every cell',
      'a.bed.xlsx',
      () =>
        workbookOf(filled('<row><c t="s"><v>0</v></c></row>', 1), {
          'sharedStrings.xml': `<sst><si><t>${'x'.repeat(500_000)}</t></si></sst>`,
        }),
      '64 MB',
    ],
    [
      'a ZIP of too many files',
      'a.bed.xlsx',
      () => Buffer.concat([zip({ a: '' }), filled('PK\x01\x02', 1)]),
      /10.?000/,
    ],
  ])('refuses %s', async (_, name, content, reason) => {
    const { exitCode, stderr } = await inspect(name, content());
    expect(stderr).toMatch(reason);
    expect(exitCode).toBe(2);
  });

  it("reads a workbook whose only row is Excel's last, and 500,000 regions", async () => {
    const cells = '<c t="str"><v>chr1</v></c><c><v>1</v></c><c><v>2</v></c><c r="XFD1048576"><v>0</v></c>';
    expect((await inspect('a.bed.xlsx', workbookOf(`<row r="1048576">${cells}</row>`))).stdout).toContain(
      'regions: 1;',
    );
    const regions = Array.from(
      { length: 500_000 },
      (_, at) => `chr1\t${at * 300}\t${at * 300 + 200}\tGENE${at}\n`,
    );
    expect((await inspect('a.bed', regions.join(''))).stdout).toMatch(/regions: 500.?000;/);
  });
});

describe('the server', () => {
  const server = new ServerProcess(scratch(), HEAP_CAP);
  beforeAll(() => server.start());
  afterAll(() => server.stop());

  it('refuses a bomb as a template, a table or a panel, and goes on', async () => {
    const owner = await server.owner();
    const { reportTemplates, sampleImport, panels, system } = owner.api;
    const attached = (name, bytes, kind) => attach(owner, scratchFile(name, bytes), kind);
    const docx = zip({ 'word/document.xml': '<a/>', 'word/media/a.png': filled('x', 300) });
    // The sizes that a ZIP file declares need not be true.
    docx.writeUInt32LE(1, docx.lastIndexOf('PK\x01\x02') + 24);
    const template = { name: 'T', type_vc: 'germ', file: await attached('a.docx', docx, 'template') };
    await expect(reportTemplates.create(template)).rejects.toThrow('40 MB');
    const rows = bomb(`${'x'.repeat(99)}\n`, 'sample\n');
    await expect(sampleImport.preview({ file: await attached('a.csv.gz', rows, 'table') })).rejects.toThrow(
      '64 MB',
    );
    const BEDFile = await attached('a.bed.gz', rows, 'bed');
    await expect(panels.create({ name: 'P', slug: 'p', BEDFile })).rejects.toThrow('31 MB');
    await system.health();
  });
});
