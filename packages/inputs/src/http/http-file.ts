import { isUtf8 } from 'node:buffer';
import { asBytes, type Header, type HttpRequest, headerOf } from '#core';
import { asBody, bytesOfFile } from '../body.js';
import { addCommands } from '../curl/curl-file.js';
import { Session } from '../curl/session.js';
import type { ReadCase, Reader } from '../reader.js';
import { type Script, Scripts } from '../scripts/scripts.js';
import { environmentAsInput } from '../written/environment.js';
import { basic, refuseAuth } from '../written/headers.js';
import { includedFile } from '../written/included-file.js';
import { splitWrittenUrl, withPlainHost } from '../written/target.js';
import { atLine, attempt, refuse, Unsendable } from '../written/unsendable.js';
import type { Variables } from '../written/variables.js';
import { WrittenFile } from '../written/written-file.js';
import { type Block, isKnownMethod, type Line, readBlocks, type WrittenScript } from './blocks.js';
import { EditorDialect } from './dialect.js';
import { isEditorEnvironment } from './environments.js';
import { asGraphql } from './graphql.js';

/** Editors let `Basic user password` stand for its base64, and work out other schemes from such words. */
function authorization(value: string, variables: Variables): string {
  const computed = /^(Digest|AWS|COGNITO|NTLM|Negotiate|openid|oauth2)\s+[^\s=,]+\s+[^\s=]/i.exec(
    value.replace(/\{\{[^{}]+\}\}/g, 'x'),
  )?.[1];
  if (computed) refuseAuth(computed);
  const [, user, password] = /^Basic\s+((?:\{\{[^{}]+\}\}|[^\s:{])+)(?:\s+|:)(.*)$/i.exec(value) ?? [];
  return user === undefined ? value : basic(`${user}:${password}`, variables);
}

function headersOf(headers: Block['headers'], variables: Variables): Header[] {
  return headers.map(({ name, value, number }) =>
    atLine(number, (): Header => {
      const filled = variables.fill(value);
      return [
        variables.fill(name),
        asBytes(name.toLowerCase() === 'authorization' ? authorization(filled, variables) : filled),
      ];
    }),
  );
}

/** JetBrains' way to write a form: `name = two words &`, with `%` before a `+`, `&`, `=` or `%` that is part of a value. */
const SPACED_FORM = /^\s*[^\s=&]+ +=/;

const withoutSpacing = (line: string): string =>
  line.trim().replace(/\{\{[^{}]*\}\}|%([%+&=])| *([&=]) *| /g, (whole, escaped, separator) => {
    if (escaped) return encodeURIComponent(escaped);
    return separator ?? (whole === ' ' ? '+' : whole);
  });

function bodyIn(lines: readonly Line[], type: string, file: WrittenFile): Pick<HttpRequest, 'body' | 'binary'> {
  const { variables, context } = file;
  if (lines.length === 0) return {};
  const isForm = /x-www-form-urlencoded/i.test(type);
  const spaced = isForm && SPACED_FORM.test(lines[0]?.text ?? '');
  const pieces = lines.map(({ text, number }) =>
    atLine(number, () => {
      const [, templated, path] = /^<(@)?\s+(\S.*)$/.exec(text.trimEnd()) ?? [];
      if (!path) return asBytes(variables.fill(spaced ? withoutSpacing(text) : text));
      const content = includedFile(file.pathOf(variables.fill(path)), context);
      if (!templated) return bytesOfFile(content);
      if (!isUtf8(content)) refuse(`the file ${path} is not UTF-8 text`, 'Save it with the UTF-8 encoding');
      return asBytes(variables.fill(new TextDecoder().decode(content)));
    }),
  );
  if (/^multipart\//i.test(type)) return asBody(`${pieces.join('\r\n')}\r\n`);
  return asBody(isForm ? pieces.join('\n').replace(/(?:(?<![ \t])[ \t]+)?\r?\n[ \t]*/g, '') : pieces.join('\n'));
}

const BARE_PATH = /^(?!localhost\/)[\w-]+\//i;

function addRequest(block: Block, file: WrittenFile, scripts: Scripts): ReadCase {
  const { method, name, stray, target } = block;
  const { variables } = file;
  // With no origin in the URL, editors take it from the Host header.
  const host = /^[/*]/.test(target.text)
    ? block.headers.find((header) => header.name.toLowerCase() === 'host')
    : undefined;
  const heading = {
    name,
    line: target.number,
    method,
    target: host && target.text !== '*' ? host.value.replace(/\/$/, '') + target.text : target.text,
  };
  const read = file.add(heading, (url) => {
    if (!isKnownMethod(method)) refuse(`${method} is not an HTTP method that equiv sends`);
    if (BARE_PATH.test(target.text))
      refuse('the first word of its URL could be a host or a part of the path', 'Start the URL with / or with http://');
    const headers = scripts.dress(
      headersOf(
        block.headers.filter((header) => header !== host),
        variables,
      ),
    );
    const request = asGraphql({
      method,
      url,
      headers,
      ...bodyIn(block.body, headerOf(headers, 'content-type') ?? '', file),
    });
    if (!stray) return request;
    return atLine(stray.number, () =>
      refuse(
        'this line does not belong to the request above it',
        'Put ### between two requests, and # before a remark. A blank line ends the headers, and starts the body',
      ),
    );
  });
  if (host && target.text === '*')
    read.origin = splitWrittenUrl(withPlainHost(variables.sketch(host.value), variables)).origin;
  return read;
}

/** A script in a file that cannot be read sets nothing, and what it would have set is reported as undefined. */
function sourcesOf(written: readonly WrittenScript[], file: WrittenFile): Script[] {
  return written.flatMap((script) => {
    if ('source' in script) return [script];
    const content = attempt(() => includedFile(script.path, file.context));
    if (!(content instanceof Unsendable)) return [{ source: content.toString(), line: script.line }];
    file.skip(script.line, `this script is not read: ${content.message}`);
    return [];
  });
}

export const httpFileReader: Reader = {
  title: '.http files',
  // Notepad adds .txt to a name that it does not know.
  extensions: ['.http', '.rest', '.http.txt'],
  recognises: ({ path }) => /\.(?:http(?:\.txt)?|rest)(?:\.gz)?$/i.test(path),
  presumes: isEditorEnvironment,
  read(input, context) {
    if (isEditorEnvironment(input)) return environmentAsInput(context.file);
    const { blocks, variables: last, others } = readBlocks(input.text);
    const dialect = new EditorDialect(context);
    const file = new WrittenFile(context, dialect);
    const [scripts, session] = [new Scripts(file), new Session(file)];
    const define = (definitions: Block['variables']): void => {
      for (const [name, value] of definitions) file.variables.define(name, { text: value });
    };
    // A variable may be used above its first definition. A later definition holds from where it stands.
    define([...blocks.flatMap((block) => block.variables), ...last].toReversed());
    for (const { number, reason } of others) file.skip(number, reason);
    for (const block of blocks) {
      const { name, target, command } = block;
      define(block.variables);
      scripts.before(sourcesOf(block.before, file));
      const read = command
        ? addCommands(session, { text: command, line: target.number, name }).at(-1)
        : addRequest(block, file, scripts);
      if (!read) continue;
      if (block.identity) read.identity = block.identity;
      if (name) dialect.requests.set(name, read);
      file.variables.forget();
      scripts.after(sourcesOf(block.after, file), read);
    }
    return file.finish();
  },
};
