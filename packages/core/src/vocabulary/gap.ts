/** What the goldens can lack for an endpoint, or the inventory of A's data, in the order in which it is listed. */
export const GAP_TITLES = {
  unobserved: 'Known but never observed',
  'no-success': 'No case succeeded',
  'no-error': 'No error case',
  unwatched: 'Side effects not watched',
  'held-back': 'Writes held back',
  unsent: 'Not sent, or not answered',
  'unread-data': 'Stored data not read',
};

export type GapKind = keyof typeof GAP_TITLES;
