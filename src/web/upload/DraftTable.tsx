import CloseIcon from '@mui/icons-material/Close';
import { IconButton, NativeSelect, TextField } from '@mui/material';
import { useState, type ReactNode } from 'react';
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
      `${t(`core:type.${kinds.type_vc ?? sample.type_vc}`)} · ${t(`core:method.${kinds.type_hs ?? sample.type_hs}`)}.`,
    sample && outcome === 'done' && t('web:upload.alreadyMade', { sample: patientLabel(sample) }),
    files_also_in.length > 0 && t('web:upload.alsoIn', { samples: files_also_in.join(', ') }),
  ];
  return notes.filter(Boolean).join(' ');
}

interface ChoiceProps {
  label: string;
  items: UploadItem[];
  value: number | undefined;
  onChange(fileId: number | undefined): void;
}

/** It lists the other files only once it is reached: a run has hundreds of these, each with hundreds of files. */
function FileChoice({ label, items, value, onChange }: ChoiceProps): ReactNode {
  const [isReached, setReached] = useState(false);
  const offered = isReached ? items : items.filter(({ fileId }) => fileId === value);
  return (
    <NativeSelect
      fullWidth
      value={value ?? ''}
      onFocus={() => setReached(true)}
      onPointerEnter={() => setReached(true)}
      onChange={({ target }) => onChange(Number(target.value) || undefined)}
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
}

interface Props {
  draft: Draft;
  items: UploadItem[];
  tracks: readonly Track[];
  checks: SampleCheck[];
  /** With no `changes`, the row is removed. */
  onEdit(row: DraftRow, changes?: Partial<DraftRow>): void;
}

/** Step 2's rows. Under a name stands what the server says of it. */
export function DraftTable({ draft, items, tracks, checks, onEdit }: Props): ReactNode {
  const { rows } = draft;
  function cellsOf(row: DraftRow): ReactNode[] {
    const name = row.name.trim();
    const check = checks.find((each) => each.name === name);
    const isFirstLane = rows.find((each) => each.name.trim() === name) === row;
    return [
      <TextField
        fullWidth
        variant="standard"
        value={row.name}
        error={check?.outcome === 'refused'}
        helperText={check && isFirstLane && noteOf(check, draft)}
        onChange={({ target }) => onEdit(row, { name: target.value })}
        slotProps={{ htmlInput: { 'aria-label': t('core:field.sample') } }}
        sx={{ width: 220 }}
      />,
      row.lane,
      ...tracks.map((track) => (
        <FileChoice
          label={`${row.name} ${track}`}
          items={items}
          value={row[track]}
          onChange={(fileId) => onEdit(row, { [track]: fileId })}
        />
      )),
      <IconButton size="small" title={t('web:delete')} onClick={() => onEdit(row)}>
        <CloseIcon fontSize="small" />
      </IconButton>,
    ];
  }
  return (
    <SmallTable
      headings={[t('core:field.sample'), t('web:upload.lane'), ...tracks, t('web:delete')]}
      rows={rows.map(cellsOf)}
    />
  );
}
