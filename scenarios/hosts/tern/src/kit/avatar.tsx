import type { Member } from '../lib/types';
import { Icon } from './icon';
import './avatar.css';

/** Decorative: pair it with the member's name. */
export function Avatar({ member }: { member?: Member }) {
  return (
    <span className="avatar" data-tint={member?.colour} aria-hidden="true">
      {member ? member.name.charAt(0) : <Icon name="person" />}
    </span>
  );
}
