"""Miniature apps, as their files."""

import json

NAV = '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'


def package(**fields):
    return json.dumps({"name": "mini", "private": True, **fields})


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


VITE = {
    "package.json": package(type="module", scripts={"build": "vite build"}, devDependencies={"vite": "^6"}),
    "vite.config.js": "export default {};",
    "index.html": '<!doctype html><title>Mini</title><body><script type="module" src="/main.js"></script>',
    "main.js": "const title = { '/': 'Home', '/about': 'About' }[location.pathname] ?? 'Not found';\n"
    f"document.body.innerHTML = `{NAV}<h1>${{title}}</h1>`;",
}
NEXT = {
    "package.json": package(
        scripts={"build": "next build", "start": "next start"},
        dependencies={"next": "^15", "react": "^19", "react-dom": "^19"},
    ),
    "app/layout.js": f"export default ({{ children }}) => <html><body>{NAV}{{children}}</body></html>;",
    "app/page.js": "export default function Home() { return <h1>Home</h1> }",
    "app/about/page.js": "export default function About() { return <h1>About</h1> }",
}
NEXT_EXPORT = NEXT | {"next.config.js": "module.exports = { output: 'export' };"}
FLASK = {
    "requirements.txt": "\ufeffFlask\r\n",
    "shop/__init__.py": f"""\
from flask import Flask

def create_app():
    app = Flask(__name__)
    app.add_url_rule("/", "home", lambda: '{NAV}<h1>Home</h1>')
    app.add_url_rule("/about", "about", lambda: '{NAV}<h1>About</h1>')
    return app
""",
}
FLASK_PROJECT = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = ["flask"]\n',
    "shop/__init__.py": FLASK["shop/__init__.py"],
}
FASTAPI = {
    "pyproject.toml": '[project]\nname = "mini"\nversion = "1"\ndependencies = ["fastapi"]\n',
    "src/mini/main.py": f"""\
from fastapi import FastAPI
from fastapi.responses import HTMLResponse

api: FastAPI = FastAPI()

@api.get("/")
@api.get("/about")
def page():
    return HTMLResponse('{NAV}<h1>Mini</h1>')
""",
}
DJANGO = {
    "requirements.txt": "Django>=5,<6\n",
    "manage.py": """\
import os
from django.core.management import execute_from_command_line
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
execute_from_command_line()
""",
    "settings.py": """\
SECRET_KEY, ALLOWED_HOSTS, ROOT_URLCONF, STATIC_URL = "mini", ["localhost"], "urls", "/static/"
LOGIN_REDIRECT_URL = "/"
INSTALLED_APPS = ["django.contrib.staticfiles", *(f"django.contrib.{n}" for n in ("auth", "contenttypes", "sessions"))]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["templates"]}]
""",
    "urls.py": f"""\
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView
from django.http import HttpResponse
from django.urls import path

page = login_required(lambda request: HttpResponse('{NAV}<h1>Mini</h1>'))
urlpatterns = [path("", page), path("about", page), path("accounts/login/", LoginView.as_view())]
""",
    "templates/registration/login.html": '<form method="post">{% csrf_token %}{{ form }}<button>Enter</button></form>',
}
STATIC = {"public/index.html": "<h1>Mini</h1>"}
PASSWORD = 'it\'s "$(true)" \\ é'
NODE = {
    "server.js": f"""\
const form = `<form method="post"><label>Work email <input name="u"></label>
  <label>Passphrase <input name="p" type="password"></label><button>Go</button></form>`;
const page = `<link rel="stylesheet" href="https://cdn.example/site.css">{NAV}<h1>Mini</h1>
  <a href="/leave">Sign out</a> <a href="/gone">Gone</a> <a href="/notes/1">One</a> <a href="/notes/2">Two</a>`;
let signedIn = false;
require('http').createServer(async (request, response) => {{
  const send = (status, body, headers) =>
    response.writeHead(status, {{ 'Content-Type': 'text/html; charset=utf-8', ...headers }}).end(body);
  if (request.method === 'POST') {{
    let body = '';
    for await (const chunk of request) body += chunk;
    signedIn = new URLSearchParams(body).get('p') === {json.dumps(PASSWORD)};
    return send(303, '', {{ Location: '/' }});
  }}
  if (request.url.startsWith('/door')) return send(200, form);
  if (!signedIn) return send(302, '', {{ Location: '/door?next=/' }});
  send(request.url === '/gone' ? 404 : 200, page);
}}).listen(process.env.PORT);
"""
}
_COUNTER = """\
const {{ createServer }} = require('http');
{connect}
createServer(async (request, response) => {{
  const name = await read();
  response.writeHead(200, {{ 'Content-Type': 'text/html' }}).end(`<h1>Mini</h1><a href="/${{name}}">Stock</a>`);
}}).listen(process.env.PORT);
"""
"""Its one link is named by what the seed script put into the database."""


def _on(driver, connect, seed, **files):
    scripts = {"start": "node server.js", "db:seed": "node seed.js", "db:migrate": "node no-such-file.js"}
    return {
        "package.json": package(scripts=scripts, dependencies={driver: "*"}),
        "server.js": _COUNTER.format(connect=connect),
        "seed.js": f"{connect}\n{seed}.then(() => process.exit());",
        **files,
    }


_TABLE = "db.query(\"create table stock as select 'seeded' as name\")"
ON_POSTGRES = _on(
    "pg",
    "const db = new (require('pg').Pool)({ connectionString: process.env.DATABASE_URL });\n"
    "const read = async () => (await db.query('select name from stock')).rows[0].name;",
    _TABLE,
    **{
        "compose.yaml": "services:\n  web:\n    build: .\n    environment:\n"
        "      - DATABASE_URL=postgres://shop:${DB_PASSWORD:-pw}@db:5433/shop\n  db:\n    image: postgres:17-alpine\n"
    },
)
ON_MYSQL = _on(
    "mysql2",
    "const { DB_HOST: host, DB_USER: user, DB_NAME: database, DB_PASSWORD: password } = process.env;\n"
    "const db = require('mysql2/promise').createPool({ host, user, database, password });\n"
    "const read = async () => (await db.query('select name from stock'))[0][0].name;",
    _TABLE,
    **{".env.example": "DB_HOST=mysql\nDB_USER=shop\nDB_NAME=shop\nDB_PASSWORD=<your password>\n"},
)
ON_REDIS = _on(
    "ioredis",
    "const db = new (require('ioredis'))(process.env.REDIS_URL);\nconst read = () => db.get('name');",
    "db.set('name', 'seeded')",
    **{".env.sample": "REDIS_URL=redis://:pw@cache:6380/0\n"},
)
FRONT_AND_BACK = {
    **{f"web/{name}": text for name, text in VITE.items()},
    "web/vite.config.js": "export default { server: { proxy: { '/api': 'http://localhost:5001' } } };",
    "web/main.js": "fetch('/api').then(async (r) => (document.body.innerHTML = (await r.text()) + location.pathname));",
    "api/requirements.txt": "flask\n",
    "api/app.py": f"from flask import Flask\napp = Flask(__name__)\napp.add_url_rule('/api', 'api', lambda: '{NAV}')\n",
}
MEMBERS = {
    "server.js": """\
const fs = require('fs');
if (!process.env.COOKIE_SECRET) throw new Error('Missing environment variable COOKIE_SECRET');
const form = (more, verb) => `<form method="post"><label>Email <input name="u" type="email"></label>
  <input name="p" type="password">${more}<button>${verb}</button></form>`;
const menu = `<header><button aria-expanded="false" onclick="this.insertAdjacentHTML('afterend',
  '<a href=/reports>Reports</a> <a href=/soon>Soon</a>')">More</button> <a href="/logout">Leave</a></header>`;
const pages = { '/': 'Home', '/reports': 'Reports' };
require('http').createServer(async (request, response) => {
  const send = (status, body, headers) =>
    response.writeHead(status, { 'Content-Type': 'text/html', ...headers }).end(body);
  if (request.method === 'POST') {
    let body = '';
    for await (const chunk of request) body += chunk;
    const sent = new URLSearchParams(body), account = `${sent.get('u')} ${sent.get('p')}`;
    if (request.url === '/register' && sent.get('terms')) fs.writeFileSync('account', account, { flag: 'wx' });
    const isKnown =
      request.url === '/login' && fs.existsSync('account') && fs.readFileSync('account', 'utf8') === account;
    return send(303, '', isKnown ? { Location: '/', 'Set-Cookie': 'in=1' } : { Location: '/login' });
  }
  if (request.url === '/login') return send(200, form('', 'Sign in') + '<a href="/register">Sign up</a>');
  const terms = '<label><input type="checkbox" name="terms"> I agree</label>';
  if (request.url === '/register') return send(200, form(terms, 'Sign up'));
  if (!request.headers.cookie || !fs.existsSync('account')) return send(302, '', { Location: '/login' });
  send(200, `${menu}<h1>${pages[request.url] ?? 'Nothing is here'}</h1>`);
}).listen(process.env.PORT);
"""
}
"""Anyone may sign up, a menu hides its links, and an address that it lacks answers 200."""
