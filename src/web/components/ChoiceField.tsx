import { Autocomplete, TextField, type SxProps } from '@mui/material';
import {
  useLayoutEffect,
  useRef,
  useState,
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { useLanguage } from '../app/language.js';
import { useReportedStatus, type StatusProps } from './field-status.js';
import type { Field, Option } from './fields.js';
import { isNamed, matchList, optionNamed, withNew, type Matches } from './option-matching.js';
import { useOptions } from './use-options.js';

type Value = Option['value'];

/** More than this are slow to draw at each key, and nobody reads them. */
const MAX_OFFERED = 100;
/** Stands last in a list that was cut short. */
const MORE = '\0more';

interface Props extends StatusProps, Pick<Field, 'label' | 'type' | 'options' | 'isSearched' | 'help'> {
  value: unknown;
  onChange(value: Value | Value[]): void;
  error?: string;
  autoFocus?: boolean;
  sx?: SxProps;
}

/**
 * One or several of some options. Nothing chosen is an empty text, or an empty list.
 * Enter takes the best match of what is typed. Pasting a list, or leaving the box, takes only exact names.
 * Among `tags`, a text that matches no option is a new one.
 */
export default function ChoiceField(props: Props): ReactNode {
  const { label, type = 'one', help, value, onChange, onStatus, error, autoFocus, sx } = props;
  const { t } = useLanguage();
  const isMultiple = type !== 'one';
  const allowsNew = type === 'tags';
  // Undefined while nobody is typing: a single choice then shows its label.
  const [draft, setDraft] = useState<string>();
  const typed = draft ?? '';
  const [unknown, setUnknown] = useState<string[]>([]);
  const [isOpen, setOpen] = useState(false);
  const [lookups, setLookups] = useState(0);
  const hasMovedHighlight = useRef(false);
  const { offered, loaded, isLoading, search } = useOptions(props, typed);
  useReportedStatus(lookups > 0 ? 'busy' : unknown.length > 0 ? 'refused' : 'ready', onStatus);

  // A chosen option keeps its label after the search has moved on.
  const [labels] = useState(() => new Map<Value, string>());
  for (const option of loaded) labels.set(option.value, option.label);
  const labelOf = (each: Value) =>
    labels.get(each) ?? (isLoading && typeof each === 'number' ? '…' : String(each));

  const chosen = [value].flat().filter((each): each is Value => each !== '' && each != null);
  // A search may end after further choices have been made.
  const latest = useRef({ chosen, onChange });
  useLayoutEffect(() => void (latest.current = { chosen, onChange }));

  function retype(text?: string): void {
    setDraft(text);
    setUnknown([]);
    hasMovedHighlight.current = false;
  }

  function accept(matches: Matches): void {
    for (const option of matches.found) labels.set(option.value, option.label);
    const added = matches.found.map((option) => option.value);
    if (added[0] !== undefined) {
      latest.current.chosen = [...new Set([...latest.current.chosen, ...added])];
      latest.current.onChange(isMultiple ? latest.current.chosen : added[0]);
    }
    if (matches.unknown.length > 0) refuse(matches.unknown);
  }

  function refuse(texts: string[]): void {
    setUnknown((earlier) => [...earlier, ...texts]);
    setDraft((meanwhile) => meanwhile || texts.join('; '));
  }

  /** The box is free for the next name at once, however slow the line. */
  function take(text: string, matching: Promise<Matches>): void {
    retype();
    setOpen(false);
    setLookups((count) => count + 1);
    void matching.then(accept, () => refuse([text])).finally(() => setLookups((count) => count - 1));
  }

  async function exactly(text: string): Promise<Matches> {
    if (allowsNew) return withNew(await matchList(text, search, true), search);
    if (isMultiple) return matchList(text, search, false);
    const option = await optionNamed(text, search);
    return option ? { found: [option], unknown: [] } : { found: [], unknown: [text] };
  }

  async function best(text: string): Promise<Matches> {
    const [first] = await search(text);
    return first ? { found: [first], unknown: [] } : exactly(text);
  }

  function onKeyDown(event: KeyboardEvent & { defaultMuiPrevented?: boolean }): void {
    const isEnter = event.key === 'Enter' && !hasMovedHighlight.current && typed.trim() !== '';
    const isEscape = event.key === 'Escape' && (typed !== '' || unknown.length > 0);
    if (!isEnter && !isEscape) return;
    event.defaultMuiPrevented = true;
    event.preventDefault();
    event.stopPropagation();
    if (isEnter) return take(typed, best(typed));
    retype();
    setOpen(false);
  }

  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData.getData('text').trim();
    if (!isMultiple || typed !== '' || !(allowsNew ? /[\n\t;,]/ : /[\n\t;, ]/).test(text)) return;
    event.preventDefault();
    take(text, exactly(text));
  }

  function onBlur(): void {
    // Going to another window, to copy something, is not leaving the box.
    if (!document.hasFocus() || unknown.length > 0) return;
    if (typed.trim()) take(typed, exactly(typed));
    else retype();
  }

  const listed = offered
    .map((option) => option.value)
    .filter((each) => !isMultiple || !chosen.includes(each));
  const newName = typed.trim();
  const offersNew = allowsNew && newName !== '' && !loaded.some((option) => isNamed(option, newName));
  const hidden = listed.length - MAX_OFFERED;
  // While something is typed, the highlight must not rest on the old choice.
  const single = draft !== undefined ? null : (chosen[0] ?? null);
  const problem = unknown.length > 0 ? t('web:notAmongOptions', { names: unknown.join('; ') }) : error;
  return (
    <Autocomplete<Value, boolean>
      size="small"
      sx={sx}
      multiple={isMultiple}
      autoHighlight
      clearOnBlur={false}
      value={isMultiple ? chosen : single}
      inputValue={isMultiple || single === null ? typed : labelOf(single)}
      options={[...new Set([...listed, ...chosen])]}
      filterOptions={() => [
        ...listed.slice(0, MAX_OFFERED),
        ...(offersNew ? [newName] : []),
        ...(hidden > 0 ? [MORE] : []),
      ]}
      getOptionLabel={(each) => (each === MORE ? t('web:moreOptions', { more: hidden }) : labelOf(each))}
      renderOption={({ key, ...item }, each, _state, { getOptionLabel }) => (
        <li key={key} {...item}>
          {offersNew && each === newName ? t('web:newOption', { name: newName }) : getOptionLabel(each)}
        </li>
      )}
      getOptionDisabled={(each) => each === MORE}
      getOptionKey={(each) => each}
      open={isOpen}
      onOpen={() => setOpen(true)}
      onClose={() => setOpen(false)}
      onChange={(_, next, reason) => {
        if (reason === 'selectOption') retype();
        // A single choice is cleared with its text, below.
        if (next !== null) onChange(next);
      }}
      onInputChange={(_, text, reason) => {
        if (reason !== 'input' && reason !== 'clear') return;
        retype(text);
        if (!isMultiple && text === '' && chosen.length > 0) onChange('');
      }}
      onHighlightChange={() => (hasMovedHighlight.current = true)}
      onKeyDown={onKeyDown}
      onPaste={onPaste}
      onBlur={onBlur}
      loading={isLoading}
      loadingText={t('web:loading')}
      noOptionsText={t('web:noOptions')}
      clearText={t('web:clear')}
      openText={t('web:choose')}
      closeText={t('web:close')}
      renderInput={(field) => (
        <TextField
          {...field}
          label={label}
          autoFocus={autoFocus}
          error={Boolean(problem)}
          helperText={problem ?? help}
        />
      )}
    />
  );
}
