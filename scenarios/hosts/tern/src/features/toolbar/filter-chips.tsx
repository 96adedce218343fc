import { Button } from '../../kit/button';
import { Chip } from '../../kit/chip';
import { toggle } from '../../lib/toggle';
import { FILTER_BUTTON_ID } from './filter-menu';
import { useFacetOptions } from './use-facet-options';
import { useView } from './use-view';
import { FACET_KEYS, FACETS, NO_FILTERS, type View } from './view';

export function FilterChips() {
  const { view, changeView } = useView();
  const options = useFacetOptions();
  const active = FACET_KEYS.flatMap((facet) => view[facet].map((value) => ({ facet, value })));
  if (active.length === 0) return null;

  function remove(changes: Partial<View>) {
    // The pressed button is about to disappear, so focus needs somewhere to go.
    document.getElementById(FILTER_BUTTON_ID)?.focus();
    changeView(changes);
  }

  return (
    <div className="toolbar__chips" role="group" aria-label="Active filters">
      {active.map(({ facet, value }) => {
        // An old link can name a label that has since been removed.
        const name = options[facet].find((option) => option.value === value)?.name ?? 'Unknown';
        const label = `${FACETS[facet]}: ${name}`;

        return (
          <Chip
            key={`${facet}:${value}`}
            label={label}
            removeLabel={`Remove filter ${label}`}
            onRemove={() => remove({ [facet]: toggle(view[facet], value) })}
          />
        );
      })}
      <Button variant="quiet" onClick={() => remove(NO_FILTERS)}>
        Clear filters
      </Button>
    </div>
  );
}
