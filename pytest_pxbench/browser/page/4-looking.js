// One reading of the page, with everything that the untouched host lacks marked as new.

const known = settings.known && {
  elements: new Set(settings.known.elements),
  controls: Object.fromEntries(Object.entries(settings.known.controls).map(([page, keys]) => [page, new Set(keys)])),
  anywhere: new Set(Object.values(settings.known.controls).flat()),
  rules: new Set(settings.known.rules),
  variables: new Set(settings.known.variables),
};

function markOf(element) {
  const text = settings.tokens.reduce((all, token) => all.replaceAll(token, '*'), ownText(element));
  return hash(`${componentOf(element)}|${maskDigits(text)}|${element.getAttribute('alt')}`);
}

let fresh = new Set();

function readText(element, text) {
  const control = element.closest(`${NATIVE}, [role=button], [role^=menuitem], [role=tab], [role=option]`);
  const kind = element.closest('h1, h2, h3, h4, h5, h6, [role=heading]') ? 'heading'
    : element.closest('label, legend, th[scope=col], thead th') ? 'label'
    : control ? 'control' : 'text';
  const overlay = overlayOf(element);
  return {
    id: idOf(element),
    text: text.slice(0, 1000),
    kind,
    component: componentOf(element),
    new: fresh.has(element),
    live: Boolean(element.closest(LIVE)),
    in_row: Boolean(element.closest('tbody tr, article') || rowOf(control ?? element)),
    overlay: overlay && idOf(overlay),
  };
}

// Only the controls that could be the one asked for, which is all that a replayed step needs.
api.candidates = (role, name) => {
  const bare = (text) => text.replace(/\d/g, '').trim();
  const elements = role === 'clickable' ? shownElements() : [...document.querySelectorAll(`${NATIVE}, [role]`)].filter(isShown);
  const alike = usableElements(elements).filter((one) => roleOf(one) === role && bare(nameOf(one)) === bare(name));
  return asJson(alike.map((element) => ({ ...readControl(element, role), new: false })));
};

// Equal for two pages that show the same markup under the same styles.
api.signature = () => {
  const rules = [...document.styleSheets].flatMap((sheet) => {
    try {
      return [...sheet.cssRules].map((rule) => rule.cssText);
    } catch {
      return [sheet.href];
    }
  });
  return hash(rules.join() + document.body?.outerHTML.replace(/<script.*?<\/script>/gs, ''));
};

api.look = () => {
  const shown = shownElements();
  const page = maskAddress(location);
  const hostControls = known && (known.controls[page] ?? known.anywhere);
  fresh = new Set(shown.filter((element) => !known?.elements.has(markOf(element))));
  const controls = [];
  for (const element of usableElements(shown)) {
    const role = roleOf(element);
    if (!role) continue;
    const control = readControl(element, role);
    const inHost = hostControls?.has(control.literal) || hostControls?.has(control.kind);
    control.new = !inHost || (control.owner !== '' && (control.in_row || tokensIn(control.name).length > 0));
    if (control.new) fresh.add(element);
    controls.push(control);
  }
  const texts = shown.map((element) => [element, ownText(element)]).filter(([, text]) => text);
  return asJson({
    address: location.pathname + location.search + location.hash,
    page,
    controls,
    texts: texts.map(([element, text]) => readText(element, text)),
    marks: [...new Set([...fresh].map(markOf))],
    components: [...new Set([...fresh].map(componentOf))],
    backdrop: [document.documentElement, document.body].map((node) => node && styleOf(node).backgroundColor).join(),
    focus: document.activeElement && document.activeElement !== document.body ? idOf(document.activeElement) : null,
  });
};
