// git for Windows, compiled from Debian's source package, because no package registry has a native build of it.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { run } from './checkout.mjs'
import { CROSS } from './cross.mjs'
import { ensureProgram } from './system.mjs'

const TOOLS = 'x86_64-w64-mingw32'
const WORK = path.join(CROSS, 'git-source')
/** git spells these as Microsoft does, and MinGW's files are in lower case. */
const MIXED_CASE_HEADERS = ['NTSecAPI.h', 'Psapi.h', 'tlHelp32.h']
const LEFT_OUT = ['CURL', 'OPENSSL', 'EXPAT', 'GETTEXT', 'ICONV', 'PERL', 'PYTHON', 'TCLTK']
const UNSET = ['USE_LIBPCRE', 'USE_GETTEXT_SCHEME', 'USE_NED_ALLOCATOR', 'NEEDS_LIBICONV', 'HAVE_LIBCHARSET_H']
const SETTINGS = [
  'uname_S=MINGW',
  'uname_R=3',
  'MSYSTEM=MINGW64',
  `AR=${TOOLS}-ar`,
  `RC=${TOOLS}-windres -O coff`,
  'CFLAGS=-O0 -w -pipe',
  'LDFLAGS=-static',
  ...LEFT_OUT.map((part) => `NO_${part}=1`),
  ...UNSET.map((name) => `${name}=`),
]

/** @returns {string} a C compiler for Windows. */
export const ensureWindowsCompiler = () =>
  ensureProgram(`${TOOLS}-gcc`, ['gcc-mingw-w64-x86-64-win32', 'libz-mingw-w64-dev', 'make'])

/** @returns {string} the folder with git's source. The system's own apt settings and lists stay as they are. */
function fetchSource() {
  const [parts, lists] = [path.join(WORK, 'sources'), path.join(WORK, 'lists')]
  for (const folder of [parts, path.join(lists, 'partial')]) fs.mkdirSync(folder, { recursive: true })
  // The system's own archive, asked for source packages.
  const archive = execFileSync(
    'apt-get',
    ['indextargets', '--format', '$(REPO_URI) $(RELEASE) $(COMPONENT)', 'Created-By: Packages', 'Component: main'],
    { encoding: 'utf8' },
  )
    .split('\n')
    .find((line) => /\/(debian|ubuntu)\/ [a-z]+ main$/.test(line))
  if (!archive) throw new Error("Building git for Windows needs Debian's or Ubuntu's archive: run apt-get update.")
  const list = path.join(WORK, 'sources.list')
  fs.writeFileSync(list, `deb-src ${archive}\n`)
  const settings = { 'Etc::SourceList': list, 'Etc::SourceParts': parts, 'State::Lists': lists, Cache: WORK }
  const options = Object.entries(settings).flatMap(([name, value]) => ['-o', `Dir::${name}=${value}`])
  run('apt-get', ['-qq', ...options, 'update'])
  run('apt-get', ['-qq', ...options, 'source', '--download-only', 'git'], { cwd: WORK })

  const source = path.join(WORK, 'git')
  fs.mkdirSync(source, { recursive: true })
  const tarball = fs.readdirSync(WORK).find((name) => name.endsWith('.orig.tar.xz'))
  run('tar', ['-xf', path.join(WORK, String(tarball)), '-C', source, '--strip-components=1'])
  return source
}

/** @param {string} program where `git.exe` belongs */
export function ensureWindowsGit(program) {
  if (fs.existsSync(program)) return
  console.error('Building git for Windows, which takes about five minutes of one core.')
  const source = fetchSource()
  for (const name of MIXED_CASE_HEADERS) fs.writeFileSync(path.join(source, name), `#include <${name.toLowerCase()}>\n`)
  // Looking for an MSYS terminal crashes on a pipe without a name, which only Wine has.
  const terminal = path.join(source, 'compat', 'winansi.c')
  fs.writeFileSync(terminal, `#undef DETECT_MSYS_TTY\n${fs.readFileSync(terminal, 'utf8')}`)
  const compiler = `CC=${ensureWindowsCompiler()}`
  run('make', ['-s', `-j${os.availableParallelism()}`, 'git.exe', compiler, ...SETTINGS], { cwd: source })
  fs.copyFileSync(path.join(source, 'git.exe'), program)
  fs.rmSync(WORK, { recursive: true })
}
