export const isCallPart = (name: string): boolean => name.startsWith('call:');

/** The part that says why a write's rows are not known. It is never compared. */
export const UNREAD_ROWS = 'unread-rows';

/** Whether a part is kept only to answer calls from. It is never compared, learned from or shown. */
export const isPlaybackPart = (name: string): boolean => name.startsWith('reply:') || name.startsWith('startup:');

/** Whether a part, or a place in one, is a side effect, which no client sees. */
export const isEffect = (name: string): boolean => isCallPart(name) || name.startsWith('table:');

export const dependencyOf = (part: string): string => part.slice(part.indexOf(':') + 1);
