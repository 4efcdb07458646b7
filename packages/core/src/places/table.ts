import type { TableConfig } from '../vocabulary/data.js';
import { inPart, printPlace } from './print.js';

/** Stands where the method does in the name of a table's endpoint. */
export const TABLE = 'TABLE';

export const tableEndpoint = (table: string): string => `${TABLE} ${table}`;

export const isTableEndpoint = (endpoint: string): boolean => endpoint.startsWith(`${TABLE} `);

/** The place of a table, or of one of its columns, as findings and rules name it. */
export function tablePlace(table: string, column?: string): string {
  return inPart(`table:${table}`, printPlace(column === undefined ? ['body'] : ['body', column], false));
}

/** Whether a table holds a group's gate. With no group, that of the whole migration is meant. */
export function holdsGroup(settings: string | TableConfig | undefined, group: string | undefined): boolean {
  return group === undefined || typeof settings !== 'object' || (settings.group ?? group) === group;
}
