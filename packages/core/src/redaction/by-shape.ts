import { isKind, JWT } from '../tokens/kinds.js';
import { looksRandom } from '../tokens/random.js';
import type { FoundSecret } from './find-secrets.js';
import { matchedGroup, matchesAt } from './matches.js';

export const CARD_DIGITS = String.raw`[3-6]\d{3}(?:[ -]?\d){9,15}`;

/** What comes before a path segment that lets its holder in. */
const PATH_WORD =
  '[\\w-]{0,20}(?:token|secret|api-?key)|reset(?:[-_]password)?|password[-_/]reset|verify(?:-email)?|confirm|activate|magic(?:-link)?|invite|unsubscribe';

/** Each pattern, after all that a match of it may begin with. One may also begin at the slash before a secret's name. */
const SHAPES: [leads: string[], pattern: string][] = [
  [['eyJ'], `(?<jwt>${JWT})`],
  [['Bearer ', 'Basic '], String.raw`(?:Bearer|Basic) (?<authorization>(?=[\w+/=.~-]{0,60}[\d=])[\w+/=.~-]{8,})`],
  [['://'], String.raw`://[^\s/:@"'<>]{1,100}:(?<password>[^\s/@"'<>]{1,200})@`],
  [['://'], String.raw`://(?<userinfo>[\w.~%-]{16,200}):?@`],
  [
    ['/reset', '/password', '/verify', '/confirm', '/activate', '/magic', '/invite', '/unsubscribe'],
    String.raw`/(?:${PATH_WORD})/(?<segment>[\w.~=%-]{16,})`,
  ],
  [
    ['/bot', 'hooks.slack', '/api/webhooks'],
    String.raw`(?:/bot(?=\d+:)|hooks\.slack\.com/services/\w+/\w+/|/api/webhooks/\d+/)(?<webhook>[\w:-]{20,})`,
  ],
  [
    ['sk_', 'rk_', 'ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_', 'xox', 'AKIA', 'AIza'],
    String.raw`(?<key>(?:[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|xox[abps]-|AKIA|AIza)[\w-]{16,})`,
  ],
  [['PRIVATE KEY'], 'PRIVATE KEY-----(?<privateKey>[^-]+)-----END'],
  [['?key=', '&key=', '?app', '&app'], String.raw`[?&](?:key|app[-_]?key|appid|APPID)=(?<apiKey>[\w-]{16,})`],
  [
    ['card', 'pan"', 'pan='],
    String.raw`(?:[Cc]ard\w{0,8}|pan|[Cc]ard"\s*:\s*\{[^{}]{0,200}"number)(?:"\s*:\s*"|=)(?<card>${CARD_DIGITS})`,
  ],
  [['?code=', '&code='], String.raw`[?&]code=(?<code>[\w-]{16,})`],
];
const SHAPED = new RegExp(SHAPES.map(([, pattern]) => pattern).join('|'), 'dy');
export const SHAPE_LEADS = SHAPES.flatMap(([leads]) => leads);

export function shaped(text: string, starts: readonly number[]): FoundSecret[] {
  return [...matchesAt(SHAPED, text, starts)].flatMap((match) => {
    const [name, start, end] = matchedGroup(match);
    const value = text.slice(start, end);
    const plain = (name === 'segment' || name === 'userinfo') && !looksRandom(value) && !isKind('uuid', value);
    return plain || value.includes('{{') || value.includes('REDACTED-')
      ? []
      : [{ start, end, name: name === 'segment' ? 'path-token' : name, value }];
  });
}
