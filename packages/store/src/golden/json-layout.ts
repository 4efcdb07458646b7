/** The ways in which servers space JSON. A body that keeps to one can be stored indented, and still read back exactly. */
export const LAYOUTS = ['compact', 'spaced', 'indent 2', 'indent 4', 'indent tab'] as const;
export type Layout = (typeof LAYOUTS)[number];

/** Or else the indents of a deeply nested body would be hundreds of times its size. */
const DEEPEST_INDENT = 32;

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\[\s*\]|\{\s*\}|[[\]{},:]|\s+/g;

/** Respaces valid JSON and leaves every token as it is written. `margin` starts each line after the first. */
export function layOut(json: string, layout: Layout, margin = ''): string {
  const unit = { compact: '', spaced: '', 'indent 2': '  ', 'indent 4': '    ', 'indent tab': '\t' }[layout];
  const space = layout === 'compact' ? '' : ' ';
  let depth = 0;
  const line = (): string => (unit ? `\n${margin}${unit.repeat(Math.min(depth, DEEPEST_INDENT))}` : '');
  return json.replace(TOKEN, (token) => {
    switch (token) {
      case '{':
      case '[':
        depth++;
        return token + line();
      case '}':
      case ']':
        depth--;
        return line() + token;
      case ',':
        return `,${line() || space}`;
      case ':':
        return `:${space}`;
      default:
        return token[0] === '"' ? token : token.replace(/\s/g, '');
    }
  });
}
