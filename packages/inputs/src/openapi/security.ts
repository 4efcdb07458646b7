import type { SecurityScheme } from '#core';
import { type Entries, entriesIn, listIn, textIn } from '../loose.js';
import type { Document } from './document.js';
import { placeIn } from './messages.js';
import type { References } from './references.js';

function schemeOf(name: string, raw: Entries): SecurityScheme[] {
  const { type, scheme, name: field } = raw;
  const place = placeIn(raw);
  const kind = `${type}`.toLowerCase();
  // A client certificate is the target's own setting.
  if (kind === 'mutualtls') return [];
  if (kind === 'apikey')
    return [{ name, in: place === 'query' || place === 'cookie' ? place : 'header', field: textIn(field) ?? name }];
  const word = kind === 'basic' ? kind : (textIn(scheme) ?? 'bearer');
  return [{ name, in: 'header', field: 'Authorization', prefix: word.replace(/^./, (first) => first.toUpperCase()) }];
}

/** The ways to be let in to an operation. An empty one stands for having no credentials. */
export function securityOf(operation: Entries, main: Document, references: References): SecurityScheme[][] {
  const root = entriesIn(main.value);
  const declared = references.follow(root.securityDefinitions ?? entriesIn(root.components).securitySchemes, main);
  return listIn(operation.security ?? root.security).map((way) =>
    Object.keys(entriesIn(way)).flatMap((name) =>
      schemeOf(name, (declared && references.follow(declared.value[name], declared.document)?.value) ?? {}),
    ),
  );
}
