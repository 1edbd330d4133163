// Fills Word templates. docx-templates would run a template's commands as JavaScript; here they are only looked up.
import { randomUUID } from 'node:crypto';
import { createReport, listCommands } from 'docx-templates';
import JSZip from 'jszip';
import { errorText, InputError } from '../../../core/errors.js';
import { translator, type Language } from '../../../core/i18n/translate.js';
import { openZip } from '../../../genomics/decoding/zip.js';
import { LIST_FIELDS, TEXT_FIELDS, type ReportText } from './fields.js';
import { withRequiredParts } from './word-required.js';
import { readParagraphs, requireClosedBlocks, requireNothingDropped, requireWholeTags } from './word-tags.js';
import { visibleText } from './word-visible.js';
import { withoutControlCharacters } from './word-xml.js';

const MEGABYTE = 1024 ** 2;
export const MAX_UNPACKED_BYTES = 40 * MEGABYTE;
/** The XML is parsed for every report, unlike the pictures and fonts. */
export const MAX_XML_BYTES = 4 * MEGABYTE;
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

const brokenTemplate = (file: string, cause: unknown) =>
  new InputError('report:template.broken', { file, reason: errorText(cause).slice(0, 300) }, { cause });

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
    throw brokenTemplate(file, cause);
  }
}

/** Whatever the template, no draft passes for a signed report, and none lacks its outcome, findings, limitations or signatures. */
export async function renderDocx(
  template: { name: string; bytes: Uint8Array },
  text: ReportText,
  language: Language,
): Promise<Buffer> {
  requireNothingDropped(await readParagraphs(await JSZip.loadAsync(template.bytes)), template.name);
  const { notices: _, ...fields } = text;
  const outcomeMark = randomUUID();
  const data = { ...fields, outcome: text.outcome + outcomeMark };
  const zip = await JSZip.loadAsync(await fill(template.bytes, data, template.name));
  const filled = new Map<string, string>();
  for (const part of zip.file(/\.xml$/i)) filled.set(part.name, await part.async('string'));
  for (const [name, xml] of filled) {
    if (!MAIN_PART.test(name)) continue;
    const visible = await visibleText(zip, name, xml);
    filled.set(name, withRequiredParts(xml, { visible, outcomeMark }, text, translator(language)));
  }
  for (const [name, xml] of filled)
    if (MAIN_PART.test(name) || xml.includes(outcomeMark))
      zip.file(name, xml.replaceAll(outcomeMark, ''), { createFolders: false });
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

/** Unpacks it as docx-templates will, with the same library, but under limits. */
async function checkPackage(bytes: Buffer, file: string): Promise<void> {
  try {
    const zip = await openZip(bytes, file, MAX_UNPACKED_BYTES);
    let xmlBytes = 0;
    for (const name of zip.names)
      for await (const chunk of zip.read(name))
        if (/\.xml$/i.test(name) && (xmlBytes += chunk.length) > MAX_XML_BYTES)
          throw new InputError('decoding:tooLarge', { file, megabytes: MAX_XML_BYTES / MEGABYTE });
    if (!zip.names.some((name) => MAIN_PART.test(name)))
      throw new InputError('report:template.notDocx', { file });
    if (zip.names.some((name) => /vbaProject/i.test(name)))
      throw new InputError('report:template.macros', { file });
  } catch (cause) {
    throw cause instanceof InputError
      ? cause
      : new InputError('report:template.notDocx', { file }, { cause });
  }
}

/** Fills it once with every field set and every list two rows long, which reaches each of its commands. */
export async function checkTemplate(bytes: Buffer, file: string): Promise<void> {
  await checkPackage(bytes, file);
  const broken = (cause: unknown): never => {
    throw brokenTemplate(file, cause);
  };
  const paragraphs = await readParagraphs(await JSZip.loadAsync(bytes)).catch(broken);
  requireWholeTags(paragraphs, file);
  const commands = await listCommands(new Uint8Array(bytes).buffer, DELIMITERS).catch(broken);
  const other = commands.find(({ type }) => !COMMANDS.includes(type));
  if (other) throw new InputError('report:template.unknownField', { file, command: other.raw.slice(0, 100) });
  const named = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, name]));
  const lists = Object.entries(LIST_FIELDS).map(
    ([list, columns]) => [list, [named(columns), named(columns)]] as const,
  );
  await fill(bytes, { ...named(TEXT_FIELDS), ...Object.fromEntries(lists) }, file).catch((error: unknown) => {
    // The library does not say where a block is left open.
    if (error instanceof InputError && error.key === 'report:template.broken')
      requireClosedBlocks(paragraphs, file);
    throw error;
  });
  requireClosedBlocks(paragraphs, file);
}
