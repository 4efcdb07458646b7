import type { RouteChoice } from '../vocabulary/config.js';
import { pathOf, Route } from './route.js';

/** Tells whether a request is among the chosen routes. */
export function routeFilter({ include, exclude }: RouteChoice): (method: string, url: string) => boolean {
  const [wanted, unwanted] = [include, exclude].map((routes) => routes?.map((route) => new Route(route)));
  return (method, url) => {
    const fits = (route: Route): boolean => route.match(method, pathOf(url)) !== undefined;
    return (wanted?.some(fits) ?? true) && !unwanted?.some(fits);
  };
}
