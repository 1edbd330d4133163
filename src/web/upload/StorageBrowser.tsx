import FolderIcon from '@mui/icons-material/Folder';
import {
  Box,
  Button,
  Checkbox,
  FormControlLabel,
  List,
  ListItem,
  ListItemButton,
  ListItemText,
  TextField,
} from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { StorageEntry } from '../../core/contract/storages.js';
import { isUploadableName } from '../../core/fastq/names.js';
import { formatBytes } from '../../core/format/values.js';
import { allPages } from '../../core/sdk/lookups.js';
import { useCall } from '../app/calls.js';
import { api } from '../app/client.js';
import { DialogBody, openDialog } from '../app/dialogs.js';
import { t, useLanguage } from '../app/language.js';
import { SHOWN_IN_PLACE } from '../app/queries.js';
import ChoiceField from '../components/ChoiceField.js';
import { named } from '../components/fields.js';
import { Toolbar } from '../components/PageHeader.js';
import { Loaded, Note } from '../components/Section.js';
import { addExternal, uploader } from './transfer.js';

const PUBLIC_LINK = 'link';

function StorageBrowser({ close }: { close(): void }): ReactNode {
  const { language } = useLanguage();
  const storages = useCall(api.storages.list, {}).data?.results ?? [];
  const [picked, setPicked] = useState<number | string>();
  const [link, setLink] = useState('');
  const [path, setPath] = useState('');
  const [chosen, setChosen] = useState<StorageEntry[]>([]);
  const [staysThere, setStaysThere] = useState(false);
  const source = picked ?? storages[0]?.id ?? PUBLIC_LINK;
  const storageId = typeof source === 'number' ? source : undefined;
  const storage = { type: 'YANDEX_PUBLIC', public_key: link } as const;
  const entries = useQuery({
    queryKey: ['storage', source, link, path],
    queryFn: () =>
      allPages((page) =>
        storageId
          ? api.storages.browse({ ...page, storageId, path })
          : api.storages.browseLink({ ...page, storage, path }),
      ),
    enabled: storageId !== undefined || link !== '',
    meta: SHOWN_IN_PLACE,
  });
  const enter = (folder: string) => (setPath(folder), setChosen([]));
  const take = () => {
    for (const entry of chosen) {
      const wanted = {
        path: entry.path,
        size: entry.size ?? undefined,
        upload_session: uploader.uploadSession,
      };
      const ofStorage = staysThere ? api.storages.saveAsLink : api.storages.copyFile;
      void addExternal(String(storageId ?? link), entry.path, entry.size ?? 0, () =>
        storageId
          ? ofStorage({ storageId, ...wanted })
          : api.storages.copyFromLink({ file: wanted, storage }),
      );
    }
    close();
  };
  const add = (
    <Button variant="contained" disabled={chosen.length === 0} onClick={take}>
      {t('web:upload.addChosen', { files: chosen.length })}
    </Button>
  );
  return (
    <DialogBody onClose={close} buttons={add}>
      <ChoiceField
        label={t('web:storages.one')}
        value={source}
        options={[...named(storages), { value: PUBLIC_LINK, label: t('web:storages.type.YANDEX_PUBLIC') }]}
        onChange={(value) => (setPicked(value as number), enter(''))}
      />
      {!storageId && (
        <TextField
          label={t('web:storages.public_key')}
          helperText={t('web:upload.linkHelp')}
          onKeyDown={({ key, target }) =>
            key === 'Enter' && (setLink((target as HTMLInputElement).value.trim()), enter(''))
          }
        />
      )}
      {(storageId ?? link) && (
        <Loaded query={entries}>
          {(all) => {
            const files = all.filter(({ is_folder, name }) => !is_folder && isUploadableName(name));
            return (
              <>
                <Toolbar>
                  <Button
                    size="small"
                    disabled={path === ''}
                    onClick={() => enter(path.replace(/\/?[^/]+\/?$/, ''))}
                  >
                    {t('web:upload.up')}
                  </Button>
                  <Button size="small" disabled={files.length === 0} onClick={() => setChosen(files)}>
                    {t('web:upload.chooseAll')}
                  </Button>
                  <Note>/{path}</Note>
                </Toolbar>
                <List dense disablePadding sx={{ maxHeight: 300, overflowY: 'auto' }}>
                  {[...all.filter(({ is_folder }) => is_folder), ...files].map((entry) => {
                    const isChosen = chosen.some((each) => each.path === entry.path);
                    const toggle = () =>
                      setChosen(
                        isChosen ? chosen.filter((each) => each.path !== entry.path) : [...chosen, entry],
                      );
                    return (
                      <ListItem key={entry.path} disablePadding>
                        <ListItemButton
                          {...(!entry.is_folder && { role: 'checkbox', 'aria-checked': isChosen })}
                          selected={isChosen}
                          onClick={entry.is_folder ? () => enter(entry.path) : toggle}
                        >
                          <Box sx={{ width: 32, display: 'flex' }}>
                            {entry.is_folder ? (
                              <FolderIcon fontSize="small" color="primary" />
                            ) : isChosen ? (
                              '☑'
                            ) : (
                              '☐'
                            )}
                          </Box>
                          <ListItemText primary={entry.name} />
                          {!entry.is_folder && <Note>{formatBytes(entry.size, language)}</Note>}
                        </ListItemButton>
                      </ListItem>
                    );
                  })}
                </List>
                {files.length === 0 && <Note>{t('web:upload.noFastq')}</Note>}
              </>
            );
          }}
        </Loaded>
      )}
      {storageId && (
        <FormControlLabel
          label={t('web:upload.asLink')}
          control={<Checkbox size="small" checked={staysThere} onChange={(_, isOn) => setStaysThere(isOn)} />}
        />
      )}
    </DialogBody>
  );
}

export const openStorageBrowser = (): void =>
  void openDialog(t('web:upload.pickExternal'), (close) => <StorageBrowser close={close} />);
