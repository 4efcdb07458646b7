/** Whether a text is only words and numbers, with signs between them. */
export const isWords = (text: string): boolean =>
  text.split(/[^\p{L}\d]+/u).every((word) => /^(?:\p{Lu}?\p{Ll}*|\p{Lu}+|\d+)$/u.test(word));

/** Whether a text is several short words and numbers, as a slug or a path is. Chance may well make such a text in capitals. */
export const isPhrase = (text: string): boolean =>
  /^(?:[^\p{L}\d]*(?:\p{L}{1,14}|\d{1,4})(?![\p{L}\d])){2,20}[^\p{L}\d]*$/u.test(text) &&
  /[a-z]{3}/.test(text) &&
  /[^\p{L}\d]/u.test(text) &&
  isWords(text);
