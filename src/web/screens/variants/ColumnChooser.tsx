import ArrowDownwardIcon from '@mui/icons-material/ArrowDownward';
import ArrowUpwardIcon from '@mui/icons-material/ArrowUpward';
import { Box, Button, IconButton } from '@mui/material';
import { useState, type ReactNode } from 'react';
import { columnLabel } from '../../../core/format/variant-cell.js';
import { DialogBody, openDialog } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { Tick } from './panel-fields.js';

interface Props {
  all: string[];
  shown: string[];
  usual: string[];
}

function ColumnChooser({
  all,
  shown: given,
  usual,
  close,
}: Props & { close(shown?: string[]): void }): ReactNode {
  const { language } = useLanguage();
  const [shown, setShown] = useState(given);
  const move = (at: number, to: number) => setShown(shown.toSpliced(at, 1).toSpliced(to, 0, shown[at]!));
  const tick = (key: string) => (
    <Tick
      label={columnLabel(key, language)}
      value={shown.includes(key)}
      onChange={(isOn) => setShown(isOn ? [...shown, key] : shown.filter((each) => each !== key))}
    />
  );
  const buttons = (
    <>
      <Button onClick={() => setShown(usual)}>{t('variants:columns.reset')}</Button>
      <Button variant="contained" disabled={shown.length === 0} onClick={() => close(shown)}>
        {t('web:save')}
      </Button>
    </>
  );
  return (
    <DialogBody onClose={() => close()} buttons={buttons}>
      <Box sx={{ display: 'grid', gridTemplateColumns: '300px minmax(0, 1fr)', gap: 2, alignItems: 'start' }}>
        <Box
          role="group"
          aria-label={t('variants:columns.shown')}
          sx={{ borderRight: 1, borderColor: 'divider', pr: 1 }}
        >
          {shown.map((key, at) => (
            <Box
              key={key}
              sx={{ display: 'grid', gridTemplateColumns: '1fr auto auto', alignItems: 'center' }}
            >
              {tick(key)}
              <IconButton
                size="small"
                disabled={at === 0}
                title={t('variants:columns.earlier')}
                onClick={() => move(at, at - 1)}
              >
                <ArrowUpwardIcon fontSize="inherit" />
              </IconButton>
              <IconButton
                size="small"
                disabled={at === shown.length - 1}
                title={t('variants:columns.later')}
                onClick={() => move(at, at + 1)}
              >
                <ArrowDownwardIcon fontSize="inherit" />
              </IconButton>
            </Box>
          ))}
        </Box>
        <Box
          role="group"
          aria-label={t('variants:columns.hidden')}
          sx={{ columnWidth: 230, '& > div': { py: 0.5, breakInside: 'avoid' } }}
        >
          {all
            .filter((key) => !shown.includes(key))
            .map((key) => (
              <div key={key}>{tick(key)}</div>
            ))}
        </Box>
      </Box>
    </DialogBody>
  );
}

export const chooseColumns = (props: Props): Promise<string[] | undefined> =>
  openDialog<string[]>(
    t('variants:columns.title'),
    (close) => <ColumnChooser {...props} close={close} />,
    'lg',
  );
