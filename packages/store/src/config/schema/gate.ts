import type { CheckConfig, GateConfig, OutOfScope, PriorityCase, Waiver } from '#core';
import {
  count,
  duration,
  flag,
  list,
  object,
  oneOrMore,
  orText,
  type Setting,
  shaped,
  share,
  text,
  when,
} from './parts.js';

const words = shaped('\\S', 'some text');
const symptom: Setting = [text, 'How a user would first notice that it no longer holds'];

export const check = object<CheckConfig>(
  {
    id: [
      shaped('^[A-Za-z\\d][\\w-]{0,79}$', 'a name of letters, digits and dashes'),
      'Its name for `equiv sign`: letters, digits, dashes and underscores',
    ],
    behaviour: [words, 'What must hold on B'],
    protocol: [words, 'The steps by which a person finds out'],
    symptom,
    group: [text, 'The group whose gate it holds', 'every group'],
    covers: [
      list(shaped('^[A-Za-z]+ +\\S', 'an endpoint such as "POST /orders"')),
      'The write endpoints whose side effects it checks, such as `POST /orders`',
    ],
    anyBuild: [flag, 'The signature outlasts the build that it was given for', '`false`'],
  },
  'id',
  'behaviour',
  'protocol',
);

export const priority = orText(
  object<PriorityCase>(
    { case: [text, 'The name of a golden case'], behaviour: [text, 'What it guards'], symptom },
    'case',
  ),
);

/** By criterion: its settings under `gate`, which a waiver may lower. */
const THRESHOLDS: Record<'audit' | 'shadow' | 'latency', Setting> = {
  shadow: [
    object<GateConfig['shadow']>({
      duration: [duration, 'How long the proxy must have run since an endpoint last diverged', '`24h`'],
      samples: [count(1), 'How many exchanges each endpoint needs in that time', '`300`'],
      maxUnverified: [share, 'The share of exchanges that may be unverified', '`0.05`'],
    }),
    'How much live traffic is enough',
  ],
  latency: [
    object<GateConfig['latency']>({
      ratio: [{ type: 'number', minimum: 1 }, "How many times A's time B may take", '`1.25`'],
      slack: [duration, 'How much longer than A it may take, whatever the ratio', '`10ms`'],
      percentiles: [
        { ...list({ type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 100 }), minItems: 1 },
        'The percentiles that are judged',
        '`[50, 95]`',
      ],
      samples: [count(1), 'How many timed requests each endpoint needs', '`30`'],
    }),
    "Judges B's times against A's at each endpoint, even as `{}`",
    'not judged',
  ],
  audit: [
    object<GateConfig['audit']>(
      { score: [{ type: 'number', minimum: 0, maximum: 100 }, 'The score that each group needs, from 0 to 100'] },
      'score',
    ),
    'Holds the suite to a score of `equiv audit`',
    'any score passes',
  ],
};

const scope: Record<keyof OutOfScope, Setting> = {
  endpoint: [oneOrMore, 'Endpoints as the report prints them. Only `*` is a wildcard', 'all'],
  group: [text, "A group's endpoints", 'all'],
  reason: [shaped('\\S', 'a reason, in words'), 'Why. The report prints it beside the verdict'],
  until: [text, 'Its last day, in UTC, as `YYYY-MM-DD`', 'no end'],
};

const waiver = {
  ...object<Waiver>(
    {
      criterion: [text, 'The criterion that is waived: any but `suite` and `findings`'],
      ...scope,
      lower: [
        { type: 'object', minProperties: 1 },
        'Settings in place of those of `gate.shadow`, `gate.latency` or `gate.audit`',
        'waived outright',
      ],
    },
    'criterion',
    'reason',
  ),
  allOf: Object.entries(THRESHOLDS).map(([name, [lower]]) =>
    when({ properties: { criterion: { const: name } } }, { properties: { lower } }),
  ),
  dependencies: {
    lower: {
      properties: {
        criterion: {
          pattern: `^(${Object.keys(THRESHOLDS).join('|')})$`,
          expected: `one of ${Object.keys(THRESHOLDS).join(', ')} in a waiver that has "lower"`,
        },
      },
    },
  },
};

export const gate = object<GateConfig>({
  ...THRESHOLDS,
  maxAge: [duration, 'How old the newest suite and shadow evidence may be', '`24h`'],
  environments: [list(text), "Evidence from these environments counts, whatever B's address was there"],
  waivers: [list(waiver), 'Criteria that are waived or lowered'],
  outOfScope: [
    list(object<OutOfScope>(scope, 'reason')),
    'Endpoints that need no golden and no traffic. Each entry has an `endpoint` or a `group`',
  ],
});
