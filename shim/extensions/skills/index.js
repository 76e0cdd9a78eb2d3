// The Skills tab's methods. dsh finds and validates skills; the sidecar lists and writes them.
import { Refusal, messageOf } from '../../errors.js'
import { useQueue } from '../queue.js'
import { inScope } from '../scopes.js'
import { PAGE_DEADLINE_MS, expose } from '../../route.js'
import { useSidecar } from '../../sidecar/index.js'
import { providersOf, validate } from './providers.js'

/** @import { Located, Summary } from '@deepseek-ai/dsh-skill-filesystem' */
/** @import { SkillRoot } from '../../../schemas/protocol.js' */
/** @import { WriteOptions } from '../queue.js' */
/** @import { Context } from '../../host.js' */
/** @import { Handlers } from '../host.js' */
/** @import { SkillsPage } from './page.js' */

export const inject = ['skills']

/** @param {Summary & Partial<Located>} skill */
function factsOf({ name, description, invocation, source, provider, path, locator }) {
  return { name, description, invocation, source, provider, path, foundAt: locator?.path }
}

/** @param {Context} ctx */
export function apply(ctx) {
  const sidecar = useSidecar(ctx)
  const enqueue = useQueue(ctx)
  const reading = { timeoutMs: PAGE_DEADLINE_MS, repeatable: true }

  // dsh's watcher sees a change a moment late, or never when it is off. Only a provider may drop dsh's cache.
  let forgetSkills = () => {}
  ctx.skills.registerProvider(({ invalidate }) => {
    forgetSkills = invalidate
    return { name: 'extension-manager', list: async () => [] }
  })

  /** @param {string | undefined} workspaceId */
  const rootsOf = (workspaceId) => inScope(ctx, workspaceId, (scope) => providersOf(ctx, scope).roots())

  /**
   * @template T
   * @param {string | undefined} workspaceId
   * @param {AbortSignal} signal
   * @param {(roots: SkillRoot[], options: WriteOptions) => Promise<T>} work
   */
  const write = (workspaceId, signal, work) =>
    enqueue(signal, async (options) => work(await rootsOf(workspaceId), options).finally(forgetSkills))

  /** @type {Handlers<SkillsPage>} */
  const handlers = {
    'skills/list': ({ workspaceId }) =>
      inScope(ctx, workspaceId, async (scope) => {
        forgetSkills()
        const { cwd, keys } = scope
        const { providers, warnings, roots } = providersOf(ctx, scope)
        const listings = await Promise.allSettled(providers.map((provider) => provider.list({ cwd })))
        const files = listings.flatMap((listing) => (listing.status === 'fulfilled' ? listing.value : []))
        const errors = listings.flatMap((listing) => (listing.status === 'rejected' ? [messageOf(listing.reason)] : []))
        const [host, ...scoped] = await Promise.all(
          [undefined, ...keys].map((key) => ctx.skills.snapshot({ cwd, scope: key })),
        )
        const winners = scoped.flatMap(({ skills }) => skills)
        const provided = [...host.skills, ...winners].filter(
          (skill) => !providers.some(({ name }) => name === skill.provider),
        )
        const found = { files: files.map(factsOf), provided: provided.map(factsOf), winners: winners.map(factsOf) }
        const list = await sidecar.call('skills/list', { roots: await roots(), warnings, ...found }, reading)
        return { ...list, errors, complete: !errors.length && scoped.every(({ complete }) => complete) }
      }),

    'skills/view': ({ workspaceId, name, path }) =>
      inScope(ctx, workspaceId, async (scope) => {
        const { cwd, keys } = scope
        for (const provider of path ? providersOf(ctx, scope).providers : []) {
          const file = (await provider.list({ cwd }).catch(() => [])).find(({ locator }) => locator.path === path)
          const skill = file && (await provider.get(file, {}))
          if (skill) return { text: skill.content }
        }
        // The host's layer comes first: there, no preset's file shadows a plugin's skill.
        for (const key of path ? [] : [undefined, ...keys]) {
          const skill = await ctx.skills.get(name, { cwd, scope: key })
          if (skill) return { text: skill.content }
        }
        throw new Refusal('not-found', `dsh no longer offers the skill ${name}.`)
      }),

    'skills/read': async ({ workspaceId, address }) =>
      sidecar.call('skills/read', { roots: await rootsOf(workspaceId), address }, reading),

    'skills/save': ({ workspaceId, address, text, version }, signal) =>
      write(workspaceId, signal, async (roots, options) => {
        await validate(text)
        return sidecar.call('skills/save', { roots, address, text, version }, options)
      }),

    'skills/switch': ({ workspaceId, address, modelInvocable, userInvocable }, signal) =>
      write(workspaceId, signal, async (roots, options) => {
        const wanted = { roots, address, modelInvocable, userInvocable }
        const draft = await sidecar.call('skills/draftSwitch', wanted, options)
        const { invocation } = await validate(draft.text)
        await sidecar.call('skills/save', { roots, address, ...draft }, options)
        return invocation
      }),

    'skills/create': ({ workspaceId, place, name, description, instructions }, signal) =>
      write(workspaceId, signal, async (roots, options) => {
        const { text } = await sidecar.call('skills/draftNew', { name, description, instructions }, options)
        return sidecar.call('skills/add', { roots, place, text, name: (await validate(text)).name }, options)
      }),

    'skills/import': ({ workspaceId, place, from }, signal) =>
      write(workspaceId, signal, async (roots, options) => {
        const { text } = await sidecar.call('skills/draftImport', { from }, options)
        return sidecar.call('skills/add', { roots, place, text, from, name: (await validate(text)).name }, options)
      }),

    'skills/delete': ({ workspaceId, address }, signal) =>
      write(workspaceId, signal, (roots, options) => sidecar.call('skills/delete', { roots, address }, options)),
  }
  expose(ctx, handlers)
}
