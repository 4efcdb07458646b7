import { lineCounter } from '../line-counter.js';
import { givenEnvironment } from '../postman/environments.js';
import type { ReadCase, Reader } from '../reader.js';
import { chooseEnvironment } from '../written/environment.js';
import { Unsendable } from '../written/unsendable.js';
import { WrittenFile } from '../written/written-file.js';
import { readBash } from './bash.js';
import { readCmd, shellOf } from './cmd.js';
import { Cursor } from './command.js';
import { Session } from './session.js';

/** A terminal's prompt, or a mark of a list or a quotation. */
const PROMPT = String.raw`(?:(?:\([\w.-]+\) )?(?:\[?[\w.-]+@[^\n$#%]{1,100})?[$%❯➜>]|\[?[\w.-]+@[^\n$#%]{1,100}#|[-*]|\d+\.)[ \t]+|(?:PS )?[A-Z]:\\[^>\n]*>[ \t]*`;
const BEFORE_CURL = String.raw`(?:(?:sudo|time|if|then|do|call)[ \t!]+|(?:export )?\w+=[^\n]{0,300}?[( ]|(?:echo|cat|for|while) [^\n]{0,2000}?(?:\||\bdo) *)?`;
const CURL = String.raw`@?(?:/[\w/]+/)?curl(?:\.exe)?`;
const FIRST_WORD = String.raw`[ \t\u00a0]+(?:["'$%^/[\\\x60{\u2018-\u201f]|--?[a-zA-Z#]|\w+://|localhost|[\w.-]+[.:]\w)`;
const HAS_COMMAND = new RegExp(String.raw`^[ \t]*(?:${PROMPT})?${BEFORE_CURL}${CURL}${FIRST_WORD}`, 'im');
const LEAD = new RegExp(String.raw`[ \t]*(${PROMPT})?`, 'y');
/** A line that is worth splitting into words. Prose is not: its apostrophes would swallow what follows. */
const STATEMENT = new RegExp(
  String.raw`^(?:${CURL}(?:${FIRST_WORD}|$)|(?:(?:export|local|readonly|set) +"?)?[A-Za-z_]\w*=|for \w+ in |read |cat .*<<|\$\{?\w*curl)|(?:[|;&({]|\b(?:sudo|time|if|then|else|do|while|until|call|env))[ \t!]*${CURL}${FIRST_WORD}|^(?:echo|cat) .*[|\\]$`,
  'i',
);
const SILENT = /^(?:$|#|\/\/|::|rem\b|```|~~~|@?echo\b|set [-+]|(?:fi|done|then|do|else|esac|[{}])$)/i;
const CMD_FILES = ['.bat', '.cmd'];

export interface Pasted {
  /** With `\n` for each line end. */
  text: string;
  /** The line that it starts on. Default: 1. */
  line?: number;
  /** The name of its cases. */
  name?: string;
  extension?: string;
}

/** Adds the cURL commands in a text to a file's cases, and gives those. */
export function addCommands(session: Session, { text, line: first = 1, name, extension = '' }: Pasted): ReadCase[] {
  const [cursor, lineAt] = [new Cursor(text, 0), lineCounter(text, first)];
  const { file } = session;
  const usual = CMD_FILES.includes(extension) ? 'cmd' : shellOf(text);
  const all: ReadCase[] = [];
  let [latest, skipping]: [ReadCase[], boolean] = [[], false];
  while (!cursor.done) {
    const prompted = cursor.take(LEAD)?.[1] !== undefined;
    const start = cursor.at;
    const written = cursor.take(/[^\n]*\n?/y)?.[0].trim() ?? '';
    if (!/^(?:#|\/\/|::|rem )/i.test(written) && STATEMENT.test(written)) {
      const isCmd = (shellOf(written) ?? usual) === 'cmd';
      const { commands, end } = isCmd ? readCmd(text, start) : readBash(text, start, prompted);
      const added = session.run(commands, { name, lineAt });
      latest = added ?? [];
      // Prose that looked like a statement must not take the commands below it for a quotation.
      if (latest.length > 0 || !HAS_COMMAND.test(text.slice(cursor.at, end))) cursor.at = Math.max(end, cursor.at);
      all.push(...latest);
      skipping = false;
      if (added || SILENT.test(written)) continue;
    }
    if (latest.length > 0 && !prompted && /^--?[a-zA-Z][\w-]*(?:\s|$)/.test(written)) {
      const fault = new Unsendable(
        'this option is cut off from the cURL command above it',
        'End each line but the last with \\ (in cmd, ^)',
      );
      fault.line = lineAt(start);
      for (const read of latest) file.blame(read, fault);
    } else if (!SILENT.test(written)) {
      // In a page of notes, prose is no entry. Elsewhere one mention does for the lines that follow each other.
      const mentionsCurl = /\bcurl\s+\S*(?:-|:\/\/)|\bcurl\s+["'$]/.test(written);
      if (mentionsCurl || (!skipping && extension !== '.md'))
        file.skip(lineAt(start), 'this line is not a cURL command');
      [latest, skipping] = [[], true];
    }
  }
  return all;
}

const EXTENSIONS = ['.curl', '.txt', '.sh', ...CMD_FILES];

export const curlReader: Reader = {
  title: 'cURL commands',
  extensions: EXTENSIONS,
  recognises: (input) =>
    input.extension === '.curl' ||
    (!/^\.(?:json|ya?ml|har|log)$/.test(input.extension) && HAS_COMMAND.test(input.head)),
  read({ text, extension }, context) {
    const file = new WrittenFile(context, {
      environment: chooseEnvironment(
        { shared: new Map(), named: givenEnvironment(context) ?? [] },
        context.env,
        context.file,
      ),
      advice: () => 'Set it in the environment',
    });
    addCommands(new Session(file), { text: text.replace(/\r\n?/g, '\n'), extension });
    return file.finish();
  },
};
