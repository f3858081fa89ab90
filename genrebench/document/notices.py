"""How servers word the notices that they show in place of a page.

Patterns are in lower case, one alternative a line. A space stands for itself.
"""

import math
import re
from dataclasses import dataclass
from functools import cache, cached_property

_APOLOGY = r"(?:(?:we're sorry|we are sorry|sorry|w?h?o+ps|uh.oh|unfortunately|leider|but)\W+)*"


def any_line(lines: str) -> str:
    return f"(?:{'|'.join(line.strip() for line in lines.strip().splitlines())})"


@dataclass(frozen=True)
class Notice:
    reason: str
    headlines: str  # each is a whole title or heading, or a whole part of one
    sentences: str  # each opens a sentence, so that one that is quoted or mentioned does not count
    longest: int  # a page with more characters of its own than this says more than the notice

    @cached_property
    def headline(self) -> re.Pattern[str]:
        return re.compile(rf"\W*{_APOLOGY}{any_line(self.headlines)}\W*")

    @cached_property
    def sentence(self) -> re.Pattern[str]:
        return re.compile(rf"(?:^|[.!?] ){_APOLOGY}{any_line(self.sentences)}", re.MULTILINE)


_NOT_FOUND = Notice(
    "not_found",
    r"""
    (?:http )?(?:error|fehler|erreur|errore|erro|fout|błąd|ошибка)? ?4(?:04|10)(?: error| page)?
    (?:error )?(?:404\W+)?(?:(?:page|file|object|site|blog|product|article|post) )?not found(?:\W+404)?
    (?:th(?:e|is|at) )?page (?:can't|cannot|could not|couldn't) be found
    (?:th(?:e|is|at) )?page (?:does not exist|doesn't exist|no longer exists|(?:is )?unavailable)
    (?:404\W+)?(?:seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|pagina niet gevonden)
    (?:404\W+)?(?:página (?:no|não) encontrada|pagina non trovata|страница не найдена)
    nie znaleziono strony|strona nie została znaleziona|stránka nenalezena|sidan (?:hittades|kunde) inte.*
    siden (?:blev|ble) ikke (?:fundet|funnet)|sivua ei löytynyt|sayfa bulunamadı
    """,
    r"""
    the requested (?:url|page|document|file|resource) (?:\S+ )?(?:was not|could not be|cannot be) found
    th(?:e|is|at) page (?:that )?(?:you\b.{0,30} )?(?:can't|cannot|could not|couldn't) be found
    th(?:e|is|at) page (?:that )?(?:you\b.{0,30} )?(?:does not|doesn't|no longer) exist
    the page (?:that )?you\b.{0,30} (?:was not found|(?:might|may) have been (?:re)?moved|is no longer)
    we (?:can't|cannot|couldn't|could not) (?:seem to )?find (?:th(?:e|is|at) page|what you're looking)
    it looks like nothing was found at this location
    there isn't a github pages site here|blog has been removed|the authors have deleted this site
    die (?:von ihnen )?(?:angeforderte|gesuchte|gewünschte) seite .{0,30}(?:nicht gefunden|existiert nicht)
    la page .{0,30}(?:n'existe (?:pas|plus)|est introuvable)
    la p[aá]gina .{0,30}(?:no existe|no se (?:ha )?encontr|non esiste|non è stata trovata)
    """,
    longest=700,
)

_PARKED = Notice(
    "parked_domain",
    r"""
    (?:\S+\.[a-z]{2,}|(?:this )?domain(?: name)?) (?:is |may be )?(?:for sale|parked|(?:has )?expired)
    parked domain|domain parking|buy this domain|future home of something quite cool
    domain (?:zu verkaufen|reserviert|im kundenauftrag registriert)|domein te koop|domaine à vendre
    dominio (?:en venta|in vendita)|domínio à venda|domena na sprzedaż|doména na prodej|домен продается
    welcome to nginx|apache2 \w+ default page|iis windows server|default web site page
    """,
    r"""
    th(?:is|e) (?:domain(?: name)?|web ?site)(?: \S+\.\S+)? (?:is|may be) (?:available )?for sale
    \S+\.[a-z]{2,} (?:is|may be) (?:for sale|parked)|buy this domain
    this (?:domain(?: name)?|web ?page|page) (?:is|has been) parked
    this domain(?: name| registration)? (?:has|is) expired
    this domain (?:has (?:just |recently )?been|was recently) registered
    diese (?:domain|website) (?:steht zum verkauf|kaufen|ist geparkt)|dit domein is te koop
    ce (?:nom de )?domaine est (?:à vendre|en vente)|este dom[ií]nio está (?:en venta|a la venta|à venda)
    questo dominio è in vendita
    """,
    longest=1200,
)

_CHALLENGE = Notice(
    "bot_challenge",
    r"""
    just a moment(?:\.\.\.|…)|attention required!|pardon our interruption|one more step|ddos-guard
    (?:robot|bot|human) (?:check|verification)|are you (?:a )?(?:robot|human)|vercel security checkpoint
    checking your browser|making sure you're not a bot|client challenge|bot or not
    access to this page has been denied|(?:nur )?einen moment(?:\.\.\.|…)|un instant(?:\.\.\.|…)
    """,
    r"""
    (?:please )?enable (?:javascript|js) and (?:cookies to continue|disable any ad blocker)
    checking (?:your browser before|if the site connection is secure)|performing security verification
    (?:please )?(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|'re) (?:(?:a )?human|not a (?:ro)?bot)
    please complete the (?:security check|captcha) to (?:access|continue)|press (?:&|and) hold to confirm
    our systems have detected unusual traffic|request unsuccessful\. incapsula
    we just need to make sure you're not a robot|please wait while your request is being verified
    bestätigen sie, dass sie ein mensch sind|(?:vérifiez|confirmez) que vous êtes (?:un )?humain
    """,
    longest=900,
)

# F5, Cloudflare, Akamai, Imperva, Sucuri, Wordfence, ModSecurity, AWS, Azure, Fortinet, Radware and others.
_FIREWALL = Notice(
    "bot_challenge",
    r"""
    (?:the |your |web )?(?:request|url|page|access) (?:(?:is|was|has been) )?(?:rejected|blocked)
    you (?:have been|are|were) (?:blocked|rate.limited)|(?:sucuri|godaddy) website firewall
    (?:406 )?not acceptable|unauthorized (?:request blocked|activity (?:has been )?detected)
    (?:radware|shieldsquare) (?:bot manager )?(?:captcha|block)(?: page)?|visitor anti-robot validation
    the request could not be satisfied|your access to this (?:site|service) has been limited.{0,40}
    one moment, please|(?:web )?application (?:firewall (?:alert|error)|control violation)
    """,
    r"""
    the requested (?:url|page) (?:was|has been) (?:rejected|blocked)|your support id is
    th(?:e|is) (?:request|url you requested|page you requested) (?:is|was|has been) (?:blocked|rejected)
    your (?:request|access|ip(?: address)?)(?: \S+)? (?:is|was|has been) (?:temporarily )?(?:blocked|banned)
    you have been blocked|this website is using a security service to protect itself
    your access to this (?:site|service) has been (?:temporarily )?limited
    a potentially unsafe operation has been detected in your request
    this error was generated by mod_?security|an appropriate representation of the requested resource
    access denied by imunify360|request (?:blocked|forbidden by administrative rules)[.\n]
    access to (?:the|this) web ?page you were trying to visit has been blocked
    your (?:request looks suspicious|activity and behaviou?r on this (?:web)?site made us think)
    something about your browser made us think|(?:dotdefender|ninjafirewall) blocked your request
    the owner of this website \S+ has banned|your request has illegal parameters
    this question is for testing whether you are a human visitor
    """,
    longest=1200,
)

_CONSENT = Notice(
    "consent_wall",
    r"""
    before you continue(?: to \w+)?|bevor sie zu \w+ weitergehen|avant d'accéder à \w+
    antes de (?:ir|continuar) a \w+|prima di continuare su \w+|voordat je (?:verdergaat|doorgaat) naar \w+
    dpg media privacy gate|cookie ?wall|cookiemuur|yahoo is part of the yahoo family of brands
    """,
    r"""
    your browser is not accepting (?:our )?cookies
    (?:you (?:must|need to|have to)|please) accept (?:our |all )?cookies to (?:continue|access|enter|view)
    """,
    longest=2500,
)

_LOGIN = Notice(
    "login_wall",
    r"""
    (?:log ?in|sign.in|authentication|authorization) required|(?:log|sign) ?in to continue
    (?:this (?:blog|site) is )?(?:private site|password protected)|anmeldung erforderlich|connexion requise
    """,
    r"""
    you (?:must|need to|have to) (?:be )?(?:log|sign)(?:g?ed)?.?in to (?:(?:view|see|access) this|continue)
    (?:please )?(?:log|sign).?in (?:or (?:register|sign up) )?to (?:continue|(?:view|see|access) this page)
    the board requires you to be registered and logged in|this blog is open to invited readers only
    this (?:content|post|page) is password.protected|this site is currently private
    (?:sie müssen|du musst) (?:angemeldet|eingeloggt) sein, um diese seite
    vous devez (?:être connecté|vous connecter) pour (?:accéder|voir cette page)
    debes? iniciar sesión para (?:ver esta|continuar|acceder)
    """,
    longest=500,
)

_ERROR = Notice(
    "error_page",
    r"""
    (?:http |error )?(?:40[013]|429|50[0-4]) (?:error|forbidden|bad request|unauthorized|too many requests)
    (?:http )?error (?:40[013]|429|5\d\d)|access (?:denied|forbidden)|zugriff verweigert|accès refusé
    (?:50\d )?(?:internal server error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable)
    (?:database|server|runtime|application|communication|sql|general|fatal) error|account suspended
    (?:site |website )?(?:under|down for) maintenance|maintenance mode|wartungsmodus|site en maintenance
    bandwidth limit exceeded|something went wrong|an error (?:has )?occurred
    """,
    r"""
    error establishing a database connection|there has been a critical error on (?:this|your) website
    (?:fatal|parse|communication) error[:!]|error(?: message)?: (?:ora-\d|cannot |could not |unable to )
    the server encountered an internal error|server error in '.*' application
    you don't have permission to access (?:.* on this server|this resource)
    briefly unavailable for scheduled maintenance
    this (?:account|site|website) has been suspended|this (?:store|shop) is (?:currently )?unavailable
    (?:this|the|our) (?:site|website|service) is (?:temporarily|currently) (?:unavailable|down|offline)
    fehler beim aufbau einer datenbankverbindung|erreur lors de la connexion à la base de données
    """,
    longest=700,
)

# The first that fits wins: a challenge often carries the title "Access denied" too.
NOTICES = (_CHALLENGE, _FIREWALL, _PARKED, _NOT_FOUND, _CONSENT, _LOGIN, _ERROR)

# A long page is looked at closely only if its title holds one of these, which are cheap to find.
TITLE_HINTS = rb"404|found|exist|gefunden|trouv|trova|encontrada|gevonden|for sale|you continue"

LOGIN_TITLE = any_line(r"""
    (?:(?:member|user|account|customer) )?(?:log|sign).?(?:in|on)(?: page| to .*| or (?:sign up|register))?
    anmeld(?:en|ung)|einloggen|connexion|se connecter|iniciar sesi[oó]n|accedi|entrar|inloggen|logowanie
    logga in|вход|авторизация
""")

# What a page says while a script fetches its content.
WAITING = any_line("""
    loading|please wait|one moment|just a (?:moment|second|sec)|fetching|initiali[sz]ing
    w(?:ird|erden) geladen|lädt|laden|bitte warten|chargement(?: en cours)?|veuillez patienter|cargando
    carregando|a carregar|aguarde|caricamento(?: in corso)?|attendere|even geduld|laddar|indlæser|laster
    ladataan|ładowanie|wczytywanie|proszę czekać|načítání|načítám|betöltés|se încarcă|učitavanje|yükleniyor
    загрузка|подождите|завантаження|зареждане|φόρτωση|טוען|جار[يٍ]? التحميل|در حال بارگذاری|लोड हो रहा है
    memuat|đang tải|กำลังโหลด|読み込み中|読込中|ロード中|加载中|正在加载|載入中|请稍候|로딩 ?중|불러오는 중
""")
NEEDS_JAVASCRIPT = any_line(r"""
    \b(?:enable|activ|aktivier|requir|need|without|disabled|turn on|habilit|abilit).{0,200}javascript
    javascript.{0,200}(?:enabl|activ|aktivier|requir|disabled|not available|habilit|abilit)
""")

# Sentences that stand in for content which a script or a redirect is to bring.
_LONE_STAND_IN = rf"(?:{WAITING}|redirecting|skip to (?:main )?content)[^\w\n]*$"
_REDIRECTED = "(?:if (?:you are )?not|you are being) redirected"
STAND_IN = rf"{NEEDS_JAVASCRIPT}|^[^\w\n]*{_LONE_STAND_IN}|^{_REDIRECTED}"

CONSENT_WORDING = any_line(r"""
    cookie|consent|privacy|personal data|partners|datenschutz|einwillig|confidentialité|privacidad
    ^(?:i )?(?:accept|agree|allow|reject|decline|manage|customi[sz]e|settings|more options|learn more)
    ^(?:alle )?(?:akzeptieren|ablehnen|zustimmen|einstellungen)|^(?:tout )?(?:accepter|refuser)
    ^(?:aceptar|rechazar|accetta|rifiuta|akkoord|accepteren|weigeren)
""")


@cache
def openings() -> list[tuple[re.Pattern[str], float]]:
    """Patterns of which one matches in any text with a defect, each with the longest text that it is for."""
    boundary = r"[\n.!?|•·»›:/–—-][^\w\n\0]*+"  # where a line, a sentence or a part of a title may begin
    return [
        *(
            (
                re.compile(
                    f"{boundary}{_APOLOGY}(?:{any_line(notice.headlines)}|{any_line(notice.sentences)})"
                ),
                notice.longest,
            )
            for notice in NOTICES
        ),
        (re.compile(rf"\n[^\w\n\0]*+(?:{_LONE_STAND_IN}|{_REDIRECTED})", re.MULTILINE), math.inf),
        (re.compile("javascript"), math.inf),
        (re.compile(r"\n\n"), 0),
    ]
