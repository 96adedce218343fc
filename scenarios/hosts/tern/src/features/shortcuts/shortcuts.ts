import { getCommand, type CommandContext, type CommandId } from '../palette/commands';

interface Shortcut {
  /** A sequence is separated by spaces. “mod” is Ctrl or Cmd. */
  keys: string;
  title: string;
  commandId?: CommandId;
  run: (context: CommandContext) => void;
}

export const PALETTE_KEYS = 'mod+k';

/** Every shortcut. The key listener, the palette's hints and the list all draw on this. */
export const SHORTCUTS: Shortcut[] = [
  {
    keys: PALETTE_KEYS,
    title: 'Open command palette',
    run: ({ open }) => open({ kind: 'palette' }),
  },
  bind('c', 'create-task'),
  bind('/', 'search-tasks'),
  bind('g l', 'go-to-list'),
  bind('g b', 'go-to-board'),
  bind('?', 'show-shortcuts'),
];

export function keysFor(id: CommandId): string | undefined {
  return SHORTCUTS.find(({ commandId }) => commandId === id)?.keys;
}

function bind(keys: string, commandId: CommandId): Shortcut {
  const { title, run } = getCommand(commandId);
  return { keys, title, commandId, run };
}
