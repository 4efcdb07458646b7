/** A target could not be started or reset. */
export class LaunchError extends Error {
  constructor(
    message: string,
    /** The end of what its command printed. */
    readonly output = '',
  ) {
    super(message);
  }
}
