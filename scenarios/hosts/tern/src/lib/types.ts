export type Status = 'backlog' | 'up-next' | 'underway' | 'shipped';
export type Priority = 'urgent' | 'high' | 'medium' | 'low';
export type Colour = 'teal' | 'blue' | 'plum' | 'rose' | 'rust' | 'amber' | 'moss' | 'slate';

export interface Task {
  id: string;
  key: string;
  title: string;
  notes: string;
  status: Status;
  priority: Priority;
  ownerId: string | null;
  labelIds: string[];
  /** A calendar day, as YYYY-MM-DD. */
  due: string | null;
}

export type TaskDraft = Omit<Task, 'id' | 'key'>;

export interface Label {
  id: string;
  name: string;
  colour: Colour;
}

export type LabelDraft = Omit<Label, 'id'>;

export interface Member {
  id: string;
  name: string;
  colour: Colour;
}

export interface Preferences {
  density: 'comfortable' | 'compact';
  singleKeyShortcuts: boolean;
}

export interface Session {
  account: Member & { email: string; preferences: Preferences };
  workspace: { name: string; today: string; members: Member[] };
}

export interface Problem {
  code: string;
  message: string;
  field: string | null;
}
