import { Icon } from '../../kit/icon';
import { Keys } from '../../kit/keys';
import { keysFor } from '../shortcuts/shortcuts';
import { FilterChips } from './filter-chips';
import { FilterMenu } from './filter-menu';
import { OptionMenu } from './option-menu';
import { useView } from './use-view';
import { GROUPS, SEARCH_INPUT_ID, SORTS } from './view';
import './toolbar.css';

export function Toolbar() {
  const { view, changeView } = useView();
  const searchKeys = keysFor('search-tasks');

  return (
    <div className="toolbar">
      <div className="toolbar__search" role="search">
        <Icon name="search" />
        <input
          id={SEARCH_INPUT_ID}
          type="search"
          aria-label="Search tasks"
          placeholder="Search tasks"
          autoComplete="off"
          value={view.query}
          onChange={(event) => changeView({ query: event.target.value })}
        />
        {searchKeys && !view.query && <Keys keys={searchKeys} />}
      </div>
      <FilterMenu />
      <div className="toolbar__arrange">
        <OptionMenu
          label="Sort"
          icon="sort"
          options={SORTS}
          value={view.sort}
          onChange={(sort) => changeView({ sort })}
        />
        <OptionMenu
          label="Group"
          icon="group"
          options={GROUPS}
          value={view.group}
          onChange={(group) => changeView({ group })}
        />
      </div>
      <FilterChips />
    </div>
  );
}
