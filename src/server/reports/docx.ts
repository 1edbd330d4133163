// Fills Word templates. docx-templates would run a template's commands as JavaScript; here they are only looked up.
import { randomUUID } from 'node:crypto';
import { createReport, listCommands } from 'docx-templates';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { errorText, InputError } from '../../core/errors.js';
import { checkUnpackedSize } from '../../genomics/decoding/unpacked-size.js';
import { LIST_FIELDS, TEXT_FIELDS, type ReportText } from './fields.js';
import { noticeParagraph, withoutControlCharacters } from './word-xml.js';

const MEGABYTE = 1024 ** 2;
const MAX_UNPACKED_BYTES = 40 * MEGABYTE;
/** The XML is parsed for every report, unlike the pictures and fonts. */
const MAX_XML_BYTES = 4 * MEGABYTE;
/** Ends loops nested without reason. The library's own million is too few for a panel with thousands of hotspots. */
const MAX_STEPS = 5_000_000;
const MAIN_PART = /^word\/document\d*\.xml$/;

const DELIMITERS: [string, string] = ['{{', '}}'];
const COMMANDS = ['INS', 'FOR', 'END-FOR', 'IF', 'END-IF'];
/** `sample`, `$row.gene`, or `findings.length` for an IF. */
const FIELD_NAME = /^(\$\w+|[a-z]\w*)(?:\.(\w+))?$/;

function lookUp(values: Record<string, unknown>, code: string): unknown {
  const [, name = '', column] = FIELD_NAME.exec(code.trim()) ?? [];
  const own = (holder: unknown, key: string): unknown =>
    typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key)
      ? Reflect.get(holder, key)
      : undefined;
  const value = column ? own(own(values, name), column) : own(values, name);
  return typeof value === 'string' ? withoutControlCharacters(value) : value;
}

async function fill(template: Uint8Array, data: object, file: string): Promise<Uint8Array> {
  let unknown: string | undefined;
  try {
    return await createReport({
      template,
      data,
      cmdDelimiter: DELIMITERS,
      // With the default, `||` in a patient's text would begin raw XML.
      literalXmlDelimiter: randomUUID(),
      processLineBreaksAsNewText: true,
      maximumWalkingDepth: MAX_STEPS,
      runJs: ({ sandbox }) => {
        const code = sandbox.__code__ ?? '';
        const result = lookUp(sandbox, code);
        if (result === undefined) throw new Error((unknown = code));
        return { modifiedSandbox: sandbox, result };
      },
    });
  } catch (cause) {
    if (unknown !== undefined)
      throw new InputError('report:template.unknownField', { file, command: unknown.slice(0, 100) });
    throw new InputError(
      'report:template.broken',
      { file, reason: errorText(cause).slice(0, 300) },
      { cause },
    );
  }
}

/** The notices go above whatever the template has, so that no draft can pass for a signed report. */
export async function renderDocx(
  template: { name: string; bytes: Uint8Array },
  text: ReportText,
): Promise<Buffer> {
  const { notices, ...fields } = text;
  const parts = unzipSync(await fill(template.bytes, fields, template.name));
  for (const [name, bytes] of Object.entries(parts).filter(([name]) => MAIN_PART.test(name))) {
    parts[name] = strToU8(
      strFromU8(bytes).replace(/<w:body[^>]*>/, (body) => body + notices.map(noticeParagraph).join('')),
    );
  }
  return Buffer.from(zipSync(parts));
}

function checkPackage(bytes: Buffer, file: string): void {
  checkUnpackedSize(bytes, file, MAX_UNPACKED_BYTES);
  const parts: { name: string; originalSize: number }[] = [];
  try {
    unzipSync(bytes, { filter: (part) => parts.push(part) < 0 });
  } catch (cause) {
    throw new InputError('report:template.notDocx', { file }, { cause });
  }
  if (!parts.some(({ name }) => MAIN_PART.test(name)))
    throw new InputError('report:template.notDocx', { file });
  if (parts.some(({ name }) => /vbaProject/i.test(name)))
    throw new InputError('report:template.macros', { file });
  for (const [pattern, limit] of [
    [/./, MAX_UNPACKED_BYTES],
    [/\.xml$/i, MAX_XML_BYTES],
  ] as const) {
    const size = parts.reduce(
      (sum, { name, originalSize }) => sum + (pattern.test(name) ? originalSize : 0),
      0,
    );
    if (size > limit) throw new InputError('decoding:tooLarge', { file, megabytes: limit / MEGABYTE });
  }
}

/** Fills it once with every field set and every list two rows long, which reaches each of its commands. */
export async function checkTemplate(bytes: Buffer, file: string): Promise<void> {
  checkPackage(bytes, file);
  const commands = await listCommands(new Uint8Array(bytes).buffer, DELIMITERS).catch((cause: unknown) => {
    throw new InputError(
      'report:template.broken',
      { file, reason: errorText(cause).slice(0, 300) },
      { cause },
    );
  });
  const other = commands.find(({ type }) => !COMMANDS.includes(type));
  if (other) throw new InputError('report:template.unknownField', { file, command: other.raw.slice(0, 100) });
  const named = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, name]));
  const lists = Object.entries(LIST_FIELDS).map(
    ([list, columns]) => [list, [named(columns), named(columns)]] as const,
  );
  await fill(bytes, { ...named(TEXT_FIELDS), ...Object.fromEntries(lists) }, file);
}
