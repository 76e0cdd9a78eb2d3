import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { writeFiles } from './home.js'

/** Thirty numbered lines, of which those given are edited. */
export const lines = (...edited) =>
  Array.from({ length: 30 }, (_, at) => `${edited.includes(at + 1) ? 'edit' : 'line'} ${at + 1}\n`).join('')

/** A project of `home` with one commit of `committed`, and then `pending` written over it. */
export function repository(home, committed, pending) {
  const root = home.project(committed)
  const git = (...args) => execFileSync('git', args, { cwd: root, env: home.environment(''), encoding: 'utf8' })
  git('config', 'user.name', 'Test')
  git('config', 'user.email', 'test@example.com')
  git('add', '-A')
  git('commit', '-q', '-m', 'Start')
  writeFiles(root, pending)
  return {
    root,
    git,
    /** Oldest first. */
    subjects: () => git('log', '--reverse', '--format=%s').trim().split('\n'),
    hook(name, script) {
      fs.mkdirSync(path.join(root, '.git/hooks'), { recursive: true })
      fs.writeFileSync(path.join(root, '.git/hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
    },
  }
}
