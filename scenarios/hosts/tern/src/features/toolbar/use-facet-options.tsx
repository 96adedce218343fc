import type { ReactNode } from 'react';
import { Avatar } from '../../kit/avatar';
import { Icon } from '../../kit/icon';
import { useSession } from '../account/session-store';
import { useLabels } from '../labels/labels-store';
import { NO_OWNER, PRIORITY_OPTIONS, STATUS_OPTIONS } from '../tasks/task-options';
import type { Facet } from './view';

export interface FacetOption {
  value: string;
  name: string;
  icon?: ReactNode;
}

/** The values that tasks can be filtered and grouped by. */
export function useFacetOptions(): Record<Facet, FacetOption[]> {
  const { members } = useSession().workspace;
  const { labels = [] } = useLabels();

  return {
    status: STATUS_OPTIONS.map(({ value, name, tint }) => ({
      value,
      name,
      icon: <Icon name={value} tint={tint} />,
    })),
    priority: PRIORITY_OPTIONS.map(({ value, name, tint }) => ({
      value,
      name,
      icon: <Icon name={value} tint={tint} />,
    })),
    owner: [
      ...members.map((member) => ({
        value: member.id,
        name: member.name,
        icon: <Avatar member={member} />,
      })),
      { ...NO_OWNER, icon: <Avatar /> },
    ],
    label: labels.map(({ id, name, colour }) => ({
      value: id,
      name,
      icon: <Icon name="label" tint={colour} />,
    })),
  };
}
