### This file was translated from English by a model.

## The panel

name = Countersign
language = es
direction = ltr
new = Nuevo
history = Historial
settings = Ajustes
dismiss = Cerrar
no_tab = Abre primero una pestaña en esta ventana.
no_answer = El navegador reinició Countersign antes de que pudiera responder. Comprueba si la acción se realizó y, si no, inténtalo de nuevo.
terms_workspace = Carpeta de trabajo: { $arg0 }
terms_model = Modelo: { $arg0 }
web_ended = Esta página ya no está conectada a Countersign. Para abrir otra, ejecuta: countersign review --web
web_address_used = Esta dirección solo funciona una vez, y ya se usó o está incompleta. Si pudo usarla otra persona, cancela la sesión. Para abrir otra página, ejecuta: countersign review --web
web_too_large = Es demasiado grande para enviarlo. Acórtalo y vuelve a intentarlo.
draft_unreadable = No se puede leer un borrador guardado. Se conserva hasta que escribas otro.
draft_unsaved = No se puede guardar tu borrador ({ $arg0 }); deja el panel abierto hasta enviarlo.
more_lines = y { $arg0 } más
history_empty = Aún no hay nada. Aquí aparecerá cada petición con su registro.
unfinished = Sin terminar
home_title = ¿Qué debe hacer el agente?
request = Tu petición
request_hint = Sigue a las diez primeras personas de la lista
send = Enviar
declined_page = Denegaste el acceso a este sitio, así que el planificador no ve la página.
declined_model = No se permitió acceder a la dirección del modelo, así que nada cambió. Vuelve a intentarlo y elige Permitir.
declined_sites = No se permitió acceder a los sitios del plan, así que no se ejecutará nada. Vuelve a intentarlo y elige Permitir, o edita el plan.
examples = Prueba un ejemplo
examples_note = No necesitan modelo y se ejecutan en el sitio de práctica.
own_plan = Trae tu propio plan
open_plan = Abrir plan
drop_note = o suelta un archivo aquí
paste_plan = Pegar un plan
plan_text = Texto del plan
review_plan = Revisar plan
file_too_large = { $arg0 } supera 1 MiB, el máximo de un plan. Divídelo.
opened_request = Lleva a cabo el plan que abrí
first_run = Conecta un modelo
looking_for_model = Buscando un modelo en este equipo…
no_local_model = Ningún servidor de modelos respondió en este equipo. Inicia uno, como Ollama, o usa un modelo alojado.
use_model = Usar este modelo
set_up_model = Configurar un modelo en Ajustes
role_model = Modelo
role_planner = Modelo planificador
role_reviewer = Modelo revisor
preset = Proveedor
custom_openai = Otro (compatible con OpenAI)
custom_anthropic = Otro (API de Anthropic)
model_address = Dirección
model_name = Nombre del modelo
model_key = Clave, si hace falta
list_models = Ver modelos
models_found = Conectado. Modelos encontrados: { $arg0 }
plan_before_act = Planificar antes de actuar
review_always = Siempre
review_always_note = Todo plan espera tu aprobación.
review_changing = Cuando cambia algo
review_changing_note = Un plan que solo lee, en sitios que nombraste, empieza enseguida.
review_off = Desactivado
review_off_note = No hay tarjeta. Confirmas cada cambio por separado.
advanced = Más opciones
compact = Modo compacto, para modelos pequeños
separate_planner = Planificar con otro modelo
separate_reviewer = Evaluar con otro modelo
save = Guardar
back = Volver
phase_planning = Planificando
phase_questions = Necesita tus respuestas
phase_proposed = Espera tu aprobación
phase_stale = Demasiado antiguo para aprobar
phase_running = En curso
phase_waiting = Necesita tu decisión
phase_paused = En pausa
phase_stalled = Atascado
phase_completed = Completado
phase_failed = Fallido
phase_rejected = Rechazado
phase_cancelled = Cancelado
phase_answered = Respondido
model_busy = El modelo está trabajando…
try_again = Volver a intentar
open_settings = Abrir Ajustes
lacks_model = Este plan necesita un modelo y no hay ninguno configurado.
where = Dónde
irreversible = Puede que no se pueda deshacer
obstacles = Aún no se puede aprobar
warnings = Comprueba antes
open_questions = Preguntas abiertas
steps = Pasos
whole_run = Durante toda la ejecución
memory = Memoria
memory_none = Ninguna
schedule = Horario
schedule_none = Una vez, al aprobar
risks = Riesgos
risks_none = Su autor no indica ninguno
out_of_scope = No hará
lints = Podría mejorar
context = Contexto
revision = Revisión { $arg0 }
step_open = Paso actual:
step_done = Hecho:
done_when_is = Hecho cuando: { $arg0 }
check_is = Comprobación: { $arg0 }
after_none = No espera a ningún otro paso
after_is = Va después de: { $arg0 }
tools_are = Herramientas: { $arg0 }
id_is = Id: { $arg0 }
may = Puede { $arg0 }
changes = Qué cambió
changes_since = Cambios desde entonces
widened = Permite más
before = Antes:
after = Después:
import_notes = Notas de la lectura del plan
critique_title = Consejo del revisor
critique_note = Un consejo no cambia nada por sí solo.
confirm_call = ¿Lo permites?
confirm_step = ¿Ha ocurrido esto?
amendment = El agente pide salirse del plan
agent_reason = Su motivo, con sus palabras
amendment_changes = La enmienda
allow_once = Permitir una vez
confirm = Confirmar
no = No
approve_one_run = Aprobar para esta ejecución
approve_later_runs = Aprobar para todas las siguientes
one_run_note = Estos cambios valen solo para esta ejecución, salvo que los apruebes para todas las siguientes.
one_run_changes = Aprobado solo para esta ejecución
keep_approved = Mantener el plan aprobado
monitors_met = Novedades de tus monitores
run_number = Ejecución { $arg0 }
earlier_run = Ejecución anterior
later_run = Ejecución siguiente
approve_amendment = Aprobar enmienda
refuse = Denegar
questions = Antes de planificar
recommended = Recomendado
your_answer = Tu respuesta
send_answers = Enviar respuestas
refused = Denegado: fuera del plan
calls = Acciones ({ $arg0 })
earlier_calls = Acciones anteriores, en el diario: { $arg0 }
call_refused = Denegada
call_asked = Consultada
call_running = En curso
call_done = Hecho
call_failed = Fallido
call_not_run = No ejecutada
call_unknown = Desconocido
report = Informe
report_done = Hecho
report_not_done = Sin hacer
report_unknown = Puede haber ocurrido o no
report_failures = Falló
report_changes = Cambios hechos ({ $arg0 })
report_refused = Acciones denegadas: { $arg0 }
agent_said = El agente dijo: { $arg0 }
approve = Aprobar
edit = Editar
cancel = Cancelar
ask_or_reject = Pedir cambios o rechazar
ask_changes = Pedir cambios
reject = Rechazar
critique = Evaluar
scope = Añadir permisos
feedback = ¿Qué debería ser distinto?
discard = Descartar
pause = Pausar
continue = Continuar
resume = Reanudar
stop = Detener
retry = Reintentar
clone = Duplicar
new_request = Nueva petición
edit_request = Editar petición
edit_title = Editar el plan
edit_markdown = Editar en Markdown
plan_markdown = El plan en Markdown
title = Título
goal = Objetivo
step_number = Paso { $arg0 }
step_action = Qué hace
done_when = Hecho cuando
at_most = Máximo de veces
default_count = predeterminado
move_up = Subir
move_down = Bajar
remove_step = Quitar
add_step = Añadir un paso
save_revision = Guardar como revisión
revisions = Revisiones ({ $arg0 })
by_model = Revisión { $arg0 }, del planificador
by_person = Revisión { $arg0 }, tuya
by_amendment = Revisión { $arg0 }, una enmienda
journal = Diario
export = Exportar
format = Formato
download = Descargar
export_note = Lo exportado no lleva aprobación.
export_warnings = Este formato omite
found_models = Encontrados en este equipo
planning_stopped = Planificación detenida
plan_only = Solo el plan
stale_days = Días hasta que una propuesta caduca
stale_days_hint = 30
stalled_minutes = Minutos inactivos hasta darla por atascada
stalled_minutes_hint = 30
bad_time_limit = Los días y los minutos deben ser números enteros desde 1. En blanco se usa el valor predeterminado.
your_data = Tus datos
your_data_note = Las sesiones, las programaciones, los archivos adjuntos y los ajustes solo se guardan en este navegador, y se borran al quitar la extensión. La copia de seguridad no está cifrada.
export_keys = Incluir las claves de API
export_keys_note = Quien consiga el archivo podrá usarlas.
export_all = Exportar todo
import_all = Importar una copia
data_working = Comprobando todos los diarios…
exported_count = Sesiones exportadas: { $arg0 }
export_left_out = Dañado, y no incluido en el archivo
imported_count = Sesiones importadas: { $arg0 }
imported_paused = En pausa hasta que las abras y las reanudes: { $arg0 }
imported_here = Ya estaban aquí y no se han tocado: { $arg0 }
settings_differ = La copia cambiaría estos ajustes
use_settings = Usar estos ajustes
keep_settings = Conservar los míos
switched_on = Activado
with_key = con clave
without_key = sin clave
language_note = El panel usa el idioma del navegador. Esta traducción la hizo un modelo de IA y puede contener errores.
schedules = Programados
mode = Modo
mode_ask = Preguntar
mode_act = Actuar
promise_act = Tú revisas primero. El agente solo hace lo que apruebes. Empieza con /plan para obtener solo el plan.
promise_when_changing = Primero revisas, salvo que el plan solo lea sitios que nombraste. Empieza con /plan para obtener solo un plan.
promise_unplanned = Empieza de inmediato, sin plan que revisar. Tú confirmas cada cambio. Empieza con /plan para obtener solo un plan.
back_to_plan = Volver al plan
review_again = Revisar de nuevo
orphan_comment = Tu comentario sobre un paso que ya no está en el plan
clone_named = Copia { $arg0 }: { $arg1 }
routine_named = Rutina { $arg0 }: { $arg1 }
promise_ask = Lee la página y responde. No cambia nada.
promise_plan = Recibirás un plan. No se ejecutará nada.
attach = Adjuntar
remove_named = Quitar { $arg0 }
attached_twice = Ya hay un archivo adjunto llamado { $arg0 }. Quítalo o cambia el nombre de este.
attachments_too_large = Con { $arg0 }, los archivos superarían { $arg1 } MiB, el máximo por petición. Adjunta menos o más pequeños.
attach_again = Los archivos se quedan con la petición anterior; adjúntalos de nuevo.
one_plan = Suelta un plan cada vez. Para adjuntar archivos a una petición, suéltalos en su cuadro.
earlier = Antes en esta conversación
turn_details = Detalles
follow_up = Tu siguiente mensaje
follow_up_hint = Continuar…
search = Buscar
nothing_found = Nada coincide. Prueba con menos palabras.
show_more = Mostrar más
delete_named = Eliminar { $arg0 }
delete_question = ¿Eliminarlo con sus revisiones, su diario y sus archivos? No se puede deshacer.
delete = Eliminar
keep = Conservar
schedules_empty = No hay nada programado. Indica una hora en la petición, como «cada lunes a las 9», o añade un horario al editar un plan.
phase_scheduled = Programado
reading = Leyendo
partial = Hecho en parte
partial_note = Algunos elementos se omitieron, fallaron o no se alcanzaron. La lista indica cuáles.
plan_only_note = No se ejecutará nada. Este plan es para que lo leas, lo edites o lo guardes.
download_plan = Descargar
run_plan = Ejecutar este plan…
current_step = Paso { $arg0 } de { $arg1 }: { $arg2 }
when = Cuándo
next_run = Próxima vez
goes_on_at = Continúa el
no_next_run = Ninguna prevista
approved_until = Aprobado hasta
last_results = Últimos resultados
run_stopped = Detenido
runs_missed = Perdidas: { $arg0 }
condition_met = Condición cumplida
run_late = Con retraso
run_manual = Iniciada por ti
run_now = Ejecutar ya
go_on_now = Continuar ya
stop_run = Detener esta vez
revoke = Revocar
revoke_question = ¿Revocar la aprobación? El plan no volverá a ejecutarse salvo que lo dupliques y lo apruebes de nuevo.
revoke_for_good = Revocar aprobación
add_comment = Comentar este paso
your_comment = Tu comentario
comment_note = También puedes comentar un paso arriba.
comments_unsent = Comentarios de pasos sin enviar: { $arg0 }
compare_with = Comparar con
compare_latest = El plan al que sustituye
no_changes = Sin diferencias.
not_seen = Aún no se ha visto: { $arg0 }
vouch = Lo he comprobado yo
start_options = Modelo y memoria de esta ejecución
start_with = El agente empieza con
start_compacted = La conversación, abreviada
start_compacted_note = Sirve casi siempre.
start_kept = Toda la conversación
start_kept_note = Más detalle y más tokens.
start_fresh = Solo el plan y sus hallazgos
start_fresh_note = Desde cero. Lo mejor para modelos pequeños.
run_with = Modelo que lo ejecuta
save_routine = Guardar como rutina
routine_note = Una rutina repite exactamente lo que funcionó, sin modelo. La revisas como cualquier plan y puedes darle un horario.
on_mismatch = Si la página ya no coincide
mismatch_stop = Detenerse y avisarme
mismatch_model = Pasar ese paso al modelo, con los mismos límites
review_routine = Revisar rutina
scratchpad = Bloc de notas
not_noted = Aún sin anotar
ledger = Lista de elementos
ledger_count =
    { $arg1 ->
        [one] { $arg0 } de { $arg1 } resuelto
       *[other] { $arg0 } de { $arg1 } resueltos
    }
ledger_empty = Aún no hay elementos.
row_item = Elemento
row_status = Estado
row_pending = Pendiente
row_acted = Acción hecha
row_skipped = Omitido
rows_shown = { $arg0 }–{ $arg1 } de { $arg2 }
previous_rows = Anterior
next_rows = Siguiente
export_csv = Exportar como CSV
tokens_used =
    { $arg1 ->
        [one] { $arg0 }: { $arg1 } token de entrada ({ $arg3 } en caché), { $arg2 } de salida. Solicitudes: { $arg4 }
       *[other] { $arg0 }: { $arg1 } tokens de entrada ({ $arg3 } en caché), { $arg2 } de salida. Solicitudes: { $arg4 }
    }
sites = Sitios, uno por línea
limit_place = Solo en
limit_most = Máximo de { $arg0 } cada vez
limit_total = Máximo de { $arg0 } en total
no_bound = sin límite
facts_to_keep = Datos que guardar, uno por línea
ledger_action = Llevar una lista de esta acción
ledger_action_hint = En blanco, sin lista
ledger_expected = Elementos previstos
runs = Se ejecuta
repeat_now = Una vez, al aprobar
repeat_once = Una vez, a una hora fija
repeat_after = Una vez, tras una espera
repeat_daily = Cada día
repeat_weekly = Ciertos días de la semana
repeat_monthly = Ciertos días del mes
repeat_every = A intervalos
repeat_cron = Según una expresión cron
repeat_wait = Ahora, esperando a que ocurra algo
unit = Unidad
unit_seconds = segundos
unit_minutes = minutos
unit_hours = horas
unit_days = días
unit_weeks = semanas
unit_months = meses
date_and_time = Fecha y hora
time_of_day = Hora
delay = Espera
every = Cada
first_run_at = A partir de
day_of_month = Días del mes
repeat_monthly_weekday = Un día de la semana de cada mes
day_of_month_hint = 1, 15 (31 es el último día)
unit_mixed = mixta, como P1DT12H
nth = Cuál del mes
nth_first = 1.º
nth_second = 2.º
nth_third = 3.º
nth_fourth = 4.º
nth_last = Último
nth_weekday = Día de la semana
workday = De lunes a viernes
in_window = Repetir a lo largo del día
window_from = Desde
window_to = Hasta
more_times = También a las
more_times_hint = 13:00, 17:30
stride_days = Cada cuántos días
stride_weeks = Cada cuántas semanas
stride_months = Cada cuántos meses
stride_hint = 1
first_day = Primer día
until_time = Ese día termina a las
weekdays = Días de la semana
cron = Expresión cron
cron_hint = 0 9 * * MON
waiting_for = A qué espera
most_waits = Máximo de esperas
zone = Zona horaria
last_day = Último día
most_runs = Máximo de veces
watch_for = Avísame cuando
watch_for_hint = el precio baje de 50
stop_when_met = Y terminar entonces el horario
skip_missed = Omitir las ejecuciones perdidas con el navegador cerrado
skip_missed_note = Si no, una ejecución tardía las recupera.
preview = Qué significa
window = Ventana de contexto, en tokens
window_hint = Automática
bad_window = La ventana de contexto debe ser un número entero de tokens, como 8192. En blanco se averigua sola.
test_model = Probar conexión
connecting = Conectando…
model_works = Conectado. El modelo respondió.
screenshots = Permitir al agente hacer capturas de pantalla
screenshots_note = Para modelos con visión. Al guardar, el navegador pide acceso a todos los sitios. Todo lo visible en la página se envía al modelo.
declined_screenshots = No se permitió el acceso a todos los sitios, necesario para las capturas, así que nada cambió. Vuelve a intentarlo y elige Permitir, o desactiva las capturas.
site_notes = Notas para sitios
site_notes_note = El planificador y el agente reciben una nota cuando trabajan en su sitio.
add_note = Añadir una nota
note_site = Sitio
site_hint = shop.example
note_text = Nota
remove_note = Quitar nota
table_title = Cambios
table_record = Registro
table_field = Campo
table_from = Antes
table_to = Después
table_count = Cambios: { $arg0 }
table_done =
    { $arg1 ->
        [one] { $arg0 } de { $arg1 } hecho
       *[other] { $arg0 } de { $arg1 } hechos
    }
table_ticked =
    { $arg1 ->
        [one] { $arg0 } de { $arg1 } marcada
       *[other] { $arg0 } de { $arg1 } marcadas
    }
table_all = Todas las filas
table_all_found = Todas las que coinciden
table_filter = Filtrar filas
table_also = También afecta a
only_failed = Fallidas: { $arg0 }
only_unknown = Desconocidas: { $arg0 }
only_skipped = Omitidas: { $arg0 }
only_also = Afectan a más: { $arg0 }
only_edited = Cambiadas por ti: { $arg0 }
rows_to_show = Filas que se muestran
value_of = { $arg0 } de { $arg1 }
value_empty = vacío
value_unknown = No se sabe
undo_named = Deshacer tu cambio en { $arg0 }
nothing_ticked = No hay ninguna fila marcada. Marca una para aprobar, o cancela el plan.
no_values_ticked = No hay ninguna fila marcada. Marca una para confirmar, o deniégalas todas.
warnings_below = Avisos debajo de la tabla: { $arg0 }
edits_stay_behind = Tus marcas y valores de la tabla pertenecen a esta revisión. Una nueva empieza sin ellos y te los enumera.
edits_left_behind = Tus cambios en una tabla anterior no están en esta revisión
was_unticked = { $arg0 }: desmarcada
was_typed = { $arg0 }, { $arg1 }: { $arg2 }
confirm_records = ¿Cambiar estos registros?
confirm_values = ¿Usar estos valores?
report_other_changes = Otros cambios hechos ({ $arg0 })
looking = Lo que está mirando
call_looked = Consultado
call_held = Retenido
call_nothing_sent = Nada enviado
held_requests = Solicitudes detenidas ({ $arg0 })
held_note = Algunos sitios buscan con una solicitud que parece un cambio. Marca una solo si sabes que no cambia nada: desde entonces, el agente podrá enviarla en cualquier ejecución sin preguntarte.
mark_as_read = Solo lee en este sitio
marked_as_read = { $arg0 } cuenta ahora como solo lectura. Puedes deshacerlo en Ajustes.
read_requests = Solicitudes que solo leen
read_requests_note = Indicaste que no cambian nada, así que el agente puede enviarlas sin preguntar. La que quites vuelve a contar como un cambio.

## Notifications

notify_partial = La ejecución ha terminado, hecha solo en parte.
notify_needs_you = Te está esperando.
notify_completed = La ejecución ha terminado.
notify_failed = La ejecución ha fallado.
notify_condition_met = Ha ocurrido lo que vigilabas.
notify_schedule_paused = El horario está en pausa.

## The worker's errors

error_cannot_open_storage = Countersign no puede abrir sus datos guardados y los ha dejado intactos: { $arg0 }. Si los escribió una versión más reciente, actualiza Countersign.
error_cannot_read_storage = Countersign no puede leer sus datos guardados: { $arg0 }. Reinicia el navegador.
error_cannot_store = Countersign no pudo guardar su registro y se detuvo ({ $arg0 }). Lo guardado antes está a salvo. Libera espacio en disco o borra sesiones antiguas y vuelve a intentarlo. Para reanudar una ejecución, ábrela desde el Historial.
error_settings_damaged = Los ajustes guardados están dañados y se han dejado intactos. Para empezar de cero, quita la extensión y vuelve a añadirla.
error_settings_newer = Los ajustes guardados tienen el formato { $arg0 }, y este Countersign lee el formato { $arg1 }. Se han dejado intactos: actualiza Countersign. Para empezar de cero, quita la extensión y vuelve a añadirla.
error_session_damaged = Los registros de una sesión están dañados y se han dejado intactos.
error_session_newer = Los registros de una sesión tienen el formato { $arg0 }, y este Countersign lee el formato { $arg1 }. Se han dejado intactos: actualiza Countersign.
error_attachments_damaged = Los archivos adjuntos están dañados y se han dejado intactos.
error_attachments_newer = Los archivos adjuntos tienen el formato { $arg0 }, y este Countersign lee el formato { $arg1 }. Se han dejado intactos: actualiza Countersign.
error_untrusted_journal = Este diario no es de fiar y se ha dejado intacto: { $arg0 }.
error_choose_new = { $arg0 } Elige «Nuevo».
error_no_session = Esa sesión no está guardada aquí. Elige «Nuevo» para empezar una.
error_session_deleted = Esta sesión se ha borrado.
error_no_plan = Esta sesión aún no tiene plan.
error_stop_first = Este plan está en marcha o programado. Detenlo primero.
error_tab_in_use = Otra ejecución está usando esta pestaña. Páusala o detenla desde el Historial, o usa otra pestaña.
error_tab_not_opened = El navegador no abrió ninguna pestaña.
error_tab_closed = Se cerró la pestaña de esta ejecución.
error_nothing_imported = No se ha importado nada. { $arg0 }
error_packaged_file = No se puede leer el archivo { $arg0 } de la extensión: { $arg1 }. Corrígelo o vuelve a compilar la extensión.
error_no_example = Ese ejemplo no existe.
error_nothing_to_plan = Di qué hay que planificar después de { $arg0 }.
error_no_model = Una petición necesita un modelo y no hay ninguno configurado. Configura uno en Ajustes o prueba un ejemplo, que no lo necesita.
error_model_gone = El modelo { $arg0 } ya no está configurado. Elige otro.
error_attachments_too_large = Los archivos adjuntos pueden ocupar { $arg0 } MiB en total. Quita algunos.
error_attachments_same_name = Hay dos archivos adjuntos llamados { $arg0 }. Quita uno o cámbiale el nombre.
error_model_unnamed = El modelo necesita un nombre. Elige «Ver modelos» para ver los que tiene su servidor.
error_model_window =
    { $arg0 ->
        [one] El contexto del modelo debe admitir { $arg0 } token o más. Déjalo en blanco si no lo sabes.
       *[other] El contexto del modelo debe admitir { $arg0 } tokens o más. Déjalo en blanco si no lo sabes.
    }
error_planner_unnamed = El modelo planificador necesita un nombre. Elige «Ver modelos» para ver los que tiene su servidor.
error_planner_window =
    { $arg0 ->
        [one] El contexto del modelo planificador debe admitir { $arg0 } token o más. Déjalo en blanco si no lo sabes.
       *[other] El contexto del modelo planificador debe admitir { $arg0 } tokens o más. Déjalo en blanco si no lo sabes.
    }
error_reviewer_unnamed = El modelo revisor necesita un nombre. Elige «Ver modelos» para ver los que tiene su servidor.
error_reviewer_window =
    { $arg0 ->
        [one] El contexto del modelo revisor debe admitir { $arg0 } token o más. Déjalo en blanco si no lo sabes.
       *[other] El contexto del modelo revisor debe admitir { $arg0 } tokens o más. Déjalo en blanco si no lo sabes.
    }
error_note_too_long =
    { $arg1 ->
        [one] Las notas sobre { $arg0 } pueden tener { $arg1 } carácter. Acórtalas.
       *[other] Las notas sobre { $arg0 } pueden tener { $arg1 } caracteres. Acórtalas.
    }
error_test_timed_out =
    { $arg0 ->
        [one] La prueba agotó el tiempo: el modelo no respondió en { $arg0 } segundo. Comprueba la dirección y que el servidor no esté bloqueado. Si aún está cargando el modelo, vuelve a probar en un momento.
       *[other] La prueba agotó el tiempo: el modelo no respondió en { $arg0 } segundos. Comprueba la dirección y que el servidor no esté bloqueado. Si aún está cargando el modelo, vuelve a probar en un momento.
    }
error_server_too_much = El servidor del modelo envió más de { $arg0 } MiB. Comprueba su dirección y que esté en marcha.
error_server_unreachable = No se puede conectar con el servidor del modelo ({ $arg0 }). Comprueba su dirección y que esté en marcha.
error_server_silent = El servidor del modelo no respondió a tiempo. Comprueba su dirección y que esté en marcha.

## What each tool does, as a verb

tool_read_page = leer la página
tool_find = buscar en la página
tool_type_text = escribir en
tool_select_option = elegir una opción en
tool_press_key = pulsar una tecla en
tool_wait_for = esperar a la página
tool_tabs = ver sus pestañas
tool_screenshot = hacer una captura
tool_go_back = volver atrás
tool_set_checked = marcar o desmarcar
tool_submit = enviar el formulario de
tool_double_click = hacer doble clic en
tool_right_click = hacer clic derecho en
tool_drag = arrastrar
tool_hover = señalar
tool_scroll = desplazar
tool_download = descargar desde
tool_upload = subir un archivo a
tool_click = hacer clic en
tool_navigate = navegar

## The card

card_Or = { $arg0 } o { $arg1 }
card_Nothing = nada
card_Anything = cualquier cosa (sin límite)
card_AskedValue = un valor que confirmes
card_StartingWith = un texto que empiece por { $arg0 }
card_Containing = texto que contenga { $arg0 }
card_AddressOn = una dirección de { $arg0 }
card_AddressUnder = una dirección bajo { $arg0 }
card_PathMatching = una ruta que coincida con { $arg0 }
card_CommandStarting = un comando que empiece por { $arg0 }
card_NumberBetween = un número de { $arg0 } a { $arg1 }
card_NumberFrom = un número desde { $arg0 }
card_InTotal = { $arg0 }, { $arg1 } en total
card_Optional = { $arg0 } (opcional)
card_Run = ejecutar
card_Acting = { $arg0 } { $arg1 }
card_Within = { $arg0 } dentro de { $arg1 }
card_Under = { $arg0 } bajo { $arg1 }
card_To = { $arg0 } a { $arg1 }
card_Matching = { $arg0 } que coincida con { $arg1 }
card_On = { $arg0 } en { $arg1 }
card_With = { $arg0 } con { $arg1 }
card_ForRecord = { $arg0 } para { $arg1 }
card_AnySite = cualquier sitio (sin límite)
card_AnyControl = cualquier control corriente
card_AnyRole = cualquier control corriente de tipo { $arg0 }
card_NamedRole = { $arg1 } ({ $arg0 })
card_Once = { $arg0 }, una vez
card_Times =
    { $arg1 ->
        [one] { $arg0 }, hasta { $arg1 } vez
       *[other] { $arg0 }, hasta { $arg1 } veces
    }
card_TimesOrOnce =
    { $arg1 ->
        [one] { $arg0 }, hasta { $arg1 } vez (una si no se puede deshacer)
       *[other] { $arg0 }, hasta { $arg1 } veces (una si no se puede deshacer)
    }
card_AsCheck = ejecutar { $arg0 } como comprobación
card_Used =
    { $arg1 ->
        [one] { $arg0 } de { $arg1 } usada
       *[other] { $arg0 } de { $arg1 } usadas
    }
card_ChangeFiles = cambiar { $arg0 }
card_AndMore = { $arg0 } y { $arg1 } más
card_GitData = el historial y el índice de git
card_AnyArguments = Estas palabras pueden ir seguidas de cualquier argumento
card_ChangesWorkspace = Puede cambiar cualquier archivo del espacio de trabajo, y nada fuera de él
card_ChangesPaths = Puede cambiar { $arg0 }
card_Reaches = Sale del entorno aislado para acceder a { $arg0 }
card_ReachesFolder = Puede leer y cambiar todo lo que haya en { $arg0 }, fuera del espacio de trabajo
card_ApplyRehearsed = aplicar estos cambios, que { $arg0 } hizo al planificar
card_FileAdded = { $arg0 } (nuevo)
card_FileDeleted = { $arg0 } (eliminado)
card_Excluded = { $arg0 } (se hace cumplir para { $arg1 })
card_Except = { $arg0 }, salvo { $arg1 }
card_EntersNothing = No se cambia ningún campo
card_EnteredFrom = { $arg0 }: { $arg1 }, antes { $arg2 }
card_GoesWithIt = También afecta a: { $arg0 }
card_AnyRecord = Cualquier registro
card_AnyRecordUnder = Cualquier registro en { $arg0 }
card_RecordShowing = { $arg0 }, solo si el registro muestra { $arg1 }
card_RecordsToConfirm = Registros que confirmas durante la ejecución
card_UpTo =
    { $arg1 ->
        [one] { $arg0 } (hasta { $arg1 } vez)
       *[other] { $arg0 } (hasta { $arg1 } veces)
    }
card_AnswerAccepted = Aceptado
card_AnswerSent = Enviado. Este tipo de solicitud no tiene respuesta
card_AnswerNoRequest = La página cambió, pero no se vio ninguna solicitud. Comprueba el registro
card_AnswerRejected = El servidor lo rechazó
card_AnswerLoginNeeded = Tu sesión ha caducado. Vuelve a iniciarla
card_AnswerGone = El registro ya no existe
card_AnswerServerError = El servidor falló
card_AnswerLost = No llegó respuesta, así que puede haberse hecho o no. Comprueba el registro
card_AnswerMixed = Algunas de sus solicitudes se aceptaron y otras no. Comprueba el registro
card_AnswerUnconfirmed = Después el sitio pidió una confirmación. Comprueba el registro
card_AnswerHeld = Intentó enviar un cambio que el plan no permite. Nada salió del navegador
card_AnswerNothingSent = No se envió nada
card_AnswerStatus = { $arg0 } (HTTP { $arg1 })
card_AnswerValueChanged = No se tocó: { $arg0 } ha cambiado a { $arg1 } desde que se hizo el plan
card_AnswerNotConfirmed = Excluido por ti
card_AnswerAgent = El agente dice: { $arg0 }
card_LookMoves = Una consulta: se desplaza
card_LookSearches = Una consulta: busca
card_LookOpens = Una consulta: abre algo
card_LookFills = Una consulta: rellena un campo
card_LookUnclear = Nada en la página indica si envía un cambio
card_ChangeForm = Un cambio: envía un formulario
card_ChangeName = Un cambio, por su nombre
card_ChangeAddress = Un cambio, por su dirección
card_ChangeKey = Un cambio: esta tecla puede enviar
card_ChangeSecret = Un cambio: escribe una contraseña o un dato de tarjeta
card_CheckCommand = { $arg0 } termina bien
card_CheckUrl = La dirección de la página empieza por { $arg0 }
card_CheckText = La página muestra { $arg0 }
card_CheckConfirm = Tú confirmas: { $arg0 }
card_Scratchpad = Anota: { $arg0 }
card_ScratchpadOneRun = Anota, hasta el final de cada ejecución: { $arg0 }
card_CarryNumber = Pasa a la siguiente ejecución: { $arg0 }, un número
card_CarryDate = Pasa a la siguiente ejecución: { $arg0 }, una fecha
card_CarryChoice = Pasa a la siguiente ejecución: { $arg0 }, uno de { $arg1 }
card_CarryText =
    { $arg1 ->
        [one] Pasa a la siguiente ejecución: { $arg0 }, cualquier texto de hasta { $arg1 } carácter
       *[other] Pasa a la siguiente ejecución: { $arg0 }, cualquier texto de hasta { $arg1 } caracteres
    }
card_Ledger = Lleva una lista, una fila por elemento: { $arg0 }
card_LedgerExpected =
    { $arg1 ->
        [one] Lleva una lista de { $arg1 } elemento: { $arg0 }
       *[other] Lleva una lista de { $arg1 } elementos: { $arg0 }
    }
card_LedgerItems = Elementos: { $arg0 }
card_LedgerFields = Registra de cada uno: { $arg0 }
card_LedgerSteps = Elemento a elemento en el paso { $arg0 }
card_ForItem = Para el elemento: { $arg0 }
card_Fallback = { $arg0 } (el modelo, si la página ha cambiado)
card_ScheduleAt = Una vez, el { $arg0 }
card_ScheduleIn = Una vez, { $arg0 } después de aprobar
card_ScheduleEvery = Cada { $arg0 }, desde el { $arg1 }
card_ScheduleAtTimes = { $arg0 } a las { $arg1 }
card_ScheduleWindow = { $arg0 }, cada { $arg1 } de { $arg2 } a { $arg3 }
card_ScheduleDaily = Cada día
card_ScheduleWeekly = Cada { $arg0 }
card_ScheduleMonthly = Cada mes, { $arg0 }
card_ScheduleDayStride =
    { $arg0 ->
        [one] Cada día
       *[other] Cada { $arg0 } días
    }
card_ScheduleWeekStride =
    { $arg0 ->
        [one] Cada semana, el { $arg1 }
       *[other] Cada { $arg0 } semanas, el { $arg1 }
    }
card_ScheduleMonthStride =
    { $arg0 ->
        [one] Cada mes, { $arg1 }
       *[other] Cada { $arg0 } meses, { $arg1 }
    }
card_ScheduleDayOfMonth = el día { $arg0 }
card_ScheduleLastDay = el último día
card_ScheduleFirst = el primer { $arg0 }
card_ScheduleSecond = el segundo { $arg0 }
card_ScheduleThird = el tercer { $arg0 }
card_ScheduleFourth = el cuarto { $arg0 }
card_ScheduleLast = el último { $arg0 }
card_ScheduleFirstWorkday = el primer día laborable (lun a vie)
card_ScheduleLastWorkday = el último día laborable (lun a vie)
card_ScheduleShortMonths = Si el mes es demasiado corto, se ejecuta el último día
card_ScheduleSkipsMonths = Si el mes es demasiado corto, no se ejecuta
card_ScheduleFrom = Desde el { $arg0 }
card_ScheduleCron = { $arg0 } ({ $arg1 })
card_ScheduleResume = Empieza ahora y puede esperar { $arg1 } cada vez a: { $arg0 }
card_ScheduleZone = Zona horaria: { $arg0 }
card_ScheduleUntil = Hasta el { $arg0 }
card_ScheduleMaxRuns =
    { $arg0 ->
        [one] Como máximo { $arg0 } vez
       *[other] Como máximo { $arg0 } veces
    }
card_ScheduleNext = Próximas: { $arg0 }
card_ScheduleMaxWaits =
    { $arg0 ->
        [one] Espera como máximo { $arg0 } vez
       *[other] Espera como máximo { $arg0 } veces
    }
card_ScheduleMakesUp = Si se pierde su hora, se ejecuta una vez, con retraso
card_ScheduleSkips = Si se pierde su hora, se omite
card_ScheduleTellsWhen = Te avisa cuando: { $arg0 }
card_ScheduleStopsWhen = Te avisa y termina cuando: { $arg0 }
card_ScheduleExpires = Se ejecuta sin volver a preguntar hasta el { $arg0 }, salvo que lo revoques
card_Mon = lun
card_Tue = mar
card_Wed = mié
card_Thu = jue
card_Fri = vie
card_Sat = sáb
card_Sun = dom
card_Seconds =
    { $arg0 ->
        [one] { $arg0 } segundo
       *[other] { $arg0 } segundos
    }
card_Minutes =
    { $arg0 ->
        [one] { $arg0 } minuto
       *[other] { $arg0 } minutos
    }
card_Hours =
    { $arg0 ->
        [one] { $arg0 } hora
       *[other] { $arg0 } horas
    }
card_Days =
    { $arg0 ->
        [one] { $arg0 } día
       *[other] { $arg0 } días
    }
card_Weeks =
    { $arg0 ->
        [one] { $arg0 } semana
       *[other] { $arg0 } semanas
    }
card_Months =
    { $arg0 ->
        [one] { $arg0 } mes
       *[other] { $arg0 } meses
    }
card_Years =
    { $arg0 ->
        [one] { $arg0 } año
       *[other] { $arg0 } años
    }
card_SizeReads = Pasos: { $arg0 }. Solo lee.
card_SizeChanges = Pasos: { $arg0 }. Acciones: { $arg1 } como máximo.
card_SizeChecks = Pasos: { $arg0 }. Acciones: { $arg1 } como máximo. Comandos de comprobación: { $arg2 }.
card_SizeFiles = Pasos: { $arg0 }. Ediciones: las que hagan falta, en los archivos indicados. Otras acciones: { $arg1 } como máximo.
card_SizeSandbox = { $arg0 } Cualquier comando puede ejecutarse en un entorno aislado. Solo cambia archivos o usa la red según lo permitido aquí.
card_WarnDestructive = Usa { $arg0 }, que no se puede deshacer.
card_WarnUnlimited = { $arg0 } se concede sin límite en { $arg1 }.
card_WarnWriteAndRun = Puede escribir código y ejecutarlo, así que puede hacer todo lo que haga ese código.
card_WarnBeyondWorkspace = Puede usar { $arg0 }, que está fuera del espacio de trabajo o puede contener secretos.
card_WarnForeign = { $arg0 } no viene de ti, sino de una página, un archivo o el modelo. Compruébalo.
card_WarnNotEnforced = Este entorno no impone el plan a todas las herramientas.
card_WarnNotConfined = Aquí los comandos no están aislados. Uno que el plan permita puede cambiar cualquier archivo que tú puedas cambiar y usar la red.
card_WarnWriteAndReach = Puede cambiar archivos y luego ejecutar un comando que sale al exterior, así que lo escrito puede salir o ejecutarse allí.
card_WarnRunsLater = Puede cambiar { $arg0 }, lo que puede hacer que un programa se ejecute más tarde, fuera del plan.
card_LintVague = El paso { $arg0 } tiene un «hecho cuando» vago: { $arg1 }. Indica algo que se pueda ver.
card_LintNoLedger = El paso { $arg0 } repite trabajo sin lista, así que un elemento podría saltarse o repetirse.
card_LintNoSchedule = La petición menciona un momento ({ $arg0 }), pero el plan no tiene horario y se ejecutaría ahora.
card_LintTooLong = Este plan es largo para un modelo pequeño. Divídelo o activa el modo compacto.
card_LintUnscoped = Este plan no concede nada, así que el agente solo puede leer. Añade permisos o edítalo para que actúe.
card_DiffTitle = Título
card_DiffGoal = Objetivo
card_DiffOutOfScope = Fuera del alcance
card_DiffSite = Sitio
card_DiffGrant = Toda la ejecución
card_DiffStep = Paso { $arg0 }
card_DiffStepPart = Paso { $arg0 }: { $arg1 }
card_DiffDetails = detalles
card_DiffAfter = va después de
card_DiffTools = herramientas
card_DiffDoneWhen = hecho cuando
card_DiffCheck = comprobación
card_DiffMay = puede
card_DiffCallOrder = orden de las acciones
card_DiffOrder = Orden de los pasos
card_DiffMemory = Memoria
card_DiffSchedule = Horario
card_DiffRisk = Riesgo
card_DiffQuestion = Pregunta
card_DiffContext = Contexto
card_ApprovedBy = { $arg1 } aprobó la revisión { $arg0 } el { $arg2 }.
card_ApprovedForRun = La revisión { $arg0 } fue aprobada por { $arg1 } el { $arg2 }, solo para una ejecución.
card_ScheduleOneRun = Este cambio vale solo para esta ejecución, salvo que lo apruebes para todas las siguientes
card_DraftStands = La revisión { $arg0 } sigue aprobada y se ejecuta según su programación hasta que apruebes otra.
card_DraftPaused = La revisión { $arg0 } sigue aprobada, y su programación está en pausa.
card_DraftOver = La revisión { $arg0 } ya tuvo su última ejecución. Esta edición no está aprobada.
card_DraftKept = Tu edición se conserva y volverá cuando termine esta ejecución.
card_ApprovedByRule = La revisión { $arg0 } se aprobó el { $arg1 } por tu regla para planes que solo leen.
card_ApprovedOff = «Planificar antes de actuar» estaba desactivado, así que cada cambio se confirmó por separado.
card_EvidenceObserved = Observado: { $arg0 }
card_EvidenceConfirmed = Confirmado por { $arg0 }
card_EvidenceCalls = Observado: sus acciones exactas salieron bien
card_EvidenceRows = Observado: se hizo cada uno de sus cambios
card_EvidenceRowsLeft = Observado: no consta que se hicieran todos sus cambios
card_EvidenceClaimed = Lo dice el agente; no se observó
card_EvidenceUnused = Lo dice el agente; no se observó. No se hizo ninguna de las acciones concedidas
card_AskLost = Se perdió el resultado de esta acción. Míralo y confirma solo si tuvo efecto. Si no, la ejecución se detiene y puedes reintentarla.
card_AskUnseen = Esta acción contenía un secreto, que nunca se guarda, así que no puede permitirse tal como se muestra. Continúa la ejecución y se te preguntará con sus valores reales.
card_AskLostRow = Se perdió el resultado de esta acción. Míralo y confirma solo si tuvo efecto. Si no, el agente puede repetirla.
card_AskValue = El plan dejó un valor abierto para que lo confirmes.
card_AskFields = Esto envía valores que el plan no fija. Compruébalos antes de que salgan.
card_AskRepeat = La misma acción ya se hizo y puede haber tenido efecto.
card_AskAlso = El sitio dice que este cambio afecta a más de lo que indica el plan.
card_AskRecords = El plan no podía nombrar sus registros, así que el agente ha elegido estos. Compruébalos antes de que se cambien.
card_AskValues = Estos valores no podían conocerse al planificar. Compruébalos antes de que salgan.
card_AskChange = «Planificar antes de actuar» está desactivado, así que confirmas cada cambio.
card_EvidenceVoid = Ya no se cumple: { $arg0 }
card_EvidenceFailed = No se cumplió: { $arg0 }
