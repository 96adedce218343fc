import { flushSync } from 'react-dom';
import type { IconName } from '../../kit/icon';
import { navigate } from '../../lib/router';
import type { Overlay } from '../shell/overlay-store';
import { SEARCH_INPUT_ID } from '../toolbar/view';

export interface CommandContext {
  open: (overlay: Overlay) => void;
  signOut: () => void;
}

interface Command {
  title: string;
  section: 'Pages' | 'Commands';
  icon: IconName;
  run: (context: CommandContext) => void;
}

/** Every command. The palette, the shortcuts and the account menu all draw on this. */
const COMMANDS = {
  'go-to-list': {
    title: 'Go to list',
    section: 'Pages',
    icon: 'list',
    run: () => navigate(`/${location.search}`),
  },
  'go-to-board': {
    title: 'Go to board',
    section: 'Pages',
    icon: 'board',
    run: () => navigate(`/board${location.search}`),
  },
  'go-to-labels': {
    title: 'Go to labels',
    section: 'Pages',
    icon: 'label',
    run: () => navigate('/labels'),
  },
  'create-task': {
    title: 'Create task',
    section: 'Commands',
    icon: 'plus',
    run: ({ open }) => open({ kind: 'task-editor' }),
  },
  'create-label': {
    title: 'Create label',
    section: 'Commands',
    icon: 'plus',
    run: ({ open }) => open({ kind: 'label-editor' }),
  },
  'search-tasks': {
    title: 'Search tasks',
    section: 'Commands',
    icon: 'search',
    run: focusSearch,
  },
  'edit-preferences': {
    title: 'Edit preferences',
    section: 'Commands',
    icon: 'sliders',
    run: ({ open }) => open({ kind: 'preferences' }),
  },
  'show-shortcuts': {
    title: 'Show shortcuts',
    section: 'Commands',
    icon: 'keyboard',
    run: ({ open }) => open({ kind: 'shortcuts' }),
  },
  'sign-out': {
    title: 'Sign out',
    section: 'Commands',
    icon: 'sign-out',
    run: ({ signOut }) => signOut(),
  },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;

export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

export function getCommand(id: CommandId): Command {
  return COMMANDS[id];
}

function focusSearch() {
  // Only List and Board have the search box, and it must be rendered before it can take focus.
  if (!document.getElementById(SEARCH_INPUT_ID)) flushSync(() => navigate('/'));
  document.getElementById(SEARCH_INPUT_ID)?.focus();
}
