import type { Methods } from '../../schemas/protocol'
import { currentLanguage, currentText, defineMessages } from './language'

/**
 * Methods that the shim answers itself, or whose params it completes before it asks the sidecar. A feature adds its
 * own: `declare module '../core/route' { interface ShimMethods { 'hooks/recent': { params: …; result: … } } }`.
 */
export interface ShimMethods {}

type Api = Omit<Methods, keyof ShimMethods> & ShimMethods
export type Method = keyof Api
export type Params<M extends Method> = Api[M]['params']
export type Result<M extends Method> = Api[M]['result']

const messages = defineMessages(
  {
    badAnswer: (status: number, method: string) => `dsh answered HTTP ${status} to ${method}.`,
    noAnswer: 'dsh cannot be reached. Check that it runs, and your connection to it.',
  },
  {
    badAnswer: (status, method) => `dsh 对 ${method} 返回了 HTTP ${status}。`,
    noAnswer: '无法连接到 dsh。请检查它是否在运行，以及你的网络连接。',
  },
)

interface Failure {
  message: string
  code?: number | string
  data?: unknown
}

/** The host refused or failed a call. */
export class CallError extends Error {
  /** `unknown-method` when the method's row is switched off. */
  code: Failure['code']
  data: unknown

  constructor(failure: Failure) {
    super(failure.message)
    this.code = failure.code
    this.data = failure.data
  }
}

/** The call did not get to the host, or its answer not back. */
export class Unreachable extends Error {}

/** A network failure is a TypeError, whose text is each browser's own, and English. */
function rethrowWorded(error: unknown): never {
  throw error instanceof TypeError ? new Unreachable(currentText(messages).noAnswer) : error
}

/** What a proxy answers while the host behind it is away. */
const GATEWAY_STATUSES = [502, 503, 504]

export async function call<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
  const response = await fetch('api/prompt-file-injector/call', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ method, params, language: currentLanguage() }),
    signal,
  }).catch(rethrowWorded)
  if (!response.headers.get('content-type')?.includes('json')) {
    if (GATEWAY_STATUSES.includes(response.status)) throw new Unreachable(currentText(messages).noAnswer)
    throw new CallError({ message: currentText(messages).badAnswer(response.status, method) })
  }
  const answer: { result: Result<M>; error?: Failure } = await response.json().catch(rethrowWorded)
  if (answer.error) throw new CallError(answer.error)
  return answer.result
}
