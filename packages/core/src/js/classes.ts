/** What a class lets others see of its instances, besides their own fields. */
export interface Outline {
  /** Undefined for a prototype that is an ordinary object, and no class's. */
  name: string | undefined;
  getters: string[];
  /** Those of `toJSON`, `toString` and `valueOf` that it defines. */
  renderers: string[];
  hasMethods: boolean;
  hasPrivateFields: boolean;
  /** The private fields that no getter, renderer or iterator reads. */
  unread: string[];
}

const RENDERERS = ['toJSON', 'toString', 'valueOf'];
const outlines = new WeakMap<object, Outline>();

const sourceOf = (code: unknown): string => (typeof code === 'function' ? Function.prototype.toString.call(code) : '');
const constructorOf = (prototype: object): { name?: unknown } | undefined =>
  Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value;

/** True of `Object.prototype` in any realm. */
export const isRoot = (prototype: object): boolean =>
  prototype === Object.prototype ||
  (Object.getPrototypeOf(prototype) === null && constructorOf(prototype)?.name === 'Object');

/** `this.#name` that is not called. */
const PRIVATE_FIELD = /\bthis\.(#[\p{ID_Continue}$]+)(?![\p{ID_Continue}$(])/gu;
/** What compilers write for one, such as `__privateGet(this, _name)`. Babel puts `this` second, and TypeScript marks a method `"m"`. */
const COMPILED_FIELD =
  /private_?(?:field_?)?[gs]et\w*\)?\((?=this,|[\w$]+, ?this[,)])(?:this, ?)?(?!this\b)([\w$]+)(?![\w$]|, ?"[ma]")/gi;

/** No reflection lists private fields, so they are read off the source. */
const privateFieldsIn = (source: string): string[] =>
  [...source.matchAll(PRIVATE_FIELD), ...source.matchAll(COMPILED_FIELD)].map(([, name]) => name as string);

function draw(prototype: object): Outline {
  const members = new Map<string | symbol, PropertyDescriptor>();
  const fields = new Set<string>();
  for (let level = prototype; level && !isRoot(level); level = Object.getPrototypeOf(level)) {
    for (const field of privateFieldsIn(sourceOf(constructorOf(level)))) fields.add(field);
    for (const key of Reflect.ownKeys(level))
      if (key !== 'constructor' && !members.has(key))
        members.set(key, Object.getOwnPropertyDescriptor(level, key) as PropertyDescriptor);
  }
  const getters = [...members].flatMap(([key, { get }]) => (get && typeof key === 'string' ? [key] : []));
  const renderers = RENDERERS.filter((name) => typeof members.get(name)?.value === 'function');
  const readers = [...getters, ...renderers, Symbol.iterator].map((key) => members.get(key));
  const read = new Set(readers.flatMap((it) => privateFieldsIn(sourceOf(it?.get ?? it?.value))));
  const name = constructorOf(prototype)?.name;
  return {
    name: typeof name === 'string' ? name : undefined,
    getters,
    renderers,
    hasMethods: [...members.values()].some(({ value }) => typeof value === 'function'),
    hasPrivateFields: fields.size > 0,
    unread: [...fields].filter((field) => !read.has(field)),
  };
}

export function outlineOf(prototype: object): Outline {
  const outline = outlines.get(prototype) ?? draw(prototype);
  outlines.set(prototype, outline);
  return outline;
}
