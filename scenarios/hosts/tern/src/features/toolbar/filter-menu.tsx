import { Button } from '../../kit/button';
import { Count } from '../../kit/count';
import { Menu } from '../../kit/menu';
import { toggle } from '../../lib/toggle';
import { useFacetOptions } from './use-facet-options';
import { useView } from './use-view';
import { FACET_KEYS, FACETS } from './view';

export const FILTER_BUTTON_ID = 'task-filter';

export function FilterMenu() {
  const { view, changeView } = useView();
  const options = useFacetOptions();
  const activeCount = FACET_KEYS.flatMap((facet) => view[facet]).length;

  const sections = FACET_KEYS.filter((facet) => options[facet].length > 0).map((facet) => ({
    title: FACETS[facet],
    kind: 'checkbox' as const,
    items: options[facet].map(({ value, name, icon }) => ({
      id: value,
      label: name,
      icon,
      checked: view[facet].includes(value),
      onSelect: () => changeView({ [facet]: toggle(view[facet], value) }),
    })),
  }));

  return (
    <Menu label="Filter" columns={2} sections={sections}>
      {(trigger) => (
        <Button id={FILTER_BUTTON_ID} icon="filter" {...trigger}>
          Filter {activeCount > 0 && <Count value={activeCount} />}
        </Button>
      )}
    </Menu>
  );
}
