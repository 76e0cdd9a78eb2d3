import { execFileSync } from 'node:child_process'
import { findPython } from '../../scripts/setup/python.mjs'

/** A real virtual environment. Like those of uv, it has no pip. */
export function makeVenv(prefix) {
  execFileSync(findPython(), ['-m', 'venv', '--without-pip', prefix])
  return prefix
}

export const PRINT_PREFIX = 'python -c "import sys; print(sys.prefix)"'
