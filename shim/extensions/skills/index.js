// Skills: the Skills tab's methods, and other tools' skills. dsh validates its own; the sidecar lists and writes them.
import { Refusal, messageOf } from '../../errors.js'
import { MISSING } from '../../wording.js'
import { useQueue } from '../queue.js'
import { inScope } from '../scopes.js'
import { PAGE_DEADLINE_MS, expose } from '../../route.js'
import { useSidecar } from '../../sidecar/index.js'
import { locationOf } from '../location.js'
import { answerSkillCalls } from './calls.js'
import { PROVIDER } from './fill.js'
import { provideOtherSkills } from './offer.js'
import { parseSkill, providersOf } from './providers.js'

/** @import { Located, Summary } from '@deepseek-ai/dsh-skill-filesystem' */
/** @import { SkillRoot } from '../../../schemas/protocol.js' */
/** @import { CallOptions, Language } from '../../sidecar/connection.js' */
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
  /** @type {(language: Language) => CallOptions} */
  const reading = (language) => ({ timeoutMs: PAGE_DEADLINE_MS, repeatable: true, language })

  // Called after each write too: dsh's watcher sees a change a moment late, or never when it is off.
  const forgetSkills = provideOtherSkills(ctx, sidecar)
  answerSkillCalls(ctx, sidecar)

  /** @param {string | undefined} workspaceId */
  const rootsOf = (workspaceId) => inScope(ctx, workspaceId, (scope) => providersOf(ctx, scope).roots())

  /**
   * @template T
   * @param {string | undefined} workspaceId
   * @param {AbortSignal} signal
   * @param {Language} language
   * @param {(roots: SkillRoot[], options: CallOptions) => Promise<T>} work
   */
  const write = (workspaceId, signal, language, work) =>
    enqueue(signal, async (options) => work(await rootsOf(workspaceId), { ...options, language }).finally(forgetSkills))

  /**
   * Rejects a text that dsh would not load.
   * @param {string} text
   * @param {CallOptions} options
   */
  async function validate(text, options) {
    const { skill, warnings } = await parseSkill(text)
    if (skill) return skill
    const { message } = await sidecar.call('skills/refusal', { warnings }, options)
    throw new Refusal('invalid-skill', message)
  }

  /** @type {Handlers<SkillsPage>} */
  const handlers = {
    'skills/list': ({ workspaceId }, _signal, language) =>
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
          (skill) => skill.provider !== PROVIDER && !providers.some(({ name }) => name === skill.provider),
        )
        const found = { files: files.map(factsOf), provided: provided.map(factsOf), winners: winners.map(factsOf) }
        const params = { roots: await roots(), location: locationOf(ctx, cwd), warnings, ...found }
        const list = await sidecar.call('skills/list', params, reading(language))
        return { ...list, errors, complete: !errors.length && scoped.every(({ complete }) => complete) }
      }),

    'skills/view': ({ workspaceId, name, path }, _signal, language) =>
      inScope(ctx, workspaceId, async (scope) => {
        const { cwd, keys } = scope
        for (const provider of path ? providersOf(ctx, scope).providers : []) {
          const file = (await provider.list({ cwd }).catch(() => [])).find(({ locator }) => locator.path === path)
          const skill = file && (await provider.get(file, {}))
          if (skill) return { text: skill.content }
        }
        if (path) return sidecar.call('skills/load', { location: locationOf(ctx, cwd), path }, reading(language))
        // The host's layer comes first: there, no preset's file shadows a plugin's skill.
        for (const key of [undefined, ...keys]) {
          const skill = await ctx.skills.get(name, { cwd, scope: key })
          if (skill) return { text: skill.content }
        }
        throw new Refusal('not-found', MISSING.skill(name))
      }),

    'skills/read': async ({ workspaceId, address }, _signal, language) =>
      sidecar.call('skills/read', { roots: await rootsOf(workspaceId), address }, reading(language)),

    'skills/save': ({ workspaceId, address, text, version }, signal, language) =>
      write(workspaceId, signal, language, async (roots, options) => {
        await validate(text, options)
        return sidecar.call('skills/save', { roots, address, text, version }, options)
      }),

    'skills/switch': ({ workspaceId, address, modelInvocable, userInvocable, enabled }, signal, language) =>
      write(workspaceId, signal, language, async (roots, options) => {
        const wanted = { roots, address, modelInvocable, userInvocable, enabled }
        const draft = await sidecar.call('skills/draftSwitch', wanted, options)
        const { invocation } = await validate(draft.text, options)
        await sidecar.call('skills/save', { roots, address, ...draft }, options)
        return invocation
      }),

    'skills/create': ({ workspaceId, place, name, description, instructions }, signal, language) =>
      write(workspaceId, signal, language, async (roots, options) => {
        const { text } = await sidecar.call('skills/draftNew', { name, description, instructions }, options)
        return sidecar.call('skills/add', { roots, place, text, name: (await validate(text, options)).name }, options)
      }),

    'skills/preview': ({ from }, _signal, language) => sidecar.call('skills/draftImport', { from }, reading(language)),

    'skills/import': ({ workspaceId, place, from, listing }, signal, language) =>
      write(workspaceId, signal, language, async (roots, options) => {
        const { text } = await sidecar.call('skills/draftImport', { from }, options)
        const { name } = await validate(text, options)
        return sidecar.call('skills/add', { roots, place, text, from, listing, name }, options)
      }),

    'skills/delete': ({ workspaceId, address }, signal, language) =>
      write(workspaceId, signal, language, (roots, options) =>
        sidecar.call('skills/delete', { roots, address }, options),
      ),
  }
  expose(ctx, handlers)
}
