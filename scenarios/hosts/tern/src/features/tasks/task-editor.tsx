import { useState } from 'react';
import { Drawer } from '../../kit/drawer';
import { Field, FieldRow } from '../../kit/field';
import { Select } from '../../kit/select';
import type { Task, TaskDraft } from '../../lib/types';
import { useSubmit } from '../../lib/use-submit';
import { useSession } from '../account/session-store';
import { LabelPicker } from '../labels/label-picker';
import { NO_OWNER, PRIORITY_OPTIONS, STATUS_OPTIONS } from './task-options';
import { useTasks } from './tasks-store';

const BLANK: TaskDraft = {
  title: '',
  notes: '',
  status: 'backlog',
  priority: 'medium',
  ownerId: null,
  labelIds: [],
  due: null,
};

export function TaskEditor({ task, onClose }: { task?: Task; onClose: () => void }) {
  const { account, workspace } = useSession();
  const { createTask, saveTask } = useTasks();
  const [draft, setDraft] = useState<TaskDraft>(task ?? { ...BLANK, ownerId: account.id });

  const submission = useSubmit('save the task', async () => {
    await (task ? saveTask(task, draft) : createTask(draft));
    onClose();
  });

  const { errorFor } = submission;
  const change = (changes: Partial<TaskDraft>) => setDraft({ ...draft, ...changes });
  const owners = [NO_OWNER, ...workspace.members.map(({ id, name }) => ({ value: id, name }))];

  return (
    <Drawer
      title={task ? 'Edit task' : 'New task'}
      detail={task?.key}
      submitLabel={task ? 'Save changes' : 'Create task'}
      submission={submission}
      onClose={onClose}
    >
      <Field label="Title" error={errorFor('title')}>
        {(control) => (
          <input
            {...control}
            autoComplete="off"
            value={draft.title}
            onChange={(event) => change({ title: event.target.value })}
          />
        )}
      </Field>
      <Field label="Notes" optional error={errorFor('notes')}>
        {(control) => (
          <textarea
            {...control}
            rows={5}
            value={draft.notes}
            onChange={(event) => change({ notes: event.target.value })}
          />
        )}
      </Field>
      <FieldRow>
        <Select
          label="Status"
          options={STATUS_OPTIONS}
          value={draft.status}
          error={errorFor('status')}
          onChange={(status) => change({ status })}
        />
        <Select
          label="Priority"
          options={PRIORITY_OPTIONS}
          value={draft.priority}
          error={errorFor('priority')}
          onChange={(priority) => change({ priority })}
        />
      </FieldRow>
      <FieldRow>
        <Select
          label="Owner"
          optional
          options={owners}
          value={draft.ownerId ?? NO_OWNER.value}
          error={errorFor('ownerId')}
          onChange={(id) => change({ ownerId: id === NO_OWNER.value ? null : id })}
        />
        <Field label="Due date" optional error={errorFor('due')}>
          {(control) => (
            <input
              {...control}
              name="due"
              type="date"
              max="9999-12-31"
              value={draft.due ?? ''}
              onChange={(event) => change({ due: event.target.value || null })}
            />
          )}
        </Field>
      </FieldRow>
      <LabelPicker
        value={draft.labelIds}
        error={errorFor('labelIds')}
        onChange={(labelIds) => change({ labelIds })}
      />
    </Drawer>
  );
}
