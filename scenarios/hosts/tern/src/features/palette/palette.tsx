import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../../kit/button';
import { EmptyState } from '../../kit/empty-state';
import { Icon } from '../../kit/icon';
import { IconButton } from '../../kit/icon-button';
import { Modal } from '../../kit/modal';
import { optionId, PaletteList, PALETTE_LIST_ID } from './palette-list';
import { usePaletteResults, type PaletteResult } from './use-palette-results';
import './palette.css';

export function Palette({ onClose }: { onClose: () => void }) {
  const inputRef = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const [index, setIndex] = useState(0);
  const results = usePaletteResults(query);
  const active = results[index];
  const activeId = active && optionId(active);

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  function search(text: string) {
    setQuery(text);
    setIndex(0);
    inputRef.current?.focus();
  }

  function choose(result: PaletteResult) {
    // Close first: the page is inert behind a dialog, and a command may need to focus it.
    flushSync(onClose);
    result.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!active || event.nativeEvent.isComposing) return;

    if (event.key === 'ArrowDown') setIndex((index + 1) % results.length);
    else if (event.key === 'ArrowUp') setIndex((index + results.length - 1) % results.length);
    else if (event.key === 'Enter') choose(active);
    else return;
    event.preventDefault();
  }

  return (
    <Modal label="Command palette" placement="top" onClose={onClose}>
      <div className="palette__search">
        <Icon name="search" />
        <input
          ref={inputRef}
          role="combobox"
          aria-label="Find a task, page or command"
          aria-autocomplete="list"
          aria-expanded={Boolean(active)}
          aria-controls={active && PALETTE_LIST_ID}
          aria-activedescendant={activeId}
          placeholder="Find a task, page or command"
          autoComplete="off"
          value={query}
          onChange={(event) => search(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <IconButton icon="close" label="Close palette" onClick={onClose} />
      </div>
      {active && (
        <PaletteList
          results={results}
          active={active}
          onPoint={(result) => setIndex(results.indexOf(result))}
          onChoose={choose}
        />
      )}
      <div role="status">
        {!active && (
          <EmptyState
            icon="search"
            title="Nothing matches"
            description="Try another word, or a key such as TRN-12."
            action={<Button onClick={() => search('')}>Clear search</Button>}
          />
        )}
      </div>
    </Modal>
  );
}
