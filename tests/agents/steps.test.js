// Each agent carries out the scripted steps. When this fails after a new pin, mend support/agents.js first.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { Home } from '../support/index.js'
import { AGENT_NAMES, edit, read, runAgent, shell, write } from './support/index.js'

for (const name of AGENT_NAMES) {
  test(`${name} reads, writes, edits and runs a command`, async () => {
    const home = new Home()
    const cwd = home.project({ 'notes.txt': 'Buy milk.\n', 'a.txt': 'old\n' })
    const steps = [
      read('notes.txt'),
      write('b.txt', 'B\n'),
      edit('a.txt', 'old', 'new'),
      shell('expr 1200 + 34'),
      'Bye.',
    ]
    const { code, stdout, stderr, requests, results } = await runAgent(name, { home, cwd, prompt: 'Tidy up.', steps })
    assert.equal(code, 0, stderr)
    assert.match(requests[0].text, /Tidy up\./)
    assert.match(results[0], /Buy milk\./)
    assert.equal(fs.readFileSync(path.join(cwd, 'b.txt'), 'utf8'), 'B\n', results[1])
    assert.equal(fs.readFileSync(path.join(cwd, 'a.txt'), 'utf8'), 'new\n', results[2])
    assert.match(results[3], /1234/)
    assert.doesNotMatch(results[3], /Buy milk/)
    assert.match(stdout, /Bye\./)
  })
}
