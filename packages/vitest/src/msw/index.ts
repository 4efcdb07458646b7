import type { RequestHandler } from 'msw';
import { messageOf, UserError } from '#core';
import { type ReplayOptions, replayable } from '#suite';
import { responseOf } from './answer.js';
import { baseOf, type Recorded, recordedIn } from './recorded.js';
import { Replay } from './replay.js';
import { sentAs } from './shape.js';

export interface HandlerOptions extends ReplayOptions {
  /** Where the client looks for A, with a base path if it has one. Default: A's `url` in the config, else the origin in the goldens. */
  baseUrl?: string;
}

/** msw handlers that answer as A did, for the requests that the goldens hold. `server.resetHandlers()` starts their flows over. */
export async function handlers(options: HandlerOptions = {}): Promise<RequestHandler[]> {
  const { HttpHandler } = await import('msw').catch((error) => {
    throw new UserError(`equiv/msw needs msw (${messageOf(error).split('\n')[0]})`, {
      detail: 'Install it with: npm install --save-dev msw',
    });
  });
  const { flows, address } = await replayable(options);
  const base = baseOf(options.baseUrl ?? address);
  const replay = new Replay(flows.flatMap((flow) => recordedIn(flow, base)));
  const held = new WeakMap<Request, Recorded[]>();

  // A resolver that gives nothing sends its request on to the network. One that no predicate takes is unhandled.
  class GoldenHandler extends HttpHandler {
    override async predicate({ request }: { request: Request }): Promise<boolean> {
      const sent = await sentAs(request, base);
      const fitting = sent ? replay.fitting(sent) : [];
      held.set(request, fitting);
      return fitting.length > 0;
    }

    protected override reset(): void {
      super.reset();
      replay.startOver();
    }
  }
  return [
    new GoldenHandler(/./, '*', ({ request }) => {
      const { answer } = replay.take(held.get(request) as Recorded[]);
      return responseOf(answer, request.method, base);
    }),
  ];
}
