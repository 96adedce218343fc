import { hashPassword } from '../passwords.js';
import { TASKS } from './tasks.js';

const TEAM = [
  { id: 'mira', name: 'Mira Lindqvist', colour: 'teal' },
  { id: 'jonas', name: 'Jonas Okafor', colour: 'amber' },
  { id: 'priya', name: 'Priya Raman', colour: 'plum' },
  { id: 'tomas', name: 'Tomás Ferreira', colour: 'blue' },
];

const LABELS = [
  { id: 'label-1', name: 'Accessibility', colour: 'teal' },
  { id: 'label-2', name: 'Bug', colour: 'rust' },
  { id: 'label-3', name: 'Design', colour: 'plum' },
  { id: 'label-4', name: 'Mobile', colour: 'blue' },
  { id: 'label-5', name: 'Payments', colour: 'amber' },
  { id: 'label-6', name: 'Platform', colour: 'slate' },
  { id: 'label-7', name: 'Research', colour: 'moss' },
];

export function createSeed(taskLimit = '') {
  const tasks = TASKS.slice(0, /^\d+$/.test(taskLimit) ? Number(taskLimit) : undefined).map(toTask);
  // A fixed salt keeps the seed identical from run to run.
  const password = hashPassword('harbour-light', 'tern-seed');

  return {
    workspace: { name: 'Harbour Works', today: '2026-03-10' },
    accounts: TEAM.map((member) => ({
      ...member,
      email: `${member.id}@tern.example`,
      password,
      preferences: { density: 'comfortable', singleKeyShortcuts: true },
    })),
    labels: LABELS,
    tasks,
    sessions: [],
    // Counters only go up, so a removed task's key is never reused.
    counters: { task: tasks.length, label: LABELS.length },
  };
}

function toTask({ labels, ...fields }, index) {
  return {
    id: `task-${index + 1}`,
    key: `TRN-${index + 1}`,
    ...fields,
    labelIds: LABELS.filter(({ name }) => labels.includes(name)).map(({ id }) => id),
  };
}
