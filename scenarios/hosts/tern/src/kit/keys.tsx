import './keys.css';

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Draws a key sequence such as “g l”, or a chord such as “mod+k”. */
export function Keys({ keys }: { keys: string }) {
  return (
    <span className="keys">
      {keys.split(/[ +]/).map((key, index) => (
        <kbd key={index}>{nameOf(key)}</kbd>
      ))}
    </span>
  );
}

function nameOf(key: string) {
  if (key === 'mod') return IS_APPLE ? '⌘' : 'Ctrl';
  return key.length === 1 ? key.toUpperCase() : key;
}
