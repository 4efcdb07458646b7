/** Whether a text is only words and numbers, with signs between them. */
export const isWords = (text: string): boolean =>
  text.split(/[^\p{L}\d]+/u).every((word) => /^(?:\p{Lu}?\p{Ll}*|\p{Lu}+|\d+)$/u.test(word));
