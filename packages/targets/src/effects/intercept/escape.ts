/** Marks a request that is no call, but tells a stand-in that a side's thread or process was refused a way round it. */
export const ESCAPE_HEADER = 'equiv-escaped';
