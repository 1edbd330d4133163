import { Box, Dialog, DialogContent, DialogTitle, Typography } from '@mui/material';
import { Fragment, useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { useLanguage } from '../../app/language.js';

/** By the key's place, so that they work under a Russian layout too. Each is labelled by `variants:keys.<name>`. */
const KEYS = {
  next: { shown: 'j', codes: ['KeyJ'] },
  previous: { shown: 'k', codes: ['KeyK'] },
  open: { shown: 'o, Enter', codes: ['KeyO', 'Enter'] },
  back: { shown: 'u', codes: ['KeyU'] },
  include: { shown: 'x', codes: ['KeyX'] },
  classify: { shown: 'c', codes: ['KeyC'] },
  reads: { shown: 'g', codes: ['KeyG'] },
  filter: { shown: '/', codes: ['Slash'] },
  panel: { shown: 'f', codes: ['KeyF'] },
} as const satisfies Record<string, { shown: string; codes: readonly string[] }>;

export type KeyActions = Partial<Record<keyof typeof KEYS, () => void>>;

const TYPING =
  'input:not([type=checkbox]), textarea, [role=dialog], [role=menu], [role=listbox], [role=combobox]';
const TAKES_ENTER = 'a, button, [role=button], [role=tab], [role=columnheader]';

/** Binds a screen's keys, and lists them under `?`. */
export function ReviewKeys({ actions }: { actions: KeyActions }): ReactNode {
  const { t } = useLanguage();
  const [isListed, setListed] = useState(false);
  const names = Object.keys(actions) as (keyof typeof KEYS)[];
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const [target] = event.composedPath();
    const isIn = (selector: string) => target instanceof Element && target.closest(selector) !== null;
    if (event.ctrlKey || event.metaKey || event.altKey || isIn(TYPING)) return;
    if (event.key === '?') return setListed(true);
    const name = names.find((each) => KEYS[each].codes.some((code) => code === event.code));
    if (!name || event.shiftKey || (event.code === 'Enter' && isIn(TAKES_ENTER))) return;
    event.preventDefault();
    actions[name]?.();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
  return (
    <Dialog open={isListed} onClose={() => setListed(false)}>
      <DialogTitle>{t('variants:keys.title')}</DialogTitle>
      <DialogContent>
        <Box component="dl" sx={{ display: 'grid', gridTemplateColumns: 'auto 1fr', gap: '6px 24px', m: 0 }}>
          {names.map((name) => (
            <Fragment key={name}>
              <Typography component="dt" sx={{ fontFamily: 'ui-monospace, monospace', fontWeight: 600 }}>
                {KEYS[name].shown}
              </Typography>
              <Typography component="dd">{t(`variants:keys.${name}`)}</Typography>
            </Fragment>
          ))}
        </Box>
      </DialogContent>
    </Dialog>
  );
}
