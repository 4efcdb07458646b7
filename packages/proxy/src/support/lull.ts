let coming: Promise<void> | undefined;

/**
 * Resolves once the sockets that are ready have all been read. Clients are thus served first, and like work is done in a
 * row, which takes far less CPU than doing it between one system call and the next.
 */
export function lull(): Promise<void> {
  coming ??= new Promise((resolve) =>
    setImmediate(() => {
      coming = undefined;
      resolve();
    }),
  );
  return coming;
}
