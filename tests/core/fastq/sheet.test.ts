import { describe, expect, it } from 'vitest';
import { filesOfReadSets } from '../../../src/core/fastq/group.js';
import { groupBySheet, normalsBySheet } from '../../../src/core/fastq/sheet.js';
import { readSampleSheet } from '../../../src/genomics/formats/sample-sheet.js';
import { scratchFile } from '../../support/files.js';

function outline(format, rows, ...paths) {
  const files = paths.map((path) => ({
    name: path.split('/').at(-1),
    folder: path.split('/').slice(0, -1).join('/'),
  }));
  const full = rows.map((row) => ({ lanes: [], name: null, flowCell: null, ...row }));
  const { samples, refused, unplaced, undetermined } = groupBySheet({ format, run: null, rows: full }, files);
  const placesOf = (found) => found.map((file) => files.indexOf(file));
  return {
    ...Object.fromEntries(samples.map(({ name, readSets }) => [name, placesOf(filesOfReadSets(readSets))])),
    ...Object.fromEntries(refused.map(({ name, reason }) => [name, reason.key.split(/[:.]/).at(-1)])),
    ...(unplaced.length > 0 && { unplaced: placesOf(unplaced) }),
    ...(undetermined.length > 0 && { undetermined: placesOf(undetermined) }),
  };
}

const illumina = (name, lane = 1) => `${name}_L00${lane}_R1_001.fastq.gz`;
const mgi = (barcode, lane = 1, cell = 'V300012345') => `L0${lane}/${cell}_L0${lane}_${barcode}_1.fq.gz`;

describe('grouping by an Illumina sheet', () => {
  it("tells two samples of one Sample_Name apart by the sheet's order, and guesses no further", () => {
    const rows = [
      { id: 'A', name: 'tumor' },
      { id: 'B', name: 'tumor' },
    ];
    expect(outline('illumina', rows, illumina('tumor_S2'), illumina('tumor_S1'))).toEqual({ A: [1], B: [0] });
    expect(outline('illumina', rows, illumina('tumor_S7'))).toEqual({ A: 'sharedFile', B: 'sharedFile' });
  });

  it('names what is missing, unlisted and undetermined', () => {
    const rows = [{ id: 'A_1' }, { id: 'B', lanes: [1] }, { id: 'B', lanes: [2] }, { id: 'C' }];
    const files = ['A-1_S1', 'B_S2', 'D_S4', 'Undetermined_S0'].map((name) => illumina(name));
    expect(outline('illumina', rows, ...files)).toEqual({
      A_1: [0],
      B: 'noLane',
      C: 'noFiles',
      unplaced: [2],
      undetermined: [3],
    });
  });

  it('takes the names where the ids only count the rows', () => {
    expect(outline('illumina', [{ id: '1', name: 'Anna' }], illumina('Anna_S1'))).toEqual({ Anna: [0] });
  });

  it('refuses a run that was demultiplexed twice', () => {
    expect(outline('illumina', [{ id: 'A' }], `1/${illumina('A_S1')}`, `2/${illumina('A_S1')}`)).toEqual({
      A: 'twoSamples',
    });
  });
});

describe('grouping by MGI barcodes', () => {
  it("joins a sample's barcodes and lanes, and keeps one barcode on two lanes apart", () => {
    const rows = [
      { sample: 'A', barcodes: ['1-2'] },
      { sample: 'B', barcodes: ['12'], lanes: [1] },
      { sample: 'C', barcodes: ['12'], lanes: [2] },
    ];
    const files = [mgi(1), mgi(2, 2), mgi(12), mgi(12, 2), mgi(3), mgi('undecoded')];
    expect(outline('mgi', rows, ...files)).toEqual({
      A: [0, 1],
      B: [2],
      C: [3],
      unplaced: [4],
      undetermined: [5],
    });
  });

  it('does not take a dual barcode for a range', () => {
    expect(outline('mgi', [{ sample: 'A', barcodes: ['1-3'] }], mgi('1-3'), mgi(2))).toEqual({
      A: [0],
      unplaced: [1],
    });
  });

  it('refuses a barcode that two samples have, or that two flow cells have', () => {
    const [A, B] = ['A', 'B'].map((sample) => ({ sample, barcodes: ['5'] }));
    expect(outline('mgi', [A, B], mgi(5))).toEqual({ A: 'sharedFile', B: 'sharedFile' });
    const files = [mgi(5), mgi(5, 1, 'V300099999')];
    expect(outline('mgi', [A], ...files)).toEqual({ A: 'twoFlowCells' });
    expect(outline('mgi', [{ ...A, flowCell: 'V300099999' }], ...files)).toEqual({ A: [1], unplaced: [0] });
  });
});

it.each([
  ["sarek's patient and status", 'patient,sample,status,fastq_1\nP,T,1,a\nP,N,0,b\nQ,U,1,c\n', { T: ['N'] }],
  [
    'two normals of a patient',
    'patient,sample,status,fastq_1\nP,T,1,a\nP,N,0,b\nP,M,0,c\n',
    { T: ['N', 'M'] },
  ],
  [
    'a column, which settles that',
    'patient,sample,status,fastq_1,Normal\nP,T,1,a,M\nP,N,0,b,NA\nP,M,0,c,\n',
    { T: ['M'] },
  ],
  [
    "Illumina's numbered rows",
    '[Data]\nSample_ID,Sample_Name,index,Matched_Normal\n1,T,AC,2\n2,N,GT,-\n',
    { T: ['N'] },
  ],
  ['a Russian table of barcodes', 'Образец;Баркод;Норма\nT;1;кровь\nкровь;2;нет\n', { T: ['кровь'] }],
])("finds a tumour's normal by %s", async (_, text, expected) => {
  const sheet = await readSampleSheet({ path: scratchFile('sheet.csv', text), name: 'sheet.csv' });
  const paired = normalsBySheet(sheet).filter(({ normals }) => normals.length > 0);
  expect(Object.fromEntries(paired.map(({ sample, normals }) => [sample, normals]))).toEqual(expected);
});
