/** For each letter from a to z, those that often follow it in English. */
const FOLLOWERS = [
  'bcdfgiklmnprstuvy aeilorsuy acehiklortu adeiorsuy acdefglmnprstvwxy aefilortu aehilnoru aeiortu',
  'acdefglmnoprstvz aeou aeis adeilostuy abeimopsu acdefgiknostuvy abcdfgklmnoprstuvwx adehiloprstu u',
  'acdegikmnoprstuvy acehiklmopstuy acehilorstuwy abcdegilmnprst aeio aehinos eipt eos ae',
]
  .join(' ')
  .split(' ');

const FEWEST_PAIRS = 9;

/** A unit after a number, or a quarter or a version before one. */
const ABBREVIATION = /(?<=\d)(?:[kmgt]b|[cm]m|ml|kg)|(?<![A-Z])[QV](?=\d)|(?<![A-Za-z])[qv](?=\d)/g;
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;

/** Whether a text is nothing but words and short numbers run together, such as `Report2023Q1DraftV1`. */
export function isSlug(text: string): boolean {
  if (text.length > 100 || /[^\w-]|\d{5}/.test(text)) return false;
  // A word with a few random signs joined on often reads well around one number, and seldom around two.
  if (!/\d\D+\d/.test(text)) return false;
  let pairs = 0;
  for (const word of text.replace(ABBREVIATION, '-').match(WORD) ?? []) {
    if (word.length < 3) return false;
    const letters = word.toLowerCase();
    for (let at = 1; at < letters.length; at++, pairs++)
      if (!FOLLOWERS[letters.charCodeAt(at - 1) - 97]?.includes(letters.charAt(at))) return false;
  }
  return pairs >= FEWEST_PAIRS;
}
