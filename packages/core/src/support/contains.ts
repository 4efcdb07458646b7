/** The signs of usual bodies, from common to rare. Any other is rarer still. */
const BY_FREQUENCY = '" e0t:a,1irons2dlc3uf456789pm-bhg._/ywvk';
/** Node looks for a text of this length by its first byte alone, which is many times faster if that byte is rare. */
const PROBE = 6;

const rarity = (sign: string): number => BY_FREQUENCY.indexOf(sign) >>> 0;

/** `bytes.includes(text)`, but quicker where the text is not there. */
export function contains(bytes: Buffer, text: string): boolean {
  let rarest = 0;
  for (let at = 1; at < text.length - 2; at++)
    if (rarity(text[at] as string) > rarity(text[rarest] as string)) rarest = at;
  const probe = text.slice(rarest, rarest + PROBE);
  // A cut through a pair of surrogates would give other bytes.
  return (Buffer.byteLength(probe) > probe.length || bytes.includes(probe)) && bytes.includes(text);
}
