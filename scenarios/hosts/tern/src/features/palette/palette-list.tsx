import type { PaletteResult } from './use-palette-results';

export const PALETTE_LIST_ID = 'palette-results';

export const optionId = (result: PaletteResult) => `palette-${result.id}`;

interface PaletteListProps {
  results: PaletteResult[];
  active: PaletteResult;
  onPoint: (result: PaletteResult) => void;
  onChoose: (result: PaletteResult) => void;
}

export function PaletteList({ results, active, onPoint, onChoose }: PaletteListProps) {
  const sections = [...new Set(results.map(({ section }) => section))];

  return (
    <div id={PALETTE_LIST_ID} className="palette__list" role="listbox" aria-label="Results">
      {sections.map((section) => (
        <div key={section} role="group" aria-label={section}>
          <div className="palette__title" aria-hidden="true">
            {section}
          </div>
          {results
            .filter((result) => result.section === section)
            .map((result) => (
              <button
                key={result.id}
                id={optionId(result)}
                type="button"
                className="palette__option"
                role="option"
                aria-selected={result === active}
                tabIndex={-1}
                onPointerMove={() => onPoint(result)}
                onClick={() => onChoose(result)}
              >
                {result.icon}
                <span className="palette__name truncate">{result.title}</span>
                {result.detail}
              </button>
            ))}
        </div>
      ))}
    </div>
  );
}
