// Each reader of a person's file, with one small table and what it must make of it.
import { readBed, readPrimers } from '../../src/genomics/formats/bed.js';
import { readGeneList } from '../../src/genomics/formats/gene-list.js';
import { readMutationTable } from '../../src/genomics/formats/mutation-table.js';
import { readPed } from '../../src/genomics/formats/ped.js';
import { readSampleSheet } from '../../src/genomics/formats/sample-sheet.js';
import { readSampleTable } from '../../src/genomics/formats/sample-table.js';
import { readCalls } from '../../src/genomics/formats/vcf/calls.js';
import { collect } from './text-files.js';

/** Numbers and dates are given as such, so that each way of saving can spell them. */
export type Cell = string | number | Date;

const words = (text: string) => text.split(', ');

export const READERS = {
  BED: {
    kind: 'bed',
    read: async (file) => (await readBed(file)).regions,
    english: words('chrom, start, end, gene'),
    russian: words('Хромосома, Начало, Конец, Ген'),
    rows: [
      ['chr17', 43044294, 43045802, 'BRCA1'],
      ['chrX', 0, 1200, 'экзон_01'],
    ],
    expected: [
      { chrom: 'chr17', start: 43044294, end: 43045802, name: 'BRCA1' },
      { chrom: 'chrX', start: 0, end: 1200, name: 'экзон_01' },
    ],
  },
  primers: {
    kind: 'bed',
    read: async (file) => (await readPrimers(file)).regions,
    english: words('chrom, start, end, name, score, strand'),
    russian: words('Хромосома, Начало, Конец, Название, Оценка, Цепь'),
    rows: [
      ['chr1', 1000, 1021, '007', 0.5, '+'],
      ['chr1', 1200, 1222, 'обратный', 0, '-'],
    ],
    expected: [
      { start: 1000, end: 1021, name: '007', strand: '+' },
      { start: 1200, end: 1222, name: 'обратный', strand: '-' },
    ],
  },
  'sample sheet': {
    kind: 'samplesheet',
    read: async (file) => (await readSampleSheet(file)).rows,
    english: words('sample, barcode, lane'),
    russian: words('Образец, Баркод, Дорожка'),
    rows: [
      ['007', 12, 1],
      ['Иванов', '1-4', 2],
    ],
    expected: [
      { sample: '007', barcodes: ['12'], lanes: [1] },
      { sample: 'Иванов', barcodes: ['1-4'], lanes: [2] },
    ],
  },
  'sample import': {
    kind: 'samples',
    read: async (file) => (await readSampleTable(file)).rows,
    english: words('sample, full_name, admission_date, year_of_birth, internal_id'),
    russian: words('Образец, ФИО, Дата поступления, Год рождения, Внутренний номер'),
    rows: [
      ['007', 'Иванова, Анна', new Date('2026-02-01'), 1980, '00123'],
      ['S2', 'Smith', new Date('2026-03-25'), 2001, '0'],
    ],
    expected: [
      {
        name: '007',
        values: {
          full_name: 'Иванова, Анна',
          admission_date: '2026-02-01',
          year_of_birth: 1980,
          internal_id: '00123',
        },
        problems: [],
      },
      { name: 'S2', values: { admission_date: '2026-03-25', internal_id: '0' }, problems: [] },
    ],
  },
  'mutation import': {
    kind: 'mutations',
    read: async (file) => (await readMutationTable(file)).rows,
    english: words('chrom, pos, ref, alt, class, artifact_ab, source'),
    russian: words('Хромосома, Позиция, Референс, Альтернативный аллель, Класс, Условие AB, Источник'),
    rows: [
      ['chr17', 43124027, 'ACT', 'A', 5, '<0.25', '0042'],
      ['chr1', 1200, 'G', 'T', 'патогенный', '>=0.9', 'Статья; обзор'],
    ],
    expected: [
      {
        name: 'chr17-43124027-ACT-A',
        values: {
          pathogen_class: 'CLASS5_PATHOGENIC',
          technical_artifact: { ab: { operator: '<', value: 0.25 } },
          source: '0042',
        },
        problems: [],
      },
      { name: 'chr1-1200-G-T', values: { pathogen_class: 'CLASS5_PATHOGENIC', source: 'Статья; обзор' } },
    ],
  },
  'gene list': {
    kind: 'genes',
    read: async (file) => (await readGeneList(file)).genes,
    english: words('gene, comment'),
    russian: words('Ген, Комментарий'),
    rows: [
      ['MARCH1', 'новый'],
      ['C12orf65', 'old'],
    ],
    expected: [{ given: 'MARCH1' }, { given: 'C12orf65' }],
  },
  PED: {
    kind: 'ped',
    read: readPed,
    english: words('family, individual, father, mother, sex, phenotype'),
    russian: words('Семья, Образец, Отец, Мать, Пол, Статус'),
    rows: [
      ['F1', '007', '008', 'Мама', 1, 2],
      ['F1', '008', 0, 0, 1, 1],
    ],
    expected: [
      { name: '007', father: '008', mother: 'Мама', sex: 'male', affected: true },
      { name: '008', father: null, mother: null, sex: 'male', affected: false },
    ],
  },
  VCF: {
    kind: 'vcf',
    read: (file) => collect(readCalls(file, { sample: 'Проба_01' })),
    preamble: ['##fileformat=VCFv4.2', '##INFO=<ID=DP,Number=1,Type=Integer,Description="Read depth">'],
    english: words('#CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO, FORMAT'),
    russian: words(
      'Хромосома, Позиция, Идентификатор, Референс, Альтернативный аллель, Качество, Фильтр, Информация, Формат',
    ),
    /** Headings that are data, and keep their case. */
    names: ['Проба_01'],
    rows: [
      ['chr1', 1200, '.', 'A', 'T', 35.5, 'PASS', 'DP=40;MQ=60', 'GT:AD', '0/1:30,10'],
      ['chr2', 43044294, 'rs1', 'C', 'G,T', 99, 'q10;s50', '.', 'GT:AD', '1/2:0,10,20'],
    ],
    expected: [
      { chrom: 'chr1', pos: 1200, ref: 'A', alt: 'T', qual: 35.5, hz: 'het', ab: 0.25, filter: 'PASS' },
      { chrom: 'chr2', pos: 43044294, alt: 'G', allele_depth: 10, filter: 'q10&s50' },
      { chrom: 'chr2', pos: 43044294, alt: 'T', allele_depth: 20 },
    ],
  },
};
