import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** The bundle's tree before it is packed. Files stand in it as links, so a genome is read once and never copied. */
export class Layout {
  constructor(readonly root: string) {}

  private async place(name: string): Promise<string> {
    const path = join(this.root, name);
    await mkdir(dirname(path), { recursive: true });
    return path;
  }

  async link(name: string, source: string): Promise<void> {
    await symlink(source, await this.place(name));
  }

  async writeJson(name: string, content: unknown): Promise<void> {
    await writeFile(await this.place(name), `${JSON.stringify(content, null, 2)}\n`);
  }

  /** A shell script, one folder down, whose `command` finds the bundle's top in `$root`. */
  async writeScript(name: string, command: string): Promise<void> {
    const script = [
      '#!/bin/sh',
      'self=$0',
      '[ ! -h "$self" ] || self=$(readlink -f "$self")',
      'case $self in /*) ;; *) self=./$self ;; esac',
      'root=$(cd -P "${self%/*}/.." && pwd) || exit',
      `exec ${command} "$@"`,
    ];
    await writeFile(await this.place(name), `${script.join('\n')}\n`, { mode: 0o755 });
  }
}
