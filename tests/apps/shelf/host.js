import data from './data.js';
import design from './design.js';
import feature from './feature.js';
import { editor, make, part } from './parts.js';
import words from './words.js';

const ADVERTS = ['Ink and nibs', 'Lamps for readers', 'Tea by post', 'Shelves in oak', 'Rare atlases', 'Soft chairs'];

function liven(main, refresh) {
  if (design.clock) {
    const clock = main.appendChild(make('p'));
    (function tick() {
      clock.textContent = new Date().toLocaleTimeString();
      setTimeout(tick, 1000);
    })();
  }
  if (design.advert) {
    const advert = main.appendChild(make('aside'));
    (function rotate() {
      const pick = Math.floor(Math.random() * ADVERTS.length);
      advert.replaceChildren(make('a', { href: `https://shop.invalid/${pick}`, className: `offer-${pick}` }, ADVERTS[pick]));
      setTimeout(rotate, 2000);
    })();
  }
  if (design.polling) {
    setInterval(() => refresh().catch(() => {}), 500);
    const ask = () => fetch('/api/news').finally(() => setTimeout(ask, 400));
    ask();
  }
  if (design.long_polling) {
    const listen = () => fetch('/api/changes').then(() => refresh().catch(() => {})).then(listen, () => {});
    listen();
  }
}

function start() {
  const list = make('ul');
  const show = (books) => list.replaceChildren(...books.map(({ name }) => make('li', {}, make('span', {}, name))));
  const refresh = () => data('books', 'list').then(show);
  const add = () => editor(words.addBook, '', (name) => data('books', 'add', { name }).then(show));
  const main = make('main', {}, make('h1', {}, words.title));
  liven(main, refresh);
  main.append(part(make('h2', {}, words.books), list, make('button', { onclick: add }, words.addBook)));
  document.body.append(part(main));
  refresh().catch(() => {}).then(() => feature(main));
}

Object.assign(document.documentElement, { lang: design.language ?? 'en', dir: design.language === 'ar' ? 'rtl' : 'ltr' });
if (design.frame && window === top) document.body.append(make('iframe', { src: '/?framed', title: words.title }));
else start();
