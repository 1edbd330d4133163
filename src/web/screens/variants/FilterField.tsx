import { Autocomplete, TextField } from '@mui/material';
import { useState, type ReactNode } from 'react';
import { completeFilter } from '../../../core/filter/complete.js';
import { useLanguage } from '../../app/language.js';
import { useDraft } from '../../components/use-draft.js';

const EXAMPLE = 'impact >= MODERATE and gnomad_g_max < 0.01 and not clinvar = benign';
const MAX_SUGGESTIONS = 12;

export const FILTER_FIELD_ID = 'variant-filter';

interface Props {
  filter: string;
  listNames: string[];
  isWrong: boolean;
  onApply(filter: string): void;
}

/** The filter as text. Enter applies it; the arrows and Enter, or Tab, take a suggestion. */
export function FilterField({ filter, listNames, isWrong, onApply }: Props): ReactNode {
  const { t } = useLanguage();
  const [text, setText] = useDraft(filter);
  const [isOpen, setOpen] = useState(false);
  const { start, words } = completeFilter(text, listNames);
  const options = words.filter((word) => word !== text.slice(start)).slice(0, MAX_SUGGESTIONS);
  const take = (word: string) => setText(`${text.slice(0, start)}${word} `);
  return (
    <Autocomplete
      id={FILTER_FIELD_ID}
      freeSolo
      fullWidth
      value={null}
      options={options}
      filterOptions={(all) => all}
      open={isOpen && options.length > 0}
      onClose={(_, reason) => setOpen(reason === 'selectOption')}
      inputValue={text}
      onInputChange={(_, next, reason) => {
        if (reason === 'clear') onApply('');
        if (reason !== 'input' && reason !== 'clear') return;
        setText(next);
        setOpen(next !== '');
      }}
      onChange={(_, word, reason) => reason === 'selectOption' && word && take(word)}
      onKeyDown={(event) => {
        const [first] = options;
        const isPicking = isOpen && event.currentTarget.querySelector('[aria-activedescendant]') !== null;
        if (event.key === 'Tab' && isOpen && first && start < text.length) {
          event.preventDefault();
          take(first);
        } else if (event.key === 'Enter' && !isPicking) {
          setOpen(false);
          onApply(text.trim());
          (event.target as HTMLElement).blur();
        } else if (event.key === 'Escape' && !isOpen) (event.target as HTMLElement).blur();
      }}
      clearText={t('variants:panel.clear')}
      slotProps={{ paper: { sx: { fontFamily: 'ui-monospace, monospace' } } }}
      renderInput={(field) => (
        <TextField
          {...field}
          label={t('variants:filter')}
          placeholder={EXAMPLE}
          error={isWrong}
          spellCheck={false}
          // At a fixed height, Chromium cuts off this font's underscores.
          sx={{
            bgcolor: 'background.paper',
            '& input': { fontFamily: 'ui-monospace, monospace', height: 'auto' },
          }}
        />
      )}
    />
  );
}
