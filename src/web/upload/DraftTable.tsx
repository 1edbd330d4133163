import CloseIcon from '@mui/icons-material/Close';
import { IconButton, NativeSelect, TextField } from '@mui/material';
import { memo, useState, type ReactNode } from 'react';
import type { Track } from '../../core/analysis/kinds.js';
import type { SampleCheck } from '../../core/contract/samples.js';
import { patientLabel } from '../../core/format/waiting-sample.js';
import { t } from '../app/language.js';
import { SmallTable } from '../components/Section.js';
import type { Draft, DraftRow, UploadItem } from './state.js';

type Kinds = Pick<Draft, 'type_vc' | 'type_hs'>;

function noteOf({ outcome, detail, sample, files_also_in }: SampleCheck, kinds: Kinds): string {
  const notes = [
    detail,
    sample && outcome === 'join' && t('core:upload.joins', { sample: patientLabel(sample) }),
    // Left alone, they are the sample's own, and no longer the panel's.
    sample &&
      outcome === 'join' &&
      `${t(`core:type.${kinds.type_vc ?? sample.type_vc}`)} · ${t(`core:method.${kinds.type_hs ?? sample.type_hs}`)}`,
    sample && outcome === 'done' && t('web:upload.alreadyMade', { sample: patientLabel(sample) }),
    files_also_in.length > 0 && t('web:upload.alsoIn', { samples: files_also_in.join(', ') }),
  ];
  return notes.filter(Boolean).join('\n');
}

/** `at` is the row's place. With no `changes`, the row is removed. */
type Edit = (at: number, changes?: Partial<DraftRow>) => void;

// A run has a hundred rows, so a key that is typed in one must not draw the others' cells again.
interface CellProps {
  at: number;
  label: string;
  onEdit: Edit;
}

const NameCell = memo(function NameCell(
  props: CellProps & { name: string; note: string; isRefused: boolean },
) {
  const { at, label, onEdit, name, note, isRefused } = props;
  return (
    <TextField
      variant="standard"
      value={name}
      error={isRefused}
      helperText={note}
      onChange={({ target }) => onEdit(at, { name: target.value })}
      slotProps={{ htmlInput: { 'aria-label': label } }}
      sx={{ width: 260, '& p': { whiteSpace: 'pre-line', lineHeight: 1.3 } }}
    />
  );
});

/** It lists the other files only once it is reached, since there may be hundreds. */
const FileCell = memo(function FileCell(
  props: CellProps & { track: Track; items: UploadItem[]; value?: number },
) {
  const { at, label, onEdit, track, items, value } = props;
  const [isReached, setReached] = useState(false);
  const offered = isReached ? items : items.filter(({ fileId }) => fileId === value);
  return (
    <NativeSelect
      fullWidth
      value={value ?? ''}
      onFocus={() => setReached(true)}
      onPointerEnter={() => setReached(true)}
      onChange={({ target }) => onEdit(at, { [track]: Number(target.value) || undefined })}
      inputProps={{ 'aria-label': label }}
      sx={{ typography: 'body2', minWidth: 120 }}
    >
      <option value="">—</option>
      {offered.map(({ key, name, folder, fileId }) => (
        <option key={key} value={fileId}>
          {folder ? `${name} (${folder})` : name}
        </option>
      ))}
    </NativeSelect>
  );
});

const RemoveCell = memo(function RemoveCell({ at, label, onEdit }: CellProps) {
  return (
    <IconButton size="small" title={label} onClick={() => onEdit(at)}>
      <CloseIcon fontSize="small" />
    </IconButton>
  );
});

interface Props {
  draft: Draft;
  items: UploadItem[];
  tracks: readonly Track[];
  checks: SampleCheck[];
  onEdit: Edit;
}

/** Step 2's rows. Under a name stands what the server says of it. */
export function DraftTable({ draft, items, tracks, checks, onEdit }: Props): ReactNode {
  const names = draft.rows.map(({ name }) => name.trim());
  function cellsOf(row: DraftRow, at: number): ReactNode[] {
    const check = checks.find(({ name }) => name === names[at]);
    const isFirstLane = names.indexOf(row.name.trim()) === at;
    return [
      <NameCell
        at={at}
        label={t('core:field.sample')}
        onEdit={onEdit}
        name={row.name}
        note={check && isFirstLane ? noteOf(check, draft) : ''}
        isRefused={check?.outcome === 'refused'}
      />,
      row.lane,
      ...tracks.map((track) => (
        <FileCell
          at={at}
          label={`${row.name} ${track}`}
          onEdit={onEdit}
          track={track}
          items={items}
          value={row[track]}
        />
      )),
      <RemoveCell at={at} label={t('web:delete')} onEdit={onEdit} />,
    ];
  }
  return (
    <SmallTable
      headings={[t('core:field.sample'), t('web:upload.lane'), ...tracks, t('web:delete')]}
      rows={draft.rows.map(cellsOf)}
    />
  );
}
