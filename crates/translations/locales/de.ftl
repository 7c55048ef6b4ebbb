### This file was translated from English by a model.

## The panel

name = Countersign
language = de
direction = ltr
new = Neu
history = Verlauf
settings = Einstellungen
dismiss = Schließen
no_tab = Öffne zuerst einen Tab in diesem Fenster.
no_answer = Der Browser hat Countersign neu gestartet, bevor es antworten konnte. Prüfe, ob die Aktion ausgeführt wurde, und versuche es sonst noch einmal.
terms_workspace = Arbeitsordner: { $arg0 }
terms_model = Modell: { $arg0 }
web_ended = Diese Seite ist nicht mehr mit Countersign verbunden. Eine neue öffnest du mit: countersign review --web
web_address_used = Diese Adresse gilt nur einmal und wurde schon benutzt oder ist unvollständig. Falls jemand anderes sie benutzt haben könnte, brich die Sitzung ab. Eine neue Seite öffnest du mit: countersign review --web
web_too_large = Das ist zu groß zum Senden. Kürze es und versuche es noch einmal.
draft_unreadable = Ein gespeicherter Entwurf ist nicht lesbar. Er bleibt erhalten, bis du einen neuen schreibst.
draft_unsaved = Dein Entwurf lässt sich nicht speichern ({ $arg0 }). Lass die Seitenleiste offen, bis du ihn sendest.
more_lines =
    { $arg0 ->
        [one] und { $arg0 } weiterer Eintrag
       *[other] und { $arg0 } weitere
    }
history_empty = Noch nichts da. Hier erscheint jede Anfrage mit ihrem Protokoll.
unfinished = Nicht abgeschlossen
home_title = Was soll der Agent tun?
request = Deine Anfrage
request_hint = Folge den ersten zehn Personen der Liste
send = Senden
declined_page = Du hast den Zugriff auf diese Website abgelehnt, daher sieht der Planer die Seite nicht.
declined_model = Der Zugriff auf die Adresse des Modells wurde nicht erlaubt, daher wurde nichts geändert. Versuche es erneut und wähle „Zulassen“.
declined_sites = Der Zugriff auf die Websites des Plans wurde nicht erlaubt, daher läuft nichts. Versuche es erneut und wähle „Zulassen“, oder bearbeite den Plan.
examples = Beispiel ausprobieren
examples_note = Sie brauchen kein Modell und laufen auf der Übungswebsite.
own_plan = Eigenen Plan mitbringen
open_plan = Plan öffnen
drop_note = oder Datei hier ablegen
paste_plan = Plan einfügen
plan_text = Text des Plans
review_plan = Plan prüfen
file_too_large = { $arg0 } ist größer als 1 MiB, das Maximum für einen Plan. Teile ihn auf.
opened_request = Führe den Plan aus, den ich geöffnet habe
first_run = Modell verbinden
looking_for_model = Suche nach einem Modell auf diesem Computer …
no_local_model = Auf diesem Computer antwortet kein Modellserver. Starte einen, etwa Ollama, oder nutze ein gehostetes Modell.
use_model = Verwenden
set_up_model = Modell in den Einstellungen einrichten
role_model = Modell
role_planner = Modell zum Planen
role_reviewer = Modell zum Begutachten
preset = Anbieter
custom_openai = Anderer (OpenAI-kompatibel)
custom_anthropic = Anderer (Anthropic-API)
model_address = Adresse
model_name = Name des Modells
model_key = Schlüssel, falls nötig
list_models = Modelle auflisten
models_found = Verbunden. Gefundene Modelle: { $arg0 }
plan_before_act = Erst planen, dann handeln
review_always = Immer
review_always_note = Jeder Plan wartet auf deine Freigabe.
review_changing = Wenn etwas geändert wird
review_changing_note = Ein Plan, der nur auf von dir genannten Websites liest, startet sofort.
review_off = Aus
review_off_note = Es gibt keine Karte. Du bestätigst jede Änderung einzeln.
advanced = Weitere Optionen
compact = Kompaktmodus, für kleine Modelle
separate_planner = Mit einem anderen Modell planen
separate_reviewer = Mit einem anderen Modell begutachten
save = Speichern
back = Zurück
phase_planning = Plant
phase_questions = Braucht deine Antworten
phase_proposed = Wartet auf deine Freigabe
phase_stale = Zu alt für eine Freigabe
phase_running = Läuft
phase_waiting = Braucht deine Entscheidung
phase_paused = Pausiert
phase_stalled = Hängt
phase_completed = Abgeschlossen
phase_failed = Fehlgeschlagen
phase_rejected = Abgelehnt
phase_cancelled = Abgebrochen
phase_answered = Beantwortet
model_busy = Das Modell arbeitet …
try_again = Erneut versuchen
open_settings = Einstellungen öffnen
lacks_model = Dieser Plan braucht ein Modell, und es ist keines eingerichtet.
where = Wo
irreversible = Vielleicht nicht rückgängig zu machen
obstacles = Noch nicht freigebbar
warnings = Zuerst prüfen
open_questions = Offene Fragen
steps = Schritte
whole_run = Während des ganzen Laufs
memory = Gedächtnis
memory_none = Keines
schedule = Zeitplan
schedule_none = Einmal, nach der Freigabe
risks = Risiken
risks_none = Der Verfasser nennt keine
out_of_scope = Wird nicht
lints = Geht besser
context = Hintergrund
revision = Fassung { $arg0 }
step_open = Aktueller Schritt:
step_done = Erledigt:
done_when_is = Erledigt, wenn: { $arg0 }
check_is = Prüfung: { $arg0 }
after_none = Wartet auf keinen anderen Schritt
after_is = Kommt nach: { $arg0 }
tools_are = Werkzeuge: { $arg0 }
id_is = ID: { $arg0 }
may = Darf { $arg0 }
changes = Was sich geändert hat
changes_since = Seitdem geändert
widened = Erlaubt mehr
before = Vorher:
after = Nachher:
import_notes = Hinweise vom Einlesen des Plans
critique_title = Rat des Gutachters
critique_note = Ein Rat allein ändert nichts.
confirm_call = Das erlauben?
confirm_step = Ist das geschehen?
amendment = Der Agent möchte über den Plan hinausgehen
agent_reason = Sein Grund, in seinen Worten
amendment_changes = Die Ergänzung
allow_once = Einmal erlauben
confirm = Bestätigen
no = Nein
approve_one_run = Für diesen Lauf freigeben
approve_later_runs = Für alle späteren Läufe freigeben
one_run_note = Diese Änderungen gelten nur für diesen Lauf, außer du gibst sie für alle späteren Läufe frei.
one_run_changes = Nur für diesen Lauf freigegeben
keep_approved = Freigegebenen Plan behalten
monitors_met = Neues von deinen Überwachungen
run_number = Lauf { $arg0 }
earlier_run = Früherer Lauf
later_run = Späterer Lauf
approve_amendment = Ergänzung freigeben
refuse = Verweigern
questions = Bevor geplant werden kann
recommended = Empfohlen
your_answer = Deine Antwort
send_answers = Antworten senden
refused = Verweigert: außerhalb des Plans
calls = Aufrufe ({ $arg0 })
earlier_calls = Frühere Aufrufe, im Journal: { $arg0 }
call_refused = Verweigert
call_asked = Gefragt
call_running = Läuft
call_done = Erledigt
call_failed = Fehlgeschlagen
call_not_run = Nicht ausgeführt
call_unknown = Unbekannt
report = Bericht
report_done = Erledigt
report_not_done = Nicht erledigt
report_unknown = Vielleicht geschehen, vielleicht nicht
report_failures = Fehlgeschlagen
report_changes = Vorgenommene Änderungen ({ $arg0 })
report_refused = Verweigerte Aufrufe: { $arg0 }
agent_said = Der Agent sagte: { $arg0 }
approve = Freigeben
edit = Bearbeiten
cancel = Abbrechen
ask_or_reject = Ändern lassen oder ablehnen
ask_changes = Ändern lassen
reject = Ablehnen
critique = Begutachten
scope = Rechte ergänzen
feedback = Was soll anders sein?
discard = Verwerfen
pause = Pausieren
continue = Weiter
resume = Fortsetzen
stop = Stoppen
retry = Wiederholen
clone = Duplizieren
new_request = Neue Anfrage
edit_request = Anfrage bearbeiten
edit_title = Plan bearbeiten
edit_markdown = Als Markdown
plan_markdown = Der Plan als Markdown
title = Titel
goal = Ziel
step_number = Schritt { $arg0 }
step_action = Was er tut
done_when = Erledigt, wenn
at_most = Höchstzahl
default_count = Standard
move_up = Nach oben
move_down = Nach unten
remove_step = Entfernen
add_step = Schritt hinzufügen
save_revision = Als neue Fassung speichern
revisions = Fassungen ({ $arg0 })
by_model = Fassung { $arg0 }, vom Planer
by_person = Fassung { $arg0 }, von dir
by_amendment = Fassung { $arg0 }, eine Ergänzung
journal = Journal
export = Exportieren
format = Format
download = Herunterladen
export_note = Ein Export enthält keine Freigabe.
export_warnings = Dieses Format lässt weg
found_models = Auf diesem Computer gefunden
planning_stopped = Planung gestoppt
plan_only = Nur Plan
stale_days = Tage, bis ein Vorschlag zu alt ist
stale_days_hint = 30
stalled_minutes = Minuten ohne Tätigkeit, bis ein Lauf als hängend gilt
stalled_minutes_hint = 30
bad_time_limit = Tage und Minuten müssen ganze Zahlen ab 1 sein. Ein leeres Feld steht für den Standard.
your_data = Deine Daten
your_data_note = Sitzungen, Zeitpläne, angehängte Dateien und Einstellungen liegen nur in diesem Browser und werden mit der Erweiterung gelöscht. Eine Sicherung ist nicht verschlüsselt.
export_keys = API-Schlüssel einschließen
export_keys_note = Wer die Datei erhält, kann sie dann verwenden.
export_all = Alles exportieren
import_all = Sicherung importieren
data_working = Alle Journale werden geprüft…
exported_count = Exportierte Sitzungen: { $arg0 }
export_left_out = Beschädigt und nicht in der Datei
imported_count = Importierte Sitzungen: { $arg0 }
imported_paused = Pausiert, bis du sie öffnest und fortsetzt: { $arg0 }
imported_here = Schon vorhanden und unverändert: { $arg0 }
settings_differ = Die Sicherung würde diese Einstellungen ändern
use_settings = Diese Einstellungen übernehmen
keep_settings = Meine behalten
switched_on = An
with_key = mit Schlüssel
without_key = ohne Schlüssel
language_note = Die Seitenleiste folgt der Sprache des Browsers. Diese Übersetzung stammt von einem KI-Modell und kann Fehler enthalten.
schedules = Zeitpläne
mode = Modus
mode_ask = Fragen
mode_act = Handeln
promise_act = Du prüfst zuerst. Der Agent darf nur, was du freigibst. Mit /plan bekommst du nur den Plan.
promise_when_changing = Du prüfst zuerst, außer der Plan liest nur Websites, die du genannt hast. Mit /plan bekommst du nur den Plan.
promise_unplanned = Es geht sofort los, ohne Plan zum Prüfen. Du bestätigst jede Änderung. Mit /plan bekommst du nur den Plan.
back_to_plan = Zurück zum Plan
review_again = Erneut prüfen
orphan_comment = Dein Kommentar zu einem Schritt, der nicht mehr im Plan steht
clone_named = Kopie { $arg0 }: { $arg1 }
routine_named = Routine { $arg0 }: { $arg1 }
promise_ask = Er liest die Seite und antwortet. Er ändert nichts.
promise_plan = Du bekommst einen Plan. Nichts wird ausgeführt.
attach = Anhängen
remove_named = { $arg0 } entfernen
attached_twice = Eine Datei namens { $arg0 } ist schon angehängt. Entferne sie oder benenne diese um.
attachments_too_large = Mit { $arg0 } wären die Dateien größer als { $arg1 } MiB, das Maximum je Anfrage. Hänge weniger oder kleinere an.
attach_again = Die Dateien bleiben bei der früheren Anfrage. Hänge sie erneut an.
one_plan = Lege jeweils nur einen Plan ab. Dateien für eine Anfrage legst du auf deren Feld ab.
earlier = Früher in diesem Gespräch
turn_details = Details
follow_up = Deine Folgeanfrage
follow_up_hint = Weiter …
search = Suchen
nothing_found = Keine Treffer. Versuche es mit weniger Wörtern.
show_more = Mehr anzeigen
delete_named = { $arg0 } löschen
delete_question = Samt Fassungen, Journal und Dateien löschen? Das lässt sich nicht rückgängig machen.
delete = Löschen
keep = Behalten
schedules_empty = Nichts ist geplant. Nenne in einer Anfrage eine Zeit, etwa „jeden Montag um 9“, oder füge beim Bearbeiten eines Plans einen Zeitplan hinzu.
phase_scheduled = Geplant
reading = Liest
partial = Teilweise erledigt
partial_note = Manche Einträge wurden übersprungen, schlugen fehl oder wurden nicht erreicht. Die Liste zeigt, welche.
plan_only_note = Nichts wird ausgeführt. Diesen Plan kannst du lesen, bearbeiten oder aufheben.
download_plan = Speichern
run_plan = Diesen Plan ausführen …
current_step = Schritt { $arg0 } von { $arg1 }: { $arg2 }
when = Wann
next_run = Nächster Lauf
goes_on_at = Geht weiter am
no_next_run = Keiner geplant
approved_until = Freigabe endet
last_results = Letzte Ergebnisse
run_stopped = Gestoppt
runs_missed = Verpasst: { $arg0 }
condition_met = Bedingung erfüllt
run_late = Verspätet
run_manual = Von dir gestartet
run_now = Jetzt starten
go_on_now = Jetzt fortfahren
stop_run = Diesen Lauf stoppen
revoke = Widerrufen
revoke_question = Freigabe widerrufen? Der Plan läuft erst wieder, wenn du ihn duplizierst und neu freigibst.
revoke_for_good = Freigabe widerrufen
add_comment = Diesen Schritt kommentieren
your_comment = Dein Kommentar
comment_note = Du kannst oben auch einen Schritt kommentieren.
comments_unsent = Noch nicht gesendete Kommentare zu Schritten: { $arg0 }
compare_with = Vergleichen mit
compare_latest = Dem Plan, den dieser ersetzt
no_changes = Keine Unterschiede.
not_seen = Noch nicht gesehen: { $arg0 }
vouch = Ich habe das selbst geprüft
start_options = Modell und Gedächtnis für diesen Lauf
start_with = Der Agent beginnt mit
start_compacted = Dem Gespräch, gekürzt
start_compacted_note = Passt meistens.
start_kept = Dem ganzen Gespräch
start_kept_note = Die meisten Details und die meisten Tokens.
start_fresh = Nur dem Plan und seinen Befunden
start_fresh_note = Ein frischer Start. Am besten für kleine Modelle.
run_with = Ausführendes Modell
save_routine = Als Routine speichern
routine_note = Eine Routine wiederholt genau das, was geklappt hat, ohne Modell. Du prüfst sie wie jeden Plan und kannst ihr einen Zeitplan geben.
on_mismatch = Wenn die Seite nicht mehr passt
mismatch_stop = Stoppen und mir Bescheid geben
mismatch_model = Den Schritt dem Modell übergeben, in denselben Grenzen
review_routine = Routine prüfen
scratchpad = Notizblock
not_noted = Noch nicht notiert
ledger = Liste
ledger_count = { $arg0 } von { $arg1 } geklärt
ledger_empty = Noch keine Einträge.
row_item = Eintrag
row_status = Status
row_pending = Offen
row_acted = Ausgeführt
row_skipped = Übersprungen
rows_shown = { $arg0 }–{ $arg1 } von { $arg2 }
previous_rows = Zurück
next_rows = Weiter
export_csv = Als CSV exportieren
tokens_used =
    { $arg1 ->
        [one] { $arg0 }: { $arg1 } Token ein ({ $arg3 } aus dem Cache), { $arg2 } aus. Anfragen: { $arg4 }
       *[other] { $arg0 }: { $arg1 } Tokens ein ({ $arg3 } aus dem Cache), { $arg2 } aus. Anfragen: { $arg4 }
    }
sites = Websites, eine je Zeile
limit_place = Nur auf
limit_most = Höchstwert für { $arg0 } je Aufruf
limit_total = Höchstwert für { $arg0 } insgesamt
no_bound = unbegrenzt
facts_to_keep = Zu merkende Angaben, eine je Zeile
ledger_action = Über diese Aktion eine Liste führen
ledger_action_hint = Leer für keine Liste
ledger_expected = Erwartete Einträge
runs = Läuft
repeat_now = Einmal, nach der Freigabe
repeat_once = Einmal, zu fester Zeit
repeat_after = Einmal, nach einer Wartezeit
repeat_daily = Jeden Tag
repeat_weekly = An bestimmten Wochentagen
repeat_monthly = An bestimmten Tagen des Monats
repeat_every = In Abständen
repeat_cron = Nach einem Cron-Ausdruck
repeat_wait = Jetzt, mit Warten auf etwas
unit = Einheit
unit_seconds = Sekunden
unit_minutes = Minuten
unit_hours = Stunden
unit_days = Tage
unit_weeks = Wochen
unit_months = Monate
date_and_time = Datum und Uhrzeit
time_of_day = Uhrzeit
delay = Wartezeit
every = Alle
first_run_at = Ab
day_of_month = Tage des Monats
repeat_monthly_weekday = An einem Wochentag des Monats
day_of_month_hint = 1, 15 (31 ist der letzte Tag)
unit_mixed = gemischt, wie P1DT12H
nth = Welcher im Monat
nth_first = 1.
nth_second = 2.
nth_third = 3.
nth_fourth = 4.
nth_last = Letzter
nth_weekday = Wochentag
workday = Montag bis Freitag
in_window = Im Lauf des Tages wiederholen
window_from = Von
window_to = Bis
more_times = Auch um
more_times_hint = 13:00, 17:30
stride_days = Alle wie viele Tage
stride_weeks = Alle wie viele Wochen
stride_months = Alle wie viele Monate
stride_hint = 1
first_day = Erster Tag
until_time = Endet an dem Tag um
weekdays = Wochentage
cron = Cron-Ausdruck
cron_hint = 0 9 * * MON
waiting_for = Worauf gewartet wird
most_waits = Höchstzahl der Wartezeiten
zone = Zeitzone
last_day = Letzter Tag
most_runs = Höchstzahl der Läufe
watch_for = Bescheid geben, wenn
watch_for_hint = der Preis unter 50 fällt
stop_when_met = Dann den Zeitplan beenden
skip_missed = Läufe auslassen, die bei geschlossenem Browser verpasst wurden
skip_missed_note = Sonst holt ein verspäteter Lauf sie nach.
preview = Was das bedeutet
window = Kontextfenster, in Tokens
window_hint = Automatisch
bad_window = Das Kontextfenster muss eine ganze Zahl von Tokens sein, etwa 8192. Bleibt es leer, wird es ermittelt.
test_model = Verbindung testen
connecting = Verbinde …
model_works = Verbunden. Das Modell hat geantwortet.
screenshots = Agent darf Bildschirmfotos machen
screenshots_note = Für Modelle, die sehen können. Beim Speichern fragt der Browser nach Zugriff auf alle Websites. Alles Sichtbare auf der Seite geht an das Modell.
declined_screenshots = Der für Bildschirmfotos nötige Zugriff auf alle Websites wurde nicht erlaubt, daher wurde nichts geändert. Versuche es erneut und wähle „Zulassen“, oder schalte Bildschirmfotos aus.
site_notes = Notizen zu Websites
site_notes_note = Planer und Agent erhalten eine Notiz, wenn sie auf deren Website arbeiten.
add_note = Notiz hinzufügen
note_site = Website
site_hint = shop.example
note_text = Notiz
remove_note = Notiz entfernen
table_title = Änderungen
table_record = Datensatz
table_field = Feld
table_from = Bisher
table_to = Neu
table_count = Änderungen: { $arg0 }
table_done = { $arg0 } von { $arg1 } erledigt
table_ticked = { $arg0 } von { $arg1 } ausgewählt
table_all = Alle Zeilen
table_all_found = Alle Treffer
table_filter = Zeilen filtern
table_also = Davon mitbetroffen
only_failed = Fehlgeschlagen: { $arg0 }
only_unknown = Unbekannt: { $arg0 }
only_skipped = Übersprungen: { $arg0 }
only_also = Betrifft mehr: { $arg0 }
only_edited = Von dir geändert: { $arg0 }
rows_to_show = Angezeigte Zeilen
value_of = { $arg0 } für { $arg1 }
value_empty = leer
value_unknown = Nicht bekannt
undo_named = Deine Änderung zurücknehmen: { $arg0 }
nothing_ticked = Keine Zeile ist ausgewählt. Wähle eine aus, um freizugeben, oder brich den Plan ab.
no_values_ticked = Keine Zeile ist ausgewählt. Wähle eine aus, um zu bestätigen, oder verweigere alle.
warnings_below = Warnungen unter der Tabelle: { $arg0 }
edits_stay_behind = Deine Auswahl und deine Werte in der Tabelle gehören zu dieser Fassung. Eine neue beginnt ohne sie und listet sie für dich auf.
edits_left_behind = Deine Änderungen an einer früheren Tabelle fehlen in dieser Fassung
was_unticked = { $arg0 }: abgewählt
was_typed = { $arg0 }, { $arg1 }: { $arg2 }
confirm_records = Diese Datensätze ändern?
confirm_values = Diese Werte verwenden?
report_other_changes = Weitere Änderungen ({ $arg0 })
looking = Was es sich ansieht
call_looked = Angesehen
call_held = Zurückgehalten
call_nothing_sent = Nichts gesendet
held_requests = Gestoppte Anfragen an die Website ({ $arg0 })
held_note = Manche Websites suchen mit einer Anfrage, die wie eine Änderung aussieht. Markiere eine nur, wenn du weißt, dass sie nichts ändert: Der Agent darf sie dann in jedem Lauf senden, ohne dich zu fragen.
mark_as_read = Liest auf dieser Website nur
marked_as_read = { $arg0 } gilt jetzt als nur lesend. Du kannst das in den Einstellungen zurücknehmen.
read_requests = Anfragen, die nur lesen
read_requests_note = Du hast angegeben, dass diese nichts ändern. Der Agent darf sie daher ohne Rückfrage senden. Was du entfernst, gilt wieder als Änderung.

## Notifications

notify_partial = Der Lauf ist beendet und nur teilweise erledigt.
notify_needs_you = Du wirst gebraucht.
notify_completed = Der Lauf ist abgeschlossen.
notify_failed = Der Lauf ist fehlgeschlagen.
notify_condition_met = Worauf du gewartet hast, ist eingetreten.
notify_schedule_paused = Der Zeitplan ist pausiert.

## The worker's errors

error_cannot_open_storage = Countersign kann seine gespeicherten Daten nicht öffnen und hat sie nicht verändert: { $arg0 }. Falls sie von einer neueren Version stammen, aktualisiere Countersign.
error_cannot_read_storage = Countersign kann seine gespeicherten Daten nicht lesen: { $arg0 }. Starte den Browser neu.
error_cannot_store = Countersign konnte seine Aufzeichnung nicht speichern und hat angehalten ({ $arg0 }). Was zuvor gespeichert wurde, ist sicher. Gib Speicherplatz frei oder lösche alte Sitzungen und versuche es dann erneut. Um einen Lauf fortzusetzen, öffne ihn im Verlauf.
error_settings_damaged = Die gespeicherten Einstellungen sind beschädigt und wurden nicht verändert. Um neu anzufangen, entferne die Erweiterung und füge sie wieder hinzu.
error_settings_newer = Die gespeicherten Einstellungen haben das Format { $arg0 }, dieses Countersign liest aber Format { $arg1 }. Sie wurden nicht verändert: Aktualisiere Countersign. Um neu anzufangen, entferne die Erweiterung und füge sie wieder hinzu.
error_session_damaged = Die Aufzeichnungen einer Sitzung sind beschädigt und wurden nicht verändert.
error_session_newer = Die Aufzeichnungen einer Sitzung haben das Format { $arg0 }, dieses Countersign liest aber Format { $arg1 }. Sie wurden nicht verändert: Aktualisiere Countersign.
error_attachments_damaged = Die angehängten Dateien sind beschädigt und wurden nicht verändert.
error_attachments_newer = Die angehängten Dateien haben das Format { $arg0 }, dieses Countersign liest aber Format { $arg1 }. Sie wurden nicht verändert: Aktualisiere Countersign.
error_untrusted_journal = Diesem Journal ist nicht zu trauen, und es wurde nicht verändert: { $arg0 }.
error_choose_new = { $arg0 } Wähle „Neu“.
error_no_session = Diese Sitzung ist hier nicht gespeichert. Wähle „Neu“, um eine zu beginnen.
error_session_deleted = Diese Sitzung wurde gelöscht.
error_no_plan = Diese Sitzung hat noch keinen Plan.
error_stop_first = Dieser Plan läuft oder ist eingeplant. Stoppe ihn zuerst.
error_tab_in_use = Ein anderer Lauf nutzt diesen Tab. Pausiere oder stoppe ihn im Verlauf, oder nimm einen anderen Tab.
error_tab_not_opened = Der Browser hat keinen Tab geöffnet.
error_tab_closed = Der Tab dieses Laufs wurde geschlossen.
error_nothing_imported = Es wurde nichts importiert. { $arg0 }
error_packaged_file = Die Datei { $arg0 } der Erweiterung ist nicht lesbar: { $arg1 }. Korrigiere sie, oder baue die Erweiterung neu.
error_no_example = Dieses Beispiel gibt es nicht.
error_nothing_to_plan = Schreibe nach { $arg0 }, was geplant werden soll.
error_no_model = Eine Anfrage braucht ein Modell, und es ist keines eingerichtet. Richte eines in den Einstellungen ein, oder probiere ein Beispiel, das keines braucht.
error_model_gone = Das Modell { $arg0 } ist nicht mehr eingerichtet. Wähle ein anderes.
error_attachments_too_large = Angehängte Dateien dürfen zusammen { $arg0 } MiB groß sein. Entferne einige.
error_attachments_same_name = Zwei angehängte Dateien heißen { $arg0 }. Entferne eine oder benenne sie um.
error_model_unnamed = Das Modell braucht einen Namen. Wähle „Modelle auflisten“, um die Modelle seines Servers zu sehen.
error_model_window =
    { $arg0 ->
        [one] Der Kontext des Modells muss mindestens { $arg0 } Token fassen. Lass das Feld im Zweifel leer.
       *[other] Der Kontext des Modells muss mindestens { $arg0 } Tokens fassen. Lass das Feld im Zweifel leer.
    }
error_planner_unnamed = Das Modell zum Planen braucht einen Namen. Wähle „Modelle auflisten“, um die Modelle seines Servers zu sehen.
error_planner_window =
    { $arg0 ->
        [one] Der Kontext des Modells zum Planen muss mindestens { $arg0 } Token fassen. Lass das Feld im Zweifel leer.
       *[other] Der Kontext des Modells zum Planen muss mindestens { $arg0 } Tokens fassen. Lass das Feld im Zweifel leer.
    }
error_reviewer_unnamed = Das Modell zum Begutachten braucht einen Namen. Wähle „Modelle auflisten“, um die Modelle seines Servers zu sehen.
error_reviewer_window =
    { $arg0 ->
        [one] Der Kontext des Modells zum Begutachten muss mindestens { $arg0 } Token fassen. Lass das Feld im Zweifel leer.
       *[other] Der Kontext des Modells zum Begutachten muss mindestens { $arg0 } Tokens fassen. Lass das Feld im Zweifel leer.
    }
error_note_too_long = Die Notizen zu { $arg0 } dürfen { $arg1 } Zeichen lang sein. Kürze sie.
error_test_timed_out =
    { $arg0 ->
        [one] Der Test wurde abgebrochen: Das Modell hat nicht innerhalb von { $arg0 } Sekunde geantwortet. Prüfe die Adresse und ob der Server hängt. Falls er das Modell noch lädt, teste gleich noch einmal.
       *[other] Der Test wurde abgebrochen: Das Modell hat nicht innerhalb von { $arg0 } Sekunden geantwortet. Prüfe die Adresse und ob der Server hängt. Falls er das Modell noch lädt, teste gleich noch einmal.
    }
error_server_too_much = Der Server des Modells hat mehr als { $arg0 } MiB gesendet. Prüfe seine Adresse und ob er läuft.
error_server_unreachable = Der Server des Modells ist nicht erreichbar ({ $arg0 }). Prüfe seine Adresse und ob er läuft.
error_server_silent = Der Server des Modells hat nicht rechtzeitig geantwortet. Prüfe seine Adresse und ob er läuft.

## What each tool does, as a verb

tool_read_page = die Seite lesen
tool_find = die Seite durchsuchen
tool_type_text = ausfüllen
tool_select_option = auf eine Option stellen
tool_press_key = mit einer Taste bedienen
tool_wait_for = auf die Seite warten
tool_tabs = seine Tabs ansehen
tool_screenshot = ein Bildschirmfoto machen
tool_go_back = zurückgehen
tool_set_checked = an- oder abwählen
tool_submit = samt Formular absenden
tool_double_click = doppelklicken auf
tool_right_click = rechtsklicken auf
tool_drag = ziehen
tool_hover = mit dem Zeiger berühren
tool_scroll = scrollen
tool_download = zum Herunterladen nutzen
tool_upload = zum Hochladen einer Datei nutzen
tool_click = anklicken
tool_navigate = öffnen

## The card

card_Or = { $arg0 } oder { $arg1 }
card_Nothing = nichts
card_Anything = alles (unbegrenzt)
card_AskedValue = ein Wert, den du bestätigst
card_StartingWith = Text, der mit { $arg0 } beginnt
card_Containing = Text, der { $arg0 } enthält
card_AddressOn = eine Adresse auf { $arg0 }
card_AddressUnder = eine Adresse unter { $arg0 }
card_PathMatching = ein Pfad passend zu { $arg0 }
card_CommandStarting = ein Befehl, der mit { $arg0 } beginnt
card_NumberBetween = eine Zahl von { $arg0 } bis { $arg1 }
card_NumberFrom = eine Zahl ab { $arg0 }
card_InTotal = { $arg0 }, insgesamt { $arg1 }
card_Optional = { $arg0 } (optional)
card_Run = ausführen
card_Acting = { $arg1 } { $arg0 }
card_Within = Seiten auf { $arg1 } { $arg0 }
card_Under = Seiten unter { $arg1 } { $arg0 }
card_To = { $arg1 } { $arg0 }
card_Matching = { $arg0 }, passend zu { $arg1 }
card_On = auf { $arg1 } { $arg0 }
card_With = { $arg0 }, mit { $arg1 }
card_ForRecord = { $arg0 } für { $arg1 }
card_AnySite = jeder Website (unbegrenzt)
card_AnyControl = jedes gewöhnliche Bedienelement
card_AnyRole = jedes gewöhnliche Element vom Typ { $arg0 }
card_NamedRole = { $arg1 } ({ $arg0 })
card_Once = { $arg0 }, einmal
card_Times = { $arg0 }, bis zu { $arg1 }-mal
card_TimesOrOnce = { $arg0 }, bis zu { $arg1 }-mal (einmal, wenn es nicht rückgängig zu machen ist)
card_AsCheck = { $arg0 } als Prüfung ausführen
card_Used = { $arg0 } von { $arg1 } verbraucht
card_ChangeFiles = { $arg0 } ändern
card_AndMore =
    { $arg1 ->
        [one] { $arg0 } und eine weitere
       *[other] { $arg0 } und { $arg1 } weitere
    }
card_GitData = Verlauf und Index von Git
card_AnyArguments = Auf diese Wörter dürfen beliebige Argumente folgen
card_ChangesWorkspace = Er darf jede Datei im Arbeitsordner ändern, aber nichts außerhalb
card_ChangesPaths = Er darf { $arg0 } ändern
card_Reaches = Er greift außerhalb der Sandbox auf { $arg0 } zu
card_ReachesFolder = Er darf alles in { $arg0 } lesen und ändern, außerhalb des Arbeitsordners
card_ApplyRehearsed = diese Änderungen anwenden, die { $arg0 } beim Planen gemacht hat
card_FileAdded = { $arg0 } (neu)
card_FileDeleted = { $arg0 } (gelöscht)
card_Excluded = { $arg0 } (durchgesetzt für { $arg1 })
card_Except = { $arg0 }, außer { $arg1 }
card_EntersNothing = Kein Feld wird geändert
card_EnteredFrom = { $arg0 }: { $arg1 }, bisher { $arg2 }
card_GoesWithIt = Mitbetroffen: { $arg0 }
card_AnyRecord = Beliebiger Datensatz
card_AnyRecordUnder = Beliebiger Datensatz unter { $arg0 }
card_RecordShowing = { $arg0 }, nur wenn der Datensatz { $arg1 } zeigt
card_RecordsToConfirm = Datensätze, die du während des Laufs bestätigst
card_UpTo = { $arg0 } (bis zu { $arg1 }-mal)
card_AnswerAccepted = Angenommen
card_AnswerSent = Gesendet. Auf solche Anfragen gibt es keine Antwort
card_AnswerNoRequest = Die Seite hat sich geändert, aber es wurde keine Anfrage beobachtet. Prüfe den Datensatz
card_AnswerRejected = Der Server hat es abgelehnt
card_AnswerLoginNeeded = Deine Anmeldung ist abgelaufen. Melde dich erneut an
card_AnswerGone = Der Datensatz existiert nicht mehr
card_AnswerServerError = Auf dem Server trat ein Fehler auf
card_AnswerLost = Es kam keine Antwort, daher ist unklar, ob die Änderung erfolgt ist. Prüfe den Datensatz
card_AnswerMixed = Manche Anfragen wurden angenommen, andere nicht. Prüfe den Datensatz
card_AnswerUnconfirmed = Die Website hat danach eine Bestätigung verlangt. Prüfe den Datensatz
card_AnswerHeld = Es sollte eine Änderung gesendet werden, die der Plan nicht erlaubt. Nichts hat den Browser verlassen
card_AnswerNothingSent = Es wurde nichts gesendet
card_AnswerStatus = { $arg0 } (HTTP { $arg1 })
card_AnswerValueChanged = Nicht angetastet: { $arg0 } wurde seit der Planung zu { $arg1 } geändert
card_AnswerNotConfirmed = Von dir ausgelassen
card_AnswerAgent = Der Agent sagt: { $arg0 }
card_LookMoves = Nur ansehen: Es navigiert
card_LookSearches = Nur ansehen: Es sucht
card_LookOpens = Nur ansehen: Es öffnet etwas
card_LookFills = Nur ansehen: Es füllt ein Feld aus
card_LookUnclear = Die Seite lässt nicht erkennen, ob es eine Änderung sendet
card_ChangeForm = Eine Änderung: Es sendet ein Formular ab
card_ChangeName = Eine Änderung, dem Namen nach
card_ChangeAddress = Eine Änderung, der Adresse nach
card_ChangeKey = Eine Änderung: Diese Taste kann senden
card_ChangeSecret = Eine Änderung: Es gibt ein Passwort oder Kartendaten ein
card_CheckCommand = { $arg0 } gelingt
card_CheckUrl = Die Adresse der Seite beginnt mit { $arg0 }
card_CheckText = Die Seite zeigt { $arg0 }
card_CheckConfirm = Du bestätigst: { $arg0 }
card_Scratchpad = Notiert: { $arg0 }
card_ScratchpadOneRun = Notiert bis zum Ende jedes Laufs: { $arg0 }
card_CarryNumber = Gibt an den nächsten Lauf weiter: { $arg0 }, eine Zahl
card_CarryDate = Gibt an den nächsten Lauf weiter: { $arg0 }, ein Datum
card_CarryChoice = Gibt an den nächsten Lauf weiter: { $arg0 }, eines von { $arg1 }
card_CarryText = Gibt an den nächsten Lauf weiter: { $arg0 }, beliebiger Text mit bis zu { $arg1 } Zeichen
card_Ledger = Führt eine Liste, eine Zeile je Eintrag: { $arg0 }
card_LedgerExpected =
    { $arg1 ->
        [one] Führt eine Liste mit { $arg1 } Eintrag: { $arg0 }
       *[other] Führt eine Liste mit { $arg1 } Einträgen: { $arg0 }
    }
card_LedgerItems = Einträge: { $arg0 }
card_LedgerFields = Hält zu jedem fest: { $arg0 }
card_LedgerSteps = Eintrag für Eintrag in Schritt { $arg0 }
card_ForItem = Für den Eintrag: { $arg0 }
card_Fallback = { $arg0 } (durch das Modell, falls sich die Seite geändert hat)
card_ScheduleAt = Einmal, am { $arg0 }
card_ScheduleIn = Einmal, { $arg0 } nach der Freigabe
card_ScheduleEvery = Abstand: { $arg0 }, ab { $arg1 }
card_ScheduleAtTimes = { $arg0 } um { $arg1 }
card_ScheduleWindow = { $arg0 }, von { $arg2 } bis { $arg3 } im Abstand von: { $arg1 }
card_ScheduleDaily = Jeden Tag
card_ScheduleWeekly = Jeden { $arg0 }
card_ScheduleMonthly = Jeden Monat { $arg0 }
card_ScheduleDayStride =
    { $arg0 ->
        [one] Jeden Tag
       *[other] Alle { $arg0 } Tage
    }
card_ScheduleWeekStride =
    { $arg0 ->
        [one] Jede Woche am { $arg1 }
       *[other] Alle { $arg0 } Wochen am { $arg1 }
    }
card_ScheduleMonthStride =
    { $arg0 ->
        [one] Jeden Monat { $arg1 }
       *[other] Alle { $arg0 } Monate { $arg1 }
    }
card_ScheduleDayOfMonth = am { $arg0 }.
card_ScheduleLastDay = am letzten Tag
card_ScheduleFirst = am ersten { $arg0 }
card_ScheduleSecond = am zweiten { $arg0 }
card_ScheduleThird = am dritten { $arg0 }
card_ScheduleFourth = am vierten { $arg0 }
card_ScheduleLast = am letzten { $arg0 }
card_ScheduleFirstWorkday = am ersten Arbeitstag (Mo bis Fr)
card_ScheduleLastWorkday = am letzten Arbeitstag (Mo bis Fr)
card_ScheduleShortMonths = Ist ein Monat zu kurz, läuft er am letzten Tag
card_ScheduleSkipsMonths = Ist ein Monat zu kurz, fällt der Lauf aus
card_ScheduleFrom = Ab { $arg0 }
card_ScheduleCron = { $arg0 } ({ $arg1 })
card_ScheduleResume = Beginnt jetzt und darf jeweils { $arg1 } warten auf: { $arg0 }
card_ScheduleZone = Zeitzone: { $arg0 }
card_ScheduleUntil = Bis { $arg0 }
card_ScheduleMaxRuns =
    { $arg0 ->
        [one] Höchstens { $arg0 } Lauf
       *[other] Höchstens { $arg0 } Läufe
    }
card_ScheduleNext = Als Nächstes: { $arg0 }
card_ScheduleMaxWaits = Wartet höchstens { $arg0 }-mal
card_ScheduleMakesUp = Wird die Zeit verpasst, läuft er einmal verspätet
card_ScheduleSkips = Wird die Zeit verpasst, fällt der Lauf aus
card_ScheduleTellsWhen = Gibt Bescheid, wenn: { $arg0 }
card_ScheduleStopsWhen = Gibt Bescheid und endet, wenn: { $arg0 }
card_ScheduleExpires = Läuft ohne Rückfrage bis { $arg0 }, sofern du nicht widerrufst
card_Mon = Mo
card_Tue = Di
card_Wed = Mi
card_Thu = Do
card_Fri = Fr
card_Sat = Sa
card_Sun = So
card_Seconds =
    { $arg0 ->
        [one] { $arg0 } Sekunde
       *[other] { $arg0 } Sekunden
    }
card_Minutes =
    { $arg0 ->
        [one] { $arg0 } Minute
       *[other] { $arg0 } Minuten
    }
card_Hours =
    { $arg0 ->
        [one] { $arg0 } Stunde
       *[other] { $arg0 } Stunden
    }
card_Days =
    { $arg0 ->
        [one] { $arg0 } Tag
       *[other] { $arg0 } Tage
    }
card_Weeks =
    { $arg0 ->
        [one] { $arg0 } Woche
       *[other] { $arg0 } Wochen
    }
card_Months =
    { $arg0 ->
        [one] { $arg0 } Monat
       *[other] { $arg0 } Monate
    }
card_Years =
    { $arg0 ->
        [one] { $arg0 } Jahr
       *[other] { $arg0 } Jahre
    }
card_SizeReads = Schritte: { $arg0 }. Er liest nur.
card_SizeChanges = Schritte: { $arg0 }. Aktionen: höchstens { $arg1 }.
card_SizeChecks = Schritte: { $arg0 }. Aktionen: höchstens { $arg1 }. Befehle zur Prüfung: { $arg2 }.
card_SizeFiles = Schritte: { $arg0 }. Änderungen: beliebig viele, in den genannten Dateien. Andere Aktionen: höchstens { $arg1 }.
card_SizeSandbox = { $arg0 } Jeder Befehl darf in einer Sandbox laufen. Dateien ändern oder das Netz nutzen kann er nur, wie es hier erlaubt ist.
card_WarnDestructive = Er nutzt { $arg0 }, was nicht rückgängig zu machen ist.
card_WarnUnlimited = { $arg0 } ist ohne Grenze für { $arg1 } erlaubt.
card_WarnWriteAndRun = Er darf Code schreiben und ausführen, kann also alles tun, was dieser Code tut.
card_WarnBeyondWorkspace = Er darf { $arg0 } nutzen, was außerhalb des Arbeitsbereichs liegt oder Geheimnisse enthalten kann.
card_WarnForeign = { $arg0 } stammt nicht von dir, sondern von einer Seite, einer Datei oder dem Modell. Prüfe es.
card_WarnNotEnforced = Diese Umgebung setzt den Plan nicht bei jedem Werkzeug durch.
card_WarnNotConfined = Befehle sind hier nicht abgeschirmt. Ein Befehl, den der Plan erlaubt, kann jede Datei ändern, die Sie ändern können, und das Netz nutzen.
card_WarnWriteAndReach = Er darf Dateien ändern und dann einen Befehl ausführen, der nach außen zugreift. Das Geschriebene kann also hinausgelangen oder dabei ausgeführt werden.
card_WarnRunsLater = Er darf { $arg0 } ändern. Dadurch kann später ein Programm außerhalb des Plans laufen.
card_LintVague = Schritt { $arg0 } hat ein vages „Erledigt, wenn“: { $arg1 }. Nenne etwas Sichtbares.
card_LintNoLedger = Schritt { $arg0 } wiederholt Arbeit ohne Liste, daher könnte ein Eintrag fehlen oder doppelt drankommen.
card_LintNoSchedule = Die Anfrage nennt eine Zeit ({ $arg0 }), aber der Plan hat keinen Zeitplan und liefe sofort.
card_LintTooLong = Dieser Plan ist für ein kleines Modell lang. Teile ihn auf oder schalte den Kompaktmodus ein.
card_LintUnscoped = Dieser Plan erlaubt nichts, der Agent kann also nur lesen. Ergänze Rechte oder bearbeite ihn, damit er handeln kann.
card_DiffTitle = Titel
card_DiffGoal = Ziel
card_DiffOutOfScope = Nicht enthalten
card_DiffSite = Website
card_DiffGrant = Ganzer Lauf
card_DiffStep = Schritt { $arg0 }
card_DiffStepPart = Schritt { $arg0 }: { $arg1 }
card_DiffDetails = Details
card_DiffAfter = kommt nach
card_DiffTools = Werkzeuge
card_DiffDoneWhen = erledigt, wenn
card_DiffCheck = Prüfung
card_DiffMay = darf
card_DiffCallOrder = Reihenfolge der Aufrufe
card_DiffOrder = Reihenfolge der Schritte
card_DiffMemory = Gedächtnis
card_DiffSchedule = Zeitplan
card_DiffRisk = Risiko
card_DiffQuestion = Frage
card_DiffContext = Hintergrund
card_ApprovedBy = Fassung { $arg0 } wurde am { $arg2 } von { $arg1 } freigegeben.
card_ApprovedForRun = Fassung { $arg0 } wurde von { $arg1 } am { $arg2 } freigegeben, nur für einen Lauf.
card_ScheduleOneRun = Diese Änderung gilt nur für diesen Lauf, außer du gibst sie für alle späteren Läufe frei
card_DraftStands = Fassung { $arg0 } bleibt freigegeben und läuft nach ihrem Zeitplan, bis du eine andere freigibst.
card_DraftPaused = Fassung { $arg0 } bleibt freigegeben, und ihr Zeitplan ist pausiert.
card_DraftOver = Fassung { $arg0 } hatte ihren letzten Lauf. Diese Änderung ist nicht freigegeben.
card_DraftKept = Deine Änderung bleibt erhalten und erscheint wieder, wenn dieser Lauf endet.
card_ApprovedByRule = Fassung { $arg0 } wurde am { $arg1 } durch deine Regel für nur lesende Pläne freigegeben.
card_ApprovedOff = „Erst planen, dann handeln“ war aus, daher wurde jede Änderung einzeln bestätigt.
card_EvidenceObserved = Beobachtet: { $arg0 }
card_EvidenceConfirmed = Bestätigt von { $arg0 }
card_EvidenceCalls = Beobachtet: Die festgelegten Aufrufe gelangen
card_EvidenceRows = Beobachtet: Jede Änderung ist erfolgt
card_EvidenceRowsLeft = Beobachtet: Nicht jede Änderung ist nachweislich erfolgt
card_EvidenceClaimed = Vom Agenten gemeldet, nicht beobachtet
card_EvidenceUnused = Vom Agenten gemeldet, nicht beobachtet. Keiner der erlaubten Aufrufe wurde gemacht
card_AskLost = Das Ergebnis dieses Aufrufs ging verloren. Sieh nach und bestätige nur, wenn er gewirkt hat. Sonst stoppt der Lauf, und du kannst ihn wiederholen.
card_AskUnseen = Dieser Aufruf enthielt ein Geheimnis, das nie gespeichert wird, und kann so nicht erlaubt werden. Setze den Lauf fort, dann wirst du mit den echten Werten gefragt.
card_AskLostRow = Das Ergebnis dieses Aufrufs ging verloren. Sieh nach und bestätige nur, wenn er gewirkt hat. Sonst darf der Agent ihn wiederholen.
card_AskValue = Der Plan ließ einen Wert offen, den du bestätigen sollst.
card_AskFields = Das sendet Werte, die der Plan nicht festlegt. Prüfe sie vorher.
card_AskRepeat = Derselbe Aufruf wurde schon gemacht und hat vielleicht gewirkt.
card_AskAlso = Laut der Website betrifft diese Änderung mehr, als der Plan nennt.
card_AskRecords = Der Plan konnte seine Datensätze nicht nennen, daher hat der Agent diese ausgewählt. Prüfe sie, bevor sie geändert werden.
card_AskValues = Diese Werte waren beim Planen noch nicht bekannt. Prüfe sie vor dem Senden.
card_AskChange = „Erst planen, dann handeln“ ist aus, daher bestätigst du jede Änderung.
card_EvidenceVoid = Gilt nicht mehr: { $arg0 }
card_EvidenceFailed = Nicht bestanden: { $arg0 }
