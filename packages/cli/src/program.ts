import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from './commander.js';
import { EXAMPLES } from './examples.js';
import { addExamples, HELP } from './help.js';

function variable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

const upTo =
  (most: number) =>
  (text: string): number => {
    const value = Number(text.replace(/%$/, most === 100 ? '' : '%'));
    if (text.trim() === '' || !(value >= 0 && value <= most))
      throw new InvalidArgumentError(`It must be a number from 0 to ${most}.`);
    return value;
  };

function whole(text: string): number {
  if (!/^-?\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const counts = (text: string): number | number[] => (text.includes(',') ? text.split(',').map(whole) : whole(text));

const more = (text: string, earlier: string[] = []): string[] => [...earlier, text];

function once(text: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('It can be given only once.');
  return text;
}

const OPTIONS = {
  a: () => new Option('--a <url>', 'the URL or database address of A, the system that you have'),
  b: () => new Option('--b <url>', 'the URL or database address of B, the system that replaces it'),
  writes: () => new Option('--writes', 'B is disposable: send it writes'),
  writesA: () => new Option('--writes-a', 'A is disposable: send it writes'),
  var: () => new Option('--var <name=value>', "a value for an input's variable; may be repeated").argParser(variable),
  env: () => new Option('--env <name|file>', "the environment that fills the inputs' variables").argParser(once),
  origin: () => new Option('--origin <origin>', 'the origin that is being migrated, where an input names several'),
  group: () => new Option('--group <name>', 'only this group of endpoints').argParser(once),
  case: () => new Option('--case <name>', 'only this case, and what it depends on; may be repeated').argParser(more),
  evidence: () =>
    new Option('--evidence <dirs...>', "folders of evidence from other jobs or replicas, besides the project's own"),
  config: () => new Option('--config <file>', 'the config file (default: the nearest equiv.config.*)'),
  json: () => new Option('--json', 'print one JSON document and nothing else'),
};

/** The flags of `init` that answer its questions. Their order matters. */
const ANSWERS = {
  critical: 'a critical behaviour that could diverge silently, for a manual check; may be repeated',
  minor: 'a minor one, for a priority case; may be repeated',
  symptom: 'after either: how a user would first notice',
  protocol: 'after --critical: how a person checks it on B',
  case: 'after --minor: the name of the case that shows it',
};

/** The flags of a command that plays inputs on A and on B. */
const ON_BOTH_SIDES = ['a', 'b', 'writes', 'writesA', 'var', 'env', 'origin'] as const;

type Commands = typeof import('./commands.js');

/** The commands and their flags. All else loads only once a command runs, which keeps `--help` quick. */
export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('../../../package.json');
  const program = new Command('equiv')
    .description('Tells whether system B can replace system A.')
    .version(version)
    .exitOverride()
    .allowExcessArguments(false)
    .configureHelp(HELP);
  addExamples(program, EXAMPLES.equiv, 'Exit status: 0 pass, 1 fail, 2 usage, config or input error, 3 unproven.');

  function command(usage: string, description: string, options: (keyof typeof OPTIONS)[]): Command {
    const added = program.command(usage).description(description);
    addExamples(added, EXAMPLES[added.name() as keyof Commands]);
    for (const name of options) added.addOption(OPTIONS[name]());
    return added.action(async () => {
      const { var: variables, ...flags } = added.opts();
      const run = (await import('./commands.js'))[added.name() as keyof Commands];
      process.exitCode = await run({ ...flags, variables } as never, added.args);
    });
  }

  const init = command('init', 'write a config, and say what to run next', ['a', 'b'])
    .addOption(
      new Option('--kind <kind>', 'what A and B are; for a command or a module, --a and --b name that').choices([
        'http',
        'database',
        'command',
        'module',
      ]),
    )
    .option('--no-questions', 'ask nothing, even on a terminal');
  const said: string[][] = [];
  for (const [flag, description] of Object.entries(ANSWERS))
    init.option(`--${flag} <text>`, description, (text) => said.push([flag, text]));
  init.setOptionValue('said', said);
  command('list [input...]', 'show the cases in some files, and send nothing', [
    'var',
    'env',
    'origin',
    'config',
    'json',
  ]);
  command('diff [input...]', 'run A and B live, and compare them', [
    ...ON_BOTH_SIDES,
    'group',
    'case',
    'config',
    'json',
  ]);
  command('record [input...]', "write A's behaviour as goldens", [
    'a',
    'writesA',
    'var',
    'env',
    'origin',
    'group',
    'config',
    'json',
  ])
    .option('-u, --update', 'replace the goldens that A no longer matches')
    .option('--errors', 'also record how A fails: with no credentials, an unknown id, a missing field and so on')
    .addOption(
      new Option('--listen <[host:]port>', 'record the traffic that clients send here, on its way to A').conflicts([
        'group',
        'origin',
        'errors',
      ]),
    )
    .option('--name <name>', 'with --listen: what to call the recording (default: traffic)')
    .option('--include <route>', 'with --listen: record only this route; may be repeated', more)
    .option('--exclude <route>', 'with --listen: do not record this route; may be repeated', more);
  command('test', 'run B against the goldens and the contract', [
    'b',
    'writes',
    'var',
    'env',
    'group',
    'case',
    'config',
    'json',
  ]).option('--contract', 'check only the shape of the answers, for a B that holds other data');
  command('explore [input...]', 'generate inputs, compare A and B, and shrink what diverges', [
    ...ON_BOTH_SIDES,
    'group',
    'config',
    'json',
  ])
    .option('--runs <count>', 'how many inputs to try (default: 1000, or more for many endpoints)', counts)
    .option('--time <duration>', 'how long to search, such as 30s')
    .option('--seed <number>', 'generate the inputs of an earlier run', whole)
    .option('--keep', 'make a golden of each minimal input')
    .option('--replay', 'only try again the inputs whose findings are open')
    .option('--mutate-args', "also change a command's arguments, and texts that name paths");
  command('data', 'compare two databases: schema and rows', ['group', 'config', 'json'])
    .option('--a <address>', "A's database: sqlite:FILE, postgres://…, mysql://… or exports:FOLDER")
    .option('--b <address>', "B's database")
    .option('--table <name>', 'only this table; may be repeated', more);
  command('freeze', 'infer the contract anew from the goldens, without asking A', ['config', 'json']);
  command('shadow', 'serve A, mirror to B, and log divergence', ['a', 'b', 'writes', 'config', 'json'])
    .requiredOption('--listen <[host:]port>', 'where clients connect')
    .option('--admin <[host:]port>', 'where to serve /stats, /healthz and /metrics')
    .option('--mirror', "take copies from another proxy's mirroring, and ask A and B both")
    .option('--canary <percent>', 'let B serve the reads of this share of clients', upTo(100))
    .option('--sample <share>', 'compare only this share of reads, from 0 to 1', upTo(1))
    .option('--include <route>', 'compare only this route; may be repeated', more)
    .option('--exclude <route>', 'do not compare this route; may be repeated', more);
  command('show <finding>', 'show the evidence on a finding, and how to reproduce it', [
    'a',
    'writesA',
    'evidence',
    'config',
    'json',
  ]).option('--keep', 'make it a golden');
  command('accept [finding...]', 'record that a difference is intended; with no finding, review each in turn', [
    'evidence',
    'config',
    'json',
  ])
    .option('--reason <text>', 'why it is intended, or why A is wrong')
    .option('--until <date>', 'the last day on which it holds, as YYYY-MM-DD')
    .option('--case <name>', 'accept it for this priority case too', once);
  command('resolve <finding>', 'close a fixed finding by replaying its samples', [
    ...ON_BOTH_SIDES,
    'evidence',
    'config',
    'json',
  ]).option('--reason <text>', 'how you know that it is fixed, where a sample cannot be replayed');
  command('sign <check>', 'record that a manual check was done on this build', ['b', 'config', 'json']).option(
    '--by <name>',
    'who did it; without this, the protocol is only shown',
  );
  command('inventory', 'write down what the goldens show of A, as a document', ['group', 'config', 'json'])
    .option('--name <name>', "its title and its file's slug (default: the project's folder)")
    .option('--out <path>', "a .md file, or the folder for one (default: the project's root)")
    .option('--openapi [file]', 'also export the observed API as OpenAPI 3.1, in JSON or YAML');
  command('audit', 'mutate the goldens, and list the changes that would be let through', [
    'group',
    'config',
    'json',
  ]).option('--min <score>', 'fail below this score, from 0 to 100 (default: that of gate.audit)', upTo(100));
  command('plan', 'write the migration plan, and keep what people wrote in it', ['b', 'config', 'json'])
    .option('--check', 'write nothing, and fail unless the plan is fit to hand over')
    .option('--name <name>', "the title of a new plan (default: the project's folder)")
    .option('--out <path>', "a .md file, or the folder for one (default: the project's plan, else migration_plan.md)");
  command('secrets', 'list the variables that a replay of the goldens needs', ['var', 'config', 'json']).option(
    '--export',
    'print them with their values, as NAME=VALUE lines',
  );
  command('redact', 'apply the config\'s "redact" to the goldens, without asking A', ['config', 'json']);
  command('report', 'the cutover gate: can A be switched off?', ['b', 'group', 'evidence', 'config', 'json'])
    .option('--html <file>', 'also write the report as one HTML page')
    .option('--markdown [file]', 'write it as Markdown, for a pull request or a CI summary; with no file, print that')
    .option('--junit [file]', 'write it as JUnit XML; with no file, print that');
  return program;
}
