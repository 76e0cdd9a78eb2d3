import { execFileSync } from 'node:child_process'

/** A real virtual environment. Like those of uv, it has no pip. */
export function makeVenv(prefix) {
  execFileSync('python3', ['-m', 'venv', '--without-pip', prefix])
  return prefix
}

export const PRINT_PREFIX = 'python -c "import sys; print(sys.prefix)"'
