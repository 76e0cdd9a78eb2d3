import { writeFiles } from './home.js'

/** One dsh session of a booted host. */
export class Session {
  constructor(host, id, cwd) {
    this.host = host
    this.id = id
    this.cwd = cwd
  }

  /** Every step that the model has received from this session. */
  get requests() {
    return this.host.model.steps(this.id)
  }

  /** Like `host.run`, as `fn(ctx, agent, args, helpers)`. */
  run(fn, args) {
    const source = `async (ctx, { id, args }, helpers) => (${fn})(ctx, await helpers.agent(id), args, helpers)`
    return this.host.run(source, { id: this.id, args })
  }

  /** Writes files into the session's folder. */
  write(files) {
    writeFiles(this.cwd, files)
  }

  /**
   * Runs one turn and gives its requests, one a step. `prompt` is a text or content blocks; `replies` script the
   * model's steps. Rejects if the turn ends in an error, unless `allowError`.
   */
  async send(prompt, replies = [], { allowError = false } = {}) {
    const content = typeof prompt === 'string' ? [{ type: 'text', text: prompt }] : prompt
    const { requests, result } = await this.#during(replies, () =>
      this.run(async (_, agent, blocks) => {
        const firstSeq = agent.session.seq
        agent.followup({ id: crypto.randomUUID(), role: 'user', content: blocks, source: { kind: 'user' } })
        await agent.whenIdle()
        return agent.session.snapshotEvents(firstSeq).findLast((event) => event.type === 'turn/end')?.data.reason
      }, content),
    )
    if (result?.kind === 'error' && !allowError) throw new Error(`The turn failed: ${JSON.stringify(result)}`)
    return requests
  }

  /** Runs a slash command and any turn that it starts. Gives `{ kind, text, requests }`; an unknown command rejects. */
  async command(line, replies = [], { attachments = [] } = {}) {
    const { requests, result } = await this.#during(replies, () =>
      this.run(
        async (ctx, agent, args) => {
          const outcome = await ctx
            .get('commands')
            .execute(agent, args.line, args.attachments, new AbortController().signal)
          if (!outcome) throw new Error(`Unknown command: ${args.line}`)
          await agent.whenIdle()
          return outcome.result
        },
        { line, attachments },
      ),
    )
    return { ...result, requests }
  }

  /** dsh refuses to compact a history that is shorter than its summary: send a long prompt first. */
  async compact() {
    const { kind, text } = await this.command('/compact')
    if (kind !== 'success' || !text.startsWith('Compacted')) throw new Error(`Nothing was compacted: ${text}`)
  }

  async fork() {
    const { sessionId } = await this.run((ctx, agent) => ctx.get('sessionController').fork({ sessionId: agent.id }))
    return new Session(this.host, sessionId, this.cwd)
  }

  /** Only a blank session can switch. */
  selectPreset(preset) {
    return this.run(async (ctx, agent, id) => void (await ctx.get('agentPresets').select(agent, id)), preset)
  }

  /** For this session alone: dsh's `selectModel` would also change the default under the other tests. */
  selectModel(model) {
    return this.run(
      (ctx, agent, selection) => void ctx.get('sessionController').agents.selectForNextRequest(agent, selection),
      { provider: 'deepseek-official', model },
    )
  }

  /** The session log's events `{ type, seq, data }`: all, or those of one type. */
  events(type) {
    return this.run(
      (_, agent, wanted) => agent.session.snapshotEvents().filter((event) => !wanted || event.type === wanted),
      type,
    )
  }

  idle() {
    return this.run((_, agent) => agent.whenIdle())
  }

  async #during(replies, action) {
    const { model } = this.host
    const before = this.requests.length
    const dropReplies = model.script(this.id, replies)
    try {
      const result = await action()
      model.rethrow()
      return { result, requests: this.requests.slice(before) }
    } finally {
      dropReplies()
    }
  }
}
