import { isBare, isFields, pathOf, type Step, setsCookies } from '#core';
import type { Exchange } from './exchanges.js';

/** The cookies that a client had been given, which goldens leave out of its requests. A `Jar` would expire them by today's clock. */
export class Session {
  private readonly cookies = new Map<string, { value: string; path: string }>();

  /** Each as `name=value`. */
  cookiesFor({ request, identity, ownCookies }: Step): string[] {
    if (ownCookies || isBare(identity) || this.cookies.size === 0) return [];
    const asked = `${request.path ?? pathOf(request.url)}/`;
    return [...this.cookies]
      .filter(([, { path }]) => asked.startsWith(path.replace(/\/?$/, '/')))
      .map(([name, { value }]) => `${name}=${value}`);
  }

  take(exchange: Exchange): void {
    const { view, step } = exchange;
    if (!view || isBare(step.identity) || !setsCookies(view.answer)) return;
    for (const [place, cookie] of Object.entries(view.head)) {
      const name = /^cookie:(\S*)/.exec(place)?.[1];
      if (name === undefined || !isFields(cookie)) continue;
      const ended =
        cookie['max-age'] === undefined
          ? cookie.expires === 'long ago' || Date.parse(`${cookie.expires}`) <= view.answer.time
          : Number(cookie['max-age']) <= 0;
      const path = `${cookie.path ?? pathOf(step.request.url).replace(/(?<![^/])[^/]*$/, '')}`;
      if (ended) this.cookies.delete(name);
      else this.cookies.set(name, { value: `${cookie.value}`, path });
    }
  }
}
