import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vitest/config';

export interface EquivOptions {
  /** The equiv config, from the root of the vitest project. Default: the nearest `equiv.config.*`. */
  config?: string;
  /** In watch mode, more files whose change reruns the goldens, such as B's templates or data. Default: none. */
  watch?: RegExp;
}

/** Makes every golden case a vitest test. */
export function equiv(options: EquivOptions = {}): Plugin {
  let hasProjects = false;
  return {
    name: 'equiv',
    config({ test }) {
      // A config that lists projects runs no test itself, so the goldens get a project of their own.
      hasProjects = test?.projects !== undefined;
      const own = { extends: false, plugins: [equiv(options)], test: { name: 'equiv', include: [] } };
      test?.projects?.push(own as object);
    },
    async configureVitest({ vitest, project }) {
      project.provide('equivProject', { cwd: project.config.root, config: options.config });
      // The engine does not run in a browser.
      if (!project.config.browser.enabled)
        project.config.setupFiles.unshift(fileURLToPath(new URL('matchers/setup.js', import.meta.url)));
      if (hasProjects) return;
      const { attach } = await import('./attach.js');
      await attach(vitest, project, options);
    },
  };
}
