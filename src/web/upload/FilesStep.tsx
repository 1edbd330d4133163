import CloseIcon from '@mui/icons-material/Close';
import ReplayIcon from '@mui/icons-material/Replay';
import { Box, Button, IconButton, LinearProgress, Typography } from '@mui/material';
import { memo, useRef, useState, type ReactNode } from 'react';
import { isFastqName } from '../../core/fastq/names.js';
import { formatBytes, formatDuration } from '../../core/format/values.js';
import { t, useLanguage } from '../app/language.js';
import { useStore } from '../app/store.js';
import { showError, toast } from '../app/toast.js';
import { Spacer, Toolbar } from '../components/PageHeader.js';
import { Note } from '../components/Section.js';
import { droppedFiles, pickedFiles } from './dropped.js';
import { changeManager, manager, type UploadItem } from './state.js';
import { openStorageBrowser } from './StorageBrowser.js';
import { addFiles, removeItems, retry, type Chosen } from './transfer.js';

/** Memoised: a run has hundreds of files, and one of them changes several times a second. */
const FileRow = memo(function FileRow({ item }: { item: UploadItem }): ReactNode {
  const { language } = useLanguage();
  const { key, name, stage, size, sentBytes, bytesPerSecond, error } = item;
  const amounts = { sent: formatBytes(sentBytes, language), size: formatBytes(size, language) };
  const pace = {
    ...amounts,
    speed: formatBytes(bytesPerSecond, language),
    left: formatDuration((size - sentBytes) / bytesPerSecond),
  };
  const texts: Partial<Record<UploadItem['stage'], string>> = {
    error,
    interrupted: t('web:upload.interrupted'),
    copying: t('web:upload.copying', amounts),
    uploading: t('web:upload.pace', pace),
  };
  const isStopped = stage === 'error' || stage === 'interrupted';
  return (
    <Box
      role="listitem"
      sx={{
        display: 'grid',
        gridTemplateColumns: 'minmax(0, 1fr) minmax(0, 1.3fr) 64px',
        alignItems: 'center',
        columnGap: 2,
        py: 0.5,
      }}
    >
      <Typography variant="body2" noWrap title={[item.folder, name].filter(Boolean).join('/')}>
        {name}
      </Typography>
      <div>
        <LinearProgress
          aria-label={name}
          variant="determinate"
          value={(100 * sentBytes) / (size || 1)}
          color={isStopped ? 'error' : stage === 'finished' ? 'success' : 'primary'}
        />
        <Typography variant="caption" sx={{ color: isStopped ? 'error.main' : 'text.secondary' }}>
          {texts[stage] ?? `${t(`core:upload.stage.${stage}`)} · ${amounts.size}`}
        </Typography>
      </div>
      <Box sx={{ textAlign: 'right' }}>
        {stage === 'error' && (
          <IconButton size="small" title={t('web:retry')} onClick={() => void retry(key)}>
            <ReplayIcon fontSize="small" />
          </IconButton>
        )}
        <IconButton
          size="small"
          title={t(stage === 'finished' ? 'web:upload.remove' : 'web:upload.cancel')}
          onClick={() => removeItems([key])}
        >
          <CloseIcon fontSize="small" />
        </IconButton>
      </Box>
    </Box>
  );
});

/** A run's folder also holds reports and logs, which nobody meant to send. */
async function addChosen(chosen: Chosen[]): Promise<void> {
  const meant = chosen.filter(({ file, folder }) => folder === '' || isFastqName(file.name));
  const topFolders = (some: Chosen[]) => new Set(some.map(({ folder }) => folder.replace(/\/.*/, '')));
  const withReads = topFolders(meant);
  const without = [...topFolders(chosen)].filter((folder) => !withReads.has(folder));
  if (chosen.length === 0) toast.error(t('web:upload.noFastq'));
  for (const folder of without) toast.error(t('web:upload.noFastqIn', { folder }));
  await addFiles(meant);
}

function Picker({ label, isFolder }: { label: string; isFolder?: boolean }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button variant="outlined" onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        hidden
        multiple
        type="file"
        {...(isFolder ? { webkitdirectory: '' } : { accept: '.gz' })}
        onChange={({ target }) => {
          void addChosen(pickedFiles(target.files));
          target.value = '';
        }}
      />
    </>
  );
}

export function FilesStep(): ReactNode {
  useLanguage();
  const { items } = useStore(manager);
  const [isOver, setOver] = useState(false);
  const isReady = items.length > 0 && items.every(({ stage }) => stage === 'finished');
  return (
    <>
      <Box
        onDragOver={(event) => (event.preventDefault(), setOver(true))}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          event.preventDefault();
          setOver(false);
          droppedFiles(event.dataTransfer).then(addChosen, showError);
        }}
        sx={{
          border: '2px dashed',
          borderColor: isOver ? 'primary.main' : 'divider',
          borderRadius: 1,
          p: 2,
          display: 'grid',
          justifyItems: 'center',
          gap: 1,
        }}
      >
        <Typography>{t('web:upload.drop')}</Typography>
        <Toolbar>
          <Picker label={t('web:upload.pickFiles')} />
          <Picker label={t('web:upload.pickFolder')} isFolder />
          <Button variant="outlined" onClick={openStorageBrowser}>
            {t('web:upload.pickExternal')}
          </Button>
        </Toolbar>
      </Box>
      {items.length > 0 && (
        <Box role="list" sx={{ flex: 1, overflowY: 'auto' }}>
          {items.map((item) => (
            <FileRow key={item.key} item={item} />
          ))}
        </Box>
      )}
      <Toolbar>
        {items.length > 0 && !isReady && <Note>{t('web:upload.allFirst')}</Note>}
        <Spacer />
        <Button variant="contained" disabled={!isReady} onClick={() => changeManager({ step: 2 })}>
          {t('web:upload.next')}
        </Button>
      </Toolbar>
    </>
  );
}
