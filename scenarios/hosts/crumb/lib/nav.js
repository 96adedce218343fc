export const nav = [
  { digit: 1, name: 'sheet', path: '/' },
  { digit: 2, name: 'orders', path: '/orders' },
  { digit: 3, name: 'shops', path: '/shops' },
  { digit: 4, name: 'bakes', path: '/bakes' },
  { digit: 5, name: 'sign out', path: '/out', post: true },
];
