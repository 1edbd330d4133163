import type { ReactNode } from 'react';
import { formatBytes } from '../../core/format/values.js';
import { TextScreen } from '../components/TextScreen.js';
import { useBodySize, useEnvironment } from '../environment.js';
import { bar, fit, heading, wrap, type Line } from '../text.js';
import { useLoad } from '../use-load.js';

const REFRESH_MS = { busy: 500, idle: 3000 };
const NAME_WIDTH = 30;

export function UploadsScreen(): ReactNode {
  const { client, t, language, uploads } = useEnvironment();
  const { width } = useBodySize();
  const { data, error } = useLoad(
    (signal) => client.api.files.list({ status: ['uploading'], page_size: 200 }, { signal }),
    {
      refreshMs: () => (uploads.isBusy ? REFRESH_MS.busy : REFRESH_MS.idle),
    },
  );
  const moving = [...uploads.moving.values()];
  const others =
    data?.results.filter((file) => !moving.some(({ name }) => name === file.original_file_name)) ?? [];
  const section = (title: string, lines: Line[]) => (lines.length > 0 ? [heading(title), ...lines, []] : []);
  const lines = [
    ...section(
      t('tui:uploads.moving'),
      moving.map(({ name, fraction, state, detail }) => [
        ` ${fit(name, NAME_WIDTH)} ${bar(fraction, 12)} ${fit(`${Math.floor(fraction * 100)}%`, 4, true)} ${detail || state}`,
      ]),
    ),
    ...section(
      t('tui:uploads.unfinished'),
      others.map((file) => [
        ` ${fit(file.original_file_name, NAME_WIDTH)} ${formatBytes(file.client_size, language)}`,
      ]),
    ),
    ...section(
      t('tui:uploads.ended'),
      uploads.history.toReversed().flatMap((line) => wrap(line, width - 1).map((part) => [` ${part}`])),
    ),
  ];
  const idle = wrap(t(uploads.isBusy ? 'tui:loading' : 'tui:uploads.none'), width).map((line) => [line]);
  return <TextScreen lines={lines.length > 0 ? lines : idle} error={error} bindings={[]} />;
}
