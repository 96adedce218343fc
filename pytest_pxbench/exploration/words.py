"""Words that make a guess likelier. They order the search."""

import re

CANCELS = re.compile(
    r"^\W*(cancel|close|dismiss|discard|(go )?back|never mind|not now|keep|no\b"
    r"|abbrechen|schließen|zurück|nein\b|behalten"
    r"|annul|fermer|retour|non\b|cerrar|volver|atrás|voltar)|^[×✕✖x]$",
    re.I,
)
DESTROYS = re.compile(r"\b(delete|remove|trash|discard|forget|erase|löschen|entfernen|supprimer|elimina|borrar)", re.I)
COMMITS = re.compile(
    r"\b(save|create|add|submit|update|rename|done|ok|apply|post|send|next|continue|confirm"
    r"|speichern|weiter|enregistrer|suivant|guardar|siguiente|continuar|confirmar|salvar?)\b",
    re.I,
)
UNDOES = re.compile(r"\b(undo|restore|bring back|put back|rückgängig|deshacer|desfazer|rétablir)\b", re.I)
SEARCHES = re.compile(r"\b(search|find|filter by|jump to|type a command)\b", re.I)
NAMES = re.compile(r"\b(name|title|subject)\b", re.I)
STAMPS = re.compile(r"\d:\d\d|\b(ago|now|today|vor|heute|gerade|hoy|ahora|aujourd|instant)", re.I)
COPIES = re.compile(r"\b(cop[iy]|kopi|dupli|clon|klon)", re.I)
EVERYTHING = re.compile(
    r"\b(all|alle|alles|tout|toutes?|tous|tod[oa]s?|tutt[ieo]|everything|full|gesamt\w*)\b|全", re.I
)
PUTS_AWAY = re.compile(
    r"\b(archiv|hide|snooze|mark as|move to|ausblenden|masquer|ocultar)|^\W*(mark|complete|resolve|done)\b", re.I
)
"""These four only silence laws: a stamp may change, a copy adds a row, an export of all ignores a filter, and what is
archived or done is not lost."""
KINDS_OF_VALUE = (
    (re.compile(r"e-?mail", re.I), "email"),
    (re.compile(r"\b(url|website|link)\b", re.I), "url"),
    (re.compile(r"\b(phone|tel)\b", re.I), "tel"),
    (re.compile(r"\b(date|yyyy)\b", re.I), "date"),
    (re.compile(r"\b(cost|price|amount|quantity|hours|minutes|decimal|numeric)\b|[£$€]", re.I), "number"),
)
SIGNS_OUT = re.compile(r"(sign|log)[ _-]?(out|off)|abmelden|déconnexion|cerrar sesión", re.I)
SIGNS_IN = re.compile(r"\b(sign|log)[ _-]?(in|on)\b|anmelden|connexion|iniciar sesión", re.I)
SIGNS_UP = re.compile(
    r"\bsign[ _-]?up|regist|create\b.{0,20}(account|admin)|accounts?/create|get started|\bjoin\b", re.I
)
