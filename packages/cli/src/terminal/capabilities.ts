const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Whether a stream is a terminal that acts on control sequences. */
export const canRedraw = (stream: NodeJS.WriteStream): boolean => stream.isTTY && TERM !== 'dumb';

export const coloured = !NO_COLOR && (FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : canRedraw(process.stdout));

/** How wide a line may be. A terminal that does not know its size says 0. */
export const columnsOf = (stream: NodeJS.WriteStream): number => (stream.isTTY && stream.columns) || Infinity;
