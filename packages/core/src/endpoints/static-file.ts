const STATIC_FILE = /^GET [^{]*\.(?:m?js|css|map|wasm|woff2?|[ot]tf|eot|svg|png|gif|jpe?g|webp|avif|ico)$/i;

/** Whether an endpoint is one of a site's own scripts, styles, fonts or pictures. A path with an id may be a user's file. */
export const isStaticFile = (endpoint: string): boolean => STATIC_FILE.test(endpoint);
