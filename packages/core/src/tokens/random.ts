function classOf(code: number): number {
  if (code >= 48 && code <= 57) return 1;
  if (code >= 65 && code <= 90) return 2;
  return code >= 97 && code <= 122 ? 3 : 0;
}

/** Whether a text is too long and too jumbled to be a word, a name or a slug. */
export function looksRandom(text: string): boolean {
  if (text.length < 12 || /[^\w+/=%.~-]/.test(text)) return false;
  // A document's revision has a counter before its hex.
  const hex = /^(?:\d{1,6}-)?([\da-f]{16}[\da-f]*)$/i.exec(text)?.[1];
  if (hex) return /\D/.test(hex) && /\d/.test(hex);
  if (text.length >= 20 && /^(?:[a-z\d]+|[A-Z\d]+)$/.test(text) && /\d[A-Za-z]/.test(text)) return true;
  const counts = [0, 0, 0, 0];
  let changes = 0;
  let previous = 0;
  for (let at = 0; at < text.length; at++) {
    const current = classOf(text.charCodeAt(at));
    counts[current] = (counts[current] as number) + 1;
    if (current && previous && current !== previous) changes++;
    previous = current;
  }
  const [, digits = 0, upper = 0] = counts;
  if (digits > 0 && changes >= Math.max(4, text.length / 5)) return true;
  return text.length >= 16 && upper >= text.length * 0.25 && changes >= text.length / 4;
}

/** Whether a text is words run together, such as `not-implemented` or `InternalServerError`. */
export function looksWorded(text: string): boolean {
  return (
    text.length >= 10 &&
    /^(?:[A-Z]?[a-z]{2,}(?:(?:[-_][A-Za-z]|[A-Z][a-z])[a-z]+)+|[A-Z]{2,}(?:_[A-Z]{2,})+)$/.test(text)
  );
}
