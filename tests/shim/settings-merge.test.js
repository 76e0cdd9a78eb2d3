import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Merge } from '../../shim/inject/settings/merge.js'

/** `a b!` is two entries, the second switched off; `b>x` in my list is the entry b, renamed to x. */
const parse = (list) =>
  list
    .split(' ')
    .filter(Boolean)
    .map((word) => ({ path: word.replace('!', '').split('>').at(-1), enabled: !word.endsWith('!') }))

function merge(base, mine, theirs, prefer) {
  const origins = mine
    .split(' ')
    .filter(Boolean)
    .map((word) => parse(base).findIndex(({ path }) => path === word[0]))
  const merging = new Merge(prefer)
  const merged = merging.entries(
    parse(base),
    parse(mine),
    parse(theirs),
    origins.map((at) => (at < 0 ? null : at)),
  )
  if (merging.clashes.length) return `clash: ${merging.clashes.map(({ kind }) => kind)}`
  return merged.map(({ entry }) => entry.path + (entry.enabled ? '' : '!')).join(' ')
}

test('changes to different things are all kept', () => {
  for (const [base, mine, theirs, expected] of [
    ['a', 'a!', 'a b c', 'a! b c'],
    ['a', 'a b', 'a c', 'a c b'],
    ['a', 'a b', 'a b', 'a b'],
    ['', 'a b', 'c', 'c a b'],
    ['a c', 'a b c', 'x a c', 'x a b c'],
    ['a b', 'b', 'a b c', 'b c'],
    ['a b', 'b', 'b', 'b'],
    ['a b', 'a! b', 'a', 'a!'],
    ['a b', 'b a', 'a x b!', 'b! x a'],
    ['a b', 'a! b', 'b a', 'b a!'],
    ['a b', 'a>x b', 'a! b', 'x! b'],
    ['a b', 'a b!', 'x b', 'x b!'],
  ]) {
    assert.equal(merge(base, mine, theirs), expected, `${base} / ${mine} / ${theirs}`)
  }
})

test('a clash is reported, and the answer settles nothing else', () => {
  for (const [base, mine, theirs, kind, keepingMine, keepingTheirs] of [
    ['a b', 'a! b!', 'b c', 'removedThere', 'a! b! c', 'b! c'],
    ['a b', 'b!', 'a! b c', 'changedThere', 'b! c', 'a! b! c'],
    ['a', 'a>x', 'y c', 'renamed', 'x c', 'y c'],
    ['a b', 'a b!', 'a c', 'renamed', 'a c!', 'a c'],
    ['a b c', 'b a c!', 'a c b', 'order', 'b a c!', 'a c! b'],
  ]) {
    assert.equal(merge(base, mine, theirs), `clash: ${kind}`)
    assert.equal(merge(base, mine, theirs, 'mine'), keepingMine)
    assert.equal(merge(base, mine, theirs, 'theirs'), keepingTheirs)
  }
})

test('lists of words merge item by item', () => {
  const when = (...files) => ({ when: { files } })
  assert.deepEqual(new Merge().fields(when('a', 'b'), when('b', 'm'), when('a', 'b', 't')), when('b', 't', 'm'))
})

test('my change of one of two entries with one path never lands on the other', () => {
  const [system, turn] = ['system', 'everyRound'].map((mode) => ({ path: 'a', mode }))
  for (const [base, theirs] of [
    [[system, system], [system]],
    [[system, turn], [turn]],
    [[system, turn], [{ ...turn, enabled: false }]],
  ]) {
    const mine = [{ ...base[0], path: 'typed' }, base[1]]
    const asking = new Merge()
    asking.entries(base, mine, theirs, [0, 1])
    assert.deepEqual(asking.clashes, [{ kind: 'removedThere', path: 'a' }])
    const merged = new Merge('mine').entries(base, mine, theirs, [0, 1]).map(({ entry }) => entry)
    assert.deepEqual(merged, [mine[0], ...theirs])
  }
})
