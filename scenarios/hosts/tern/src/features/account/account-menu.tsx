import { Avatar } from '../../kit/avatar';
import { Icon } from '../../kit/icon';
import { Menu } from '../../kit/menu';
import { getCommand, type CommandId } from '../palette/commands';
import { useCommandContext } from '../palette/use-command-context';
import { useSession } from './session-store';
import './account-menu.css';

export function AccountMenu() {
  const { account } = useSession();
  const context = useCommandContext();

  function toItem(id: CommandId) {
    const { title, icon, run } = getCommand(id);
    return { id, label: title, icon: <Icon name={icon} />, onSelect: () => run(context) };
  }

  const sections = [
    { items: [toItem('edit-preferences'), toItem('show-shortcuts')] },
    { items: [toItem('sign-out')] },
  ];

  return (
    <Menu label="Account" sections={sections}>
      {(trigger) => (
        <button type="button" className="account-menu" {...trigger}>
          <Avatar member={account} />
          <span className="account-menu__text">
            <span className="visually-hidden">Account menu:</span>
            <span className="account-menu__name truncate">{account.name}</span>
            <span className="account-menu__email truncate">{account.email}</span>
          </span>
          <Icon name="chevron" />
        </button>
      )}
    </Menu>
  );
}
