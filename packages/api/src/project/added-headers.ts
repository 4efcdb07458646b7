import { type Header, withAnyPort } from '#core';
import type { Project } from './project.js';

/** The headers that the config adds to what A is sent. Of a user in A's URL, only the scheme is told. */
export function addedHeaders(project: Project): Header[] {
  const a = project.sides.targetConfig('a');
  const basic: Header[] = a && new URL(withAnyPort(a.url)).username ? [['Authorization', 'Basic user']] : [];
  return [...Object.entries(a?.headers ?? {}), ...basic];
}
