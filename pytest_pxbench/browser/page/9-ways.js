// The ways from this page to the app's other screens.

const OPENERS = '[aria-expanded=false], [aria-haspopup]:not([aria-haspopup=false]), summary';

performance.setResourceTimingBufferSize(5000);

// Links in closed menus count too, since a menu is often only hidden.
api.ways = () => ({
  html: document.contentType === 'text/html',
  // A framework's own console is no screen that the app's makers wrote.
  console: Boolean(document.querySelector('link[href*="admin/css/base"], link[href*="rest_framework/css"], .swagger-ui, redoc')),
  whole: Boolean(document.doctype || document.title),
  title: tidy(textOf(everywhere('h1, h2').find(isShown) ?? document.createElement('p')) || document.title),
  headings: everywhere('h1').length,
  links: everywhere('a[href]:not([download])')
    .filter((link) => link.origin === location.origin)
    .map((link) => ({
      address: link.pathname + (/^#!?\//.test(link.hash) ? link.hash.split('?')[0] : ''),
      page: maskAddress(new URL(link.href)),
      asks: link.href.includes('?'),
      text: tidy(textOf(link)),
      navigates: Boolean(closest(link, 'nav, header, [role=navigation]')),
      row: rowOf(link) ? componentOf(link) : '',
    })),
  scripts: performance.getEntriesByType('resource')
    .map((entry) => new URL(entry.name))
    .filter((url) => url.origin === location.origin && /\.m?js$/.test(url.pathname))
    .map((url) => url.pathname + url.search),
  classes: [...new Set(everywhere('[class]').map((element) => element.getAttribute('class')))],
  openers: everywhere(OPENERS).filter(isShown).map(idOf),
});
