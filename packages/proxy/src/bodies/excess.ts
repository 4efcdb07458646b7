import { bodyTypeOf, excessOf, formatOf, type Observation } from '#core';

/** Far lower than outside the proxy. Two trees of such a size take about 100 MB, and some seconds to compare. */
const MOST = { values: 1_000_000, tags: 100_000 };
/** Each of the other formats takes several times as long for a value. */
const MOST_IN_RECORDS = { ...MOST, values: 250_000 };
/** HTML's parser takes some 30 bytes for a character, and a multipart body may hold HTML. */
const LONGEST_PAGE_MIB = 2;

/** Why the proxy does not read a decoded answer's body in its format, if it does not. It is told without parsing. */
export function whyNotRead(decoded: Observation): string | undefined {
  if (decoded.kind !== 'answer' || decoded.body.length <= MOST.tags) return undefined;
  const type = bodyTypeOf(decoded.headers);
  const format = formatOf(type);
  if ((format?.name === 'html' || format?.name === 'multipart') && decoded.body.length > LONGEST_PAGE_MIB << 20)
    return `a body is more than ${LONGEST_PAGE_MIB} MiB of ${format.title}, which is the proxy's limit`;
  const excess = excessOf(decoded.body, type, format?.name === 'json' || format?.markup ? MOST : MOST_IN_RECORDS);
  return excess && `a body ${excess}, which is the proxy's limit`;
}
