import ArrowDropDownIcon from '@mui/icons-material/ArrowDropDown';
import MoreVertIcon from '@mui/icons-material/MoreVert';
import { Button, IconButton, Menu, MenuItem, type ButtonProps } from '@mui/material';
import { useState, type ReactNode } from 'react';
import { showError } from '../app/toast.js';

export interface Action {
  label: string;
  run(): unknown;
}

/** What is not open to this row or this person is left as a false value. */
export type Actions = (Action | false | null | undefined)[];

const perform = ({ run }: Pick<Action, 'run'>) => Promise.resolve().then(run).catch(showError);

/** A button that is busy until its work ends. A failure becomes a toast. */
export function ActionButton({ run, ...button }: ButtonProps & Pick<Action, 'run'>): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const onClick = () => {
    setBusy(true);
    void perform({ run }).finally(() => setBusy(false));
  };
  return (
    <Button
      {...button}
      aria-busy={isBusy}
      onClick={isBusy ? undefined : onClick}
      sx={{ whiteSpace: 'nowrap', cursor: isBusy ? 'progress' : undefined, ...button.sx }}
    />
  );
}

/** `isCompact` is for a table's row: an icon, which `label` names. */
export function ActionMenu({
  label,
  actions,
  isCompact,
}: {
  label: string;
  actions: Actions;
  isCompact?: boolean;
}): ReactNode {
  const [anchor, setAnchor] = useState<Element | null>(null);
  const open = actions.filter((action): action is Action => Boolean(action));
  if (open.length === 0) return null;
  const opener = {
    'aria-haspopup': true,
    onClick: ({ currentTarget }: { currentTarget: Element }) => setAnchor(currentTarget),
  };
  return (
    <>
      {isCompact ? (
        <IconButton size="small" aria-label={label} {...opener}>
          <MoreVertIcon fontSize="small" />
        </IconButton>
      ) : (
        <Button endIcon={<ArrowDropDownIcon />} {...opener} sx={{ whiteSpace: 'nowrap' }}>
          {label}
        </Button>
      )}
      {anchor && (
        <Menu open anchorEl={anchor} onClose={() => setAnchor(null)} slotProps={{ list: { dense: true } }}>
          {open.map((action, at) => (
            <MenuItem key={at} onClick={() => (setAnchor(null), void perform(action))}>
              {action.label}
            </MenuItem>
          ))}
        </Menu>
      )}
    </>
  );
}
