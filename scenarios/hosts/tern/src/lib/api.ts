import type { Label, LabelDraft, Preferences, Problem, Session, Task, TaskDraft } from './types';

const TIMEOUT_MS = 15_000;

const UNREACHABLE: Problem = {
  code: 'unreachable',
  message: 'Check your connection and try again.',
  field: null,
};

class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** The server's account of a failure, or a connection problem when it gave none. */
export function toProblem(error: unknown): Problem {
  return error instanceof ApiError ? error.problem : UNREACHABLE;
}

async function request<T>(method: string, path: string, body?: object): Promise<T> {
  const response = await fetch(`/api${path}`, {
    method,
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...(body && { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }),
  });
  const payload: { data: T; problem?: Problem } = await response.json();
  if (!response.ok) throw new ApiError(payload.problem ?? UNREACHABLE);
  return payload.data;
}

export const api = {
  getSession: () => request<Session | null>('GET', '/session'),
  signIn: (email: string, password: string) =>
    request<Session>('POST', '/session', { email, password }),
  signOut: () => request<null>('DELETE', '/session'),
  updatePreferences: (changes: Partial<Preferences>) =>
    request<Preferences>('PATCH', '/preferences', changes),

  listTasks: () => request<Task[]>('GET', '/tasks'),
  createTask: (draft: TaskDraft) => request<Task>('POST', '/tasks', draft),
  updateTask: (id: string, changes: Partial<TaskDraft>) =>
    request<Task>('PATCH', `/tasks/${id}`, changes),
  removeTask: (id: string) => request<Task>('DELETE', `/tasks/${id}`),

  listLabels: () => request<Label[]>('GET', '/labels'),
  createLabel: (draft: LabelDraft) => request<Label>('POST', '/labels', draft),
  updateLabel: (id: string, changes: Partial<LabelDraft>) =>
    request<Label>('PATCH', `/labels/${id}`, changes),
  removeLabel: (id: string) => request<Label>('DELETE', `/labels/${id}`),
};
