/** Gives the line of each offset. It is quick for offsets that mostly grow. */
export function lineCounter(text: string, first = 1): (offset: number) => number {
  let [at, line] = [0, first];
  return (offset) => {
    for (; at < offset; at++) if (text[at] === '\n') line++;
    for (; at > offset; at--) if (text[at - 1] === '\n') line--;
    return line;
  };
}
