import type { Sex } from '../analysis/kinds.js';
import type { Message } from '../i18n/translate.js';
import { groupFastqs, isUndetermined, pathOf, type Grouping, type NamedFile } from './group.js';
import { parseFastqName, type FastqName } from './names.js';

/** Any sheet may name a tumour's matched normal. */
interface Paired {
  normal?: string;
}

export interface IlluminaRow extends Paired {
  line: number;
  id: string;
  name: string | null;
  /** None means every lane. */
  lanes: number[];
}

export interface BarcodeRow extends Paired {
  line: number;
  sample: string;
  /** As written: `501`, or a range such as `1-4`. */
  barcodes: string[];
  lanes: number[];
  flowCell: string | null;
}

/** A row of nf-core/sarek's sheet, which names the files themselves. */
export interface PathRow extends Paired {
  line: number;
  sample: string;
  R1: string;
  R2: string | null;
  lane: number | null;
  patient: string | null;
  gender: Sex;
  isTumour: boolean | null;
}

export type SampleSheet = { run: string | null } & (
  | { format: 'illumina'; rows: IlluminaRow[] }
  | { format: 'mgi'; rows: BarcodeRow[] }
  | { format: 'sarek'; rows: PathRow[] }
);

/** How a sheet's rows claim files. A file that several samples claim is given to none. */
interface Claims {
  samples: string[];
  claimants(file: FastqName): string[];
  /** The lanes that a sample must have files of. */
  lanesOf(sample: string): number[];
}

const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];
const isOnLane = ({ lanes }: { lanes: number[] }, { lane }: FastqName) =>
  lanes.length === 0 || lane === null || lanes.includes(lane);

/** A sheet's own name for a sample may end with the flow cell, which a file's name is read without. */
const isNamedIn = ({ sample, flowCell }: FastqName, name: string) =>
  name === sample || [...'_-.'].some((joint) => flowCell && name === `${sample}${joint}${flowCell}`);

/** A MiSeq writes `_`, `.` and spaces of a name as `-`. */
const asOnMiseq = (name: string) => name.replace(/[_.\s]/g, '-');

/** A sample goes by its id, unless the ids only count the rows. */
function illuminaNaming(rows: IlluminaRow[]): (row: IlluminaRow) => string {
  const ids = distinct(rows.map(({ id }) => id));
  const names = ids.map((id) => rows.find((row) => row.id === id)?.name);
  const areIdsCounters = ids.every(
    (id, at) => /^\d+$/.test(id) && names[at] && names.indexOf(names[at]) === at,
  );
  return ({ id }: IlluminaRow) => (areIdsCounters && names[ids.indexOf(id)]) || id;
}

/** The demultiplexer names files by Sample_Name or Sample_ID, and numbers the ids in the sheet's order. */
function illuminaClaims(rows: IlluminaRow[]): Claims {
  const ids = distinct(rows.map(({ id }) => id));
  const sampleOf = illuminaNaming(rows);
  return {
    samples: distinct(rows.map(sampleOf)),
    lanesOf: (sample) => rows.flatMap((row) => (sampleOf(row) === sample ? row.lanes : [])),
    claimants(file) {
      const spelt = (spell: (name: string) => string) =>
        rows.filter(
          (row) =>
            isOnLane(row, file) && [row.id, row.name].some((name) => name && isNamedIn(file, spell(name))),
        );
      const named = [spelt((name) => name), spelt(asOnMiseq)].find((found) => found.length > 0) ?? [];
      const numbered = named.filter(({ id }) => file.library === `S${ids.indexOf(id) + 1}`);
      return distinct((numbered.length > 0 ? numbered : named).map(sampleOf));
    },
  };
}

function isBarcode(written: string, barcode: string): boolean {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(written) ?? [];
  const isInRange =
    /^\d+$/.test(barcode) && Number(first) <= Number(barcode) && Number(barcode) <= Number(last);
  return isInRange || written.toLowerCase() === barcode.toLowerCase();
}

function barcodeClaims(rows: BarcodeRow[], files: FastqName[]): Claims {
  // `12-34` is one dual barcode where a file is named so, and only otherwise a range.
  const literal = new Set(files.flatMap(({ barcode }) => (barcode?.includes('-') ? barcode : [])));
  const fits = (written: string, barcode: string) =>
    literal.has(written) ? written === barcode : isBarcode(written, barcode);
  return {
    samples: distinct(rows.map(({ sample }) => sample)),
    lanesOf: (sample) => rows.flatMap((row) => (row.sample === sample ? row.lanes : [])),
    claimants: (file) =>
      distinct(
        rows
          .filter((row) => isOnLane(row, file) && (row.flowCell ?? file.flowCell) === file.flowCell)
          .filter(({ barcodes }) => barcodes.some((written) => file.barcode && fits(written, file.barcode)))
          .map(({ sample }) => sample),
      ),
  };
}

/** Groups files as a sheet says. `unplaced` are those that it does not mention. */
export function groupBySheet<File extends NamedFile>(
  sheet: Exclude<SampleSheet, { format: 'sarek' }>,
  files: File[],
): Grouping<File> & { unplaced: File[] } {
  const all = files.map((file) => ({ file, parsed: parseFastqName(file.name) }));
  const claims =
    sheet.format === 'illumina'
      ? illuminaClaims(sheet.rows)
      : barcodeClaims(
          sheet.rows,
          all.map(({ parsed }) => parsed),
        );
  const claimed = all
    .filter(({ parsed }) => !isUndetermined(parsed))
    .map((each) => ({ ...each, owners: claims.claimants(each.parsed) }));

  function refusalOf(sample: string): Message | undefined {
    const own = claimed.filter(({ owners }) => owners.includes(sample));
    const shared = own.find(({ owners }) => owners.length > 1);
    if (shared)
      return {
        key: 'sample-sheet:sharedFile',
        params: { file: pathOf(shared.file), samples: shared.owners.join(', ') },
      };
    if (own.length === 0) return { key: 'sample-sheet:noFiles' };
    const flowCells = distinct(own.map(({ parsed }) => parsed.flowCell));
    const isCellOpen =
      sheet.format === 'mgi' && sheet.rows.some((row) => row.sample === sample && !row.flowCell);
    if (isCellOpen && flowCells.length > 1)
      return { key: 'sample-sheet:twoFlowCells', params: { flowCells: flowCells.join(', ') } };
    const lane = claims
      .lanesOf(sample)
      .find((wanted) => !own.some(({ parsed }) => (parsed.lane ?? wanted) === wanted));
    return lane === undefined ? undefined : { key: 'sample-sheet:noLane', params: { lane } };
  }

  const refused = claims.samples.flatMap((name) => {
    const reason = refusalOf(name);
    return reason ? { name, reason } : [];
  });
  const owners = new Map(
    claimed.flatMap(({ file, owners: [owner] }) =>
      owner === undefined || refused.some(({ name }) => name === owner) ? [] : [[file, owner] as const],
    ),
  );
  const grouping = groupFastqs([...owners.keys()], (file) => owners.get(file) ?? '');
  return {
    samples: grouping.samples,
    refused: [...refused, ...grouping.refused],
    undetermined: all.filter(({ parsed }) => isUndetermined(parsed)).map(({ file }) => file),
    unplaced: claimed.filter((each) => each.owners.length === 0).map(({ file }) => file),
  };
}

/** For each row, the normals that its sample may have: the one that it names, or in sarek's sheet its patient's. */
export function normalsBySheet(sheet: SampleSheet): { line: number; sample: string; normals: string[] }[] {
  if (sheet.format === 'illumina') {
    const sampleOf = illuminaNaming(sheet.rows);
    return sheet.rows.map((row) => {
      const named = sheet.rows.find(({ id, name }) => row.normal === id || row.normal === name);
      return {
        line: row.line,
        sample: sampleOf(row),
        normals: named ? [sampleOf(named)] : row.normal ? [row.normal] : [],
      };
    });
  }
  const ofPatient = (row: BarcodeRow | PathRow) =>
    sheet.format === 'sarek' && 'patient' in row && row.isTumour && row.patient
      ? sheet.rows.filter(({ patient, isTumour }) => patient === row.patient && isTumour === false)
      : [];
  return sheet.rows.map((row) => ({
    line: row.line,
    sample: row.sample,
    normals: row.normal ? [row.normal] : distinct(ofPatient(row).map(({ sample }) => sample)),
  }));
}
