import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { inspectFile } from '../../../src/genomics/formats/inspect.js';
import { readSampleSheet } from '../../../src/genomics/formats/sample-sheet.js';
import { hasSharedData, sharedData } from '../../support/files.js';
import { source, windows1251, workbook } from '../../support/text-files.js';

const read = (content) => readSampleSheet(source(content, 'sheet.csv'));

describe('readSampleSheet', () => {
  it("reads an Illumina sheet's samples once, whatever other sections list", async () => {
    const sheet = await read(
      '[Header];;\r\nRunName;0042;\r\n[Cloud_Data]\r\nSample_ID;x\r\nZ;1\r\n[BCLConvert_Data];;\r\nLane;Sample_ID;Index\r\n1+2;007;ACGT\r\n;;\r\n',
    );
    expect(sheet).toEqual({
      format: 'illumina',
      run: '0042',
      rows: [{ line: 8, id: '007', name: null, lanes: [1, 2] }],
    });
  });

  it("reads sarek's patients, sexes and tumours", async () => {
    const { rows } = await read(
      'patient,sex,status,sample,lane,fastq_1,fastq_2\nP,XY,1,T,lane_2,a.fq.gz,b.fq.gz\nP,NA,0,N,FC1,c.fq.gz,\n',
    );
    expect(rows).toMatchObject([
      { sample: 'T', patient: 'P', gender: 'male', isTumour: true, lane: 2, R1: 'a.fq.gz', R2: 'b.fq.gz' },
      { sample: 'N', gender: 'unknown', isTumour: false, lane: null, R2: null },
    ]);
  });

  it('reads a table of barcodes as a spreadsheet saves it', async () => {
    const expected = { format: 'mgi', rows: [{ sample: 'Иванов', barcodes: ['1-4', '17'], lanes: [2] }] };
    expect(await read(windows1251('Образец;Баркод;Дорожка\nИванов;1 - 4, 17;L02\n'))).toMatchObject(expected);
    expect(
      await read(
        workbook([
          ['Lane', 'Barcode', 'Sample'],
          [2, '1-4 17', 'Иванов'],
        ]),
      ),
    ).toMatchObject(expected);
  });

  it.each([
    ['[Header]\nRunName,x\n', 'has no [Data] or [BCLConvert_Data] section'],
    ['[Data]\nSample_ID\nA\n[Data]\nSample_ID\nB\n', 'line 4: the section [Data] is there twice'],
    ['[Data]\nLane,Sample_ID,index\n1,,ACGT\n', 'line 3: Sample_ID is empty'],
    ['[Data]\nLane,Sample_ID\none,A\n', 'line 3: "one" is not a lane'],
    ['sample,fastq_1,sex\nA,a.fq.gz,F\n', 'line 2: "F" is not a sex'],
    ['sample,fastq_1,status\nA,a.fq.gz,2\n', 'line 2: "2" is not a status'],
    ['sample,barcode\n', 'lists no samples'],
    ['name,age\nA,3\n', 'is not a sample sheet'],
  ])('names the fault of %j', (content, message) => expect(read(content)).rejects.toThrow(message));

  it('gives back any ids, under any separator and padding', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.stringMatching(/^[A-Z0-9][\w-]{0,8}$/), { minLength: 1, maxLength: 6 }),
        fc.constantFrom(',', ';', '\t'),
        fc.nat(3),
        async (ids, separator, padding) => {
          const rows = [
            ['[Header]'],
            ['Date', '1'],
            [''],
            ['[Data]'],
            ['index', 'Sample_ID'],
            ...ids.map((id) => ['ACGT', id]),
          ];
          const sheet = await read(
            rows.map((cells) => cells.join(separator) + separator.repeat(padding)).join('\n'),
          );
          expect(sheet.rows.map(({ id }) => id)).toEqual(ids);
        },
      ),
      { numRuns: 40 },
    ));

  it('answers any text with a sheet or an error of input', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(
          fc.constantFrom(
            '[Data]',
            '[Header]',
            'Sample_ID',
            'sample',
            'barcode',
            'fastq_1',
            'lane',
            '1',
            '"',
            ',',
            ',',
            '\n',
            '\n',
          ),
        ),
        (pieces) =>
          read(pieces.join('')).then(
            ({ rows }) => rows.length > 0,
            (error) => error instanceof InputError,
          ),
      ),
      { numRuns: 100 },
    ));
});

describe('inspectFile', () => {
  it.each([
    ['genes', 3, 'BRCA1\nC12orf65\nTTN\n'],
    ['genes', 2, 'Gene Symbol,Comment\nBRCA1,x\nMT-ND1,y\n'],
    ['ped', 3, 'F kid dad mum 1 2\nF dad 0 0 1 1\nF mum 0 0 2 1\n'],
    ['samplesheet', 1, 'sample,barcode\nA,1\n'],
    ['samples', 1, 'sample,diagnosis\nA,none\n'],
  ])('tells %s by its content', async (kind, rows, content) => {
    expect(await inspectFile(source(content))).toMatchObject({ kind, rows });
  });

  it.runIf(hasSharedData)('counts the rows of real sheets and pedigrees', async () => {
    const [, ...lines] = readFileSync(sharedData('samplesheets/expected.tsv'), 'utf8').trim().split('\n');
    expect(lines.length).toBeGreaterThan(0);
    for (const [name, rows, samples] of lines.map((line) => line.split('\t'))) {
      const facts = name.endsWith('.ped')
        ? { kind: 'ped' }
        : { kind: 'samplesheet', samples: Number(samples) };
      expect(await inspectFile({ name, path: sharedData('samplesheets', name) })).toMatchObject({
        ...facts,
        rows: Number(rows),
      });
    }
  });
});
