import type { Instance, Target } from '#targets';

/** A target that stays up until it is closed, however often a run opens it. */
export class Kept {
  private instance: Promise<Instance> | undefined;
  readonly target: Target;

  constructor(target: Target) {
    const open = async (): Promise<Instance> => {
      this.instance ??= target.open();
      const instance = await this.instance;
      return { ...instance, close: async () => instance.settled?.() };
    };
    this.target = { ...target, restartable: false, stateful: false, open };
  }

  async close(): Promise<void> {
    const { instance } = this;
    this.instance = undefined;
    await (await instance?.catch(() => undefined))?.close();
  }
}
