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
    noAnswer: (cause: string) => cause,
  },
  { badAnswer: (status, method) => `dsh 对 ${method} 返回了 HTTP ${status}。`, noAnswer: () => '无法连接到 dsh。' },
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

export async function call<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
  const response = await fetch('api/prompt-file-injector/call', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ method, params, language: currentLanguage() }),
    signal,
  }).catch((error: unknown) => {
    // A network failure is a TypeError, whose text is English in every browser.
    throw error instanceof TypeError ? new TypeError(currentText(messages).noAnswer(error.message)) : error
  })
  if (!response.headers.get('content-type')?.includes('json')) {
    throw new CallError({ message: currentText(messages).badAnswer(response.status, method) })
  }
  const answer: { result: Result<M>; error?: Failure } = await response.json()
  if (answer.error) throw new CallError(answer.error)
  return answer.result
}
