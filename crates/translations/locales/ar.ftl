### This file was translated from English by a model.
### Select a plural form with PLURAL(), which also gets counts above 100 right.
### Durations follow a preposition or a noun, so they are in the genitive.

## The panel

name = Countersign
language = ar
direction = rtl
new = جديد
history = السجل
settings = الإعدادات
dismiss = إغلاق
no_tab = افتح علامة تبويب في هذه النافذة أولًا.
no_answer = أعاد المتصفح تشغيل Countersign قبل أن يرد. تحقّق مما إذا كان الإجراء قد نُفّذ، وإلا فحاول مرة أخرى.
terms_workspace = مجلد العمل: { $arg0 }
terms_model = النموذج: { $arg0 }
web_ended = لم تعد هذه الصفحة متصلة بـ Countersign. لفتح صفحة جديدة، شغّل: countersign review --web
web_address_used = يعمل هذا العنوان مرة واحدة فقط، وقد استُخدم أو أنه ناقص. إذا كان من المحتمل أن شخصًا آخر استخدمه، فألغِ الجلسة. لفتح صفحة جديدة، شغّل: countersign review --web
web_too_large = هذا أكبر من أن يُرسل. اختصره ثم حاول مرة أخرى.
draft_unreadable = تعذّرت قراءة مسودة محفوظة. ستبقى حتى تكتب مسودة جديدة.
draft_unsaved = تعذّر حفظ مسودتك ({ $arg0 })، فأبقِ اللوحة مفتوحة حتى ترسلها.
more_lines =
    { PLURAL($arg0) ->
        [zero] و{ $arg0 } عنصر آخر
        [one] وعنصر آخر
        [two] وعنصران آخران
        [few] و{ $arg0 } عناصر أخرى
        [many] و{ $arg0 } عنصرًا آخر
       *[other] و{ $arg0 } عنصر آخر
    }
history_empty = لا شيء هنا بعد. سيظهر هنا كل طلب مع سجله.
unfinished = غير مكتمل
home_title = ماذا تريد من الوكيل أن يفعل؟
request = طلبك
request_hint = تابع أول عشرة أشخاص في القائمة
send = إرسال
declined_page = رفضت الوصول إلى هذا الموقع، لذا لا يرى المخطِّط الصفحة.
declined_model = لم يُسمح بالوصول إلى عنوان النموذج، فلم يتغير شيء. أعد المحاولة واختر «سماح».
declined_sites = لم يُسمح بالوصول إلى مواقع الخطة، فلن يُنفَّذ شيء. أعد المحاولة واختر «سماح»، أو عدّل الخطة.
examples = جرّب مثالًا
examples_note = لا تحتاج إلى نموذج، وتعمل على موقع التدريب.
own_plan = استخدم خطتك
open_plan = فتح خطة
drop_note = أو أفلت ملفًا هنا
paste_plan = لصق خطة
plan_text = نص الخطة
review_plan = مراجعة الخطة
file_too_large = حجم { $arg0 } يتجاوز 1 ميبيبايت، وهو الحد الأقصى للخطة. قسّمه.
opened_request = نفّذ الخطة التي فتحتها
first_run = اربط نموذجًا
looking_for_model = جارٍ البحث عن نموذج على هذا الجهاز…
no_local_model = لم يستجب أي خادم نماذج على هذا الجهاز. شغّل خادمًا مثل Ollama أو استخدم نموذجًا مستضافًا.
use_model = استخدام النموذج
set_up_model = إعداد نموذج من الإعدادات
role_model = النموذج
role_planner = نموذج التخطيط
role_reviewer = نموذج المراجعة
preset = المزوّد
custom_openai = آخر (متوافق مع OpenAI)
custom_anthropic = آخر (واجهة Anthropic)
model_address = العنوان
model_name = اسم النموذج
model_key = المفتاح، إن لزم
list_models = عرض النماذج
models_found = تم الاتصال. عدد النماذج: { $arg0 }
plan_before_act = التخطيط قبل التنفيذ
review_always = دائمًا
review_always_note = تنتظر كل خطة موافقتك.
review_changing = عندما تغيّر شيئًا
review_changing_note = تبدأ فورًا الخطة التي تقرأ فقط في مواقع ذكرتها.
review_off = إيقاف
review_off_note = لا تظهر بطاقة. تؤكد كل تغيير على حدة.
advanced = خيارات أخرى
compact = الوضع المختصر، للنماذج الصغيرة
separate_planner = التخطيط بنموذج آخر
separate_reviewer = التقييم بنموذج آخر
save = حفظ
back = رجوع
phase_planning = جارٍ التخطيط
phase_questions = بانتظار إجاباتك
phase_proposed = بانتظار موافقتك
phase_stale = أقدم من أن يُوافَق عليها
phase_running = قيد التنفيذ
phase_waiting = بانتظار قرارك
phase_paused = متوقف مؤقتًا
phase_stalled = متعثّر
phase_completed = اكتمل
phase_failed = فشل
phase_rejected = مرفوض
phase_cancelled = أُلغي
phase_answered = تمت الإجابة
model_busy = النموذج يعمل…
try_again = إعادة المحاولة
open_settings = فتح الإعدادات
lacks_model = تحتاج هذه الخطة إلى نموذج، ولم يُضبط أي نموذج.
where = أين
irreversible = قد يتعذّر التراجع عنه
obstacles = لا يمكن الموافقة بعد
warnings = تحقق أولًا
open_questions = أسئلة مفتوحة
steps = الخطوات
whole_run = طوال التنفيذ
memory = الذاكرة
memory_none = لا شيء
schedule = الجدولة
schedule_none = مرة واحدة عند الموافقة
risks = المخاطر
risks_none = لم يذكر كاتبها أي مخاطر
out_of_scope = لن يفعل
lints = يمكن تحسينه
context = السياق
revision = النسخة { $arg0 }
step_open = الخطوة الحالية:
step_done = تم:
done_when_is = تكتمل عندما: { $arg0 }
check_is = التحقق: { $arg0 }
after_none = لا تنتظر أي خطوة أخرى
after_is = تأتي بعد: { $arg0 }
tools_are = الأدوات: { $arg0 }
id_is = المعرّف: { $arg0 }
may = يمكنه { $arg0 }
changes = ما الذي تغيّر
changes_since = ما تغيّر منذ ذلك الحين
widened = يسمح بالمزيد
before = قبل:
after = بعد:
import_notes = ملاحظات من قراءة الخطة
critique_title = نصيحة المراجِع
critique_note = النصيحة وحدها لا تغيّر شيئًا.
confirm_call = هل تسمح بهذا؟
confirm_step = هل حدث هذا؟
amendment = يطلب الوكيل تجاوز الخطة
agent_reason = سببه بكلماته
amendment_changes = التعديل
allow_once = السماح مرة واحدة
confirm = تأكيد
no = لا
approve_one_run = الموافقة لهذا التنفيذ
approve_later_runs = الموافقة لكل تنفيذ لاحق
one_run_note = تسري هذه التغييرات على هذا التنفيذ فقط، ما لم توافق عليها لكل تنفيذ لاحق.
one_run_changes = تمت الموافقة لهذا التنفيذ فقط
keep_approved = إبقاء الخطة الموافق عليها
monitors_met = جديد من مراقباتك
run_number = التنفيذ { $arg0 }
earlier_run = التنفيذ السابق
later_run = التنفيذ التالي
approve_amendment = الموافقة على التعديل
refuse = منع
questions = قبل التخطيط
recommended = موصى به
your_answer = إجابتك
send_answers = إرسال الإجابات
refused = مُنع: خارج الخطة
calls = الإجراءات ({ $arg0 })
earlier_calls = إجراءات سابقة في اليومية: { $arg0 }
call_refused = مُنع
call_asked = سُئلت عنه
call_running = جارٍ
call_done = تم
call_failed = فشل
call_not_run = لم يُنفَّذ
call_unknown = غير معروف
report = التقرير
report_done = ما تم
report_not_done = ما لم يتم
report_unknown = ربما حدث وربما لم يحدث
report_failures = ما فشل
report_changes = التغييرات المنفَّذة ({ $arg0 })
report_refused = الإجراءات الممنوعة: { $arg0 }
agent_said = قال الوكيل: { $arg0 }
approve = موافقة
edit = تعديل
cancel = إلغاء
ask_or_reject = طلب تغييرات أو رفض
ask_changes = طلب تغييرات
reject = رفض
critique = تقييم
scope = إضافة أذونات
feedback = ما الذي ينبغي أن يتغيّر؟
discard = تجاهل
pause = إيقاف مؤقت
continue = متابعة
resume = استئناف
stop = إيقاف
retry = إعادة المحاولة
clone = استنساخ
new_request = طلب جديد
edit_request = تعديل الطلب
edit_title = تعديل الخطة
edit_markdown = التعديل بصيغة Markdown
plan_markdown = الخطة بصيغة Markdown
title = العنوان
goal = الهدف
step_number = الخطوة { $arg0 }
step_action = ما تفعله
done_when = تكتمل عندما
at_most = أقصى عدد مرات
default_count = الافتراضي
move_up = نقل لأعلى
move_down = نقل لأسفل
remove_step = إزالة
add_step = إضافة خطوة
save_revision = حفظ كنسخة جديدة
revisions = النسخ ({ $arg0 })
by_model = النسخة { $arg0 }، من المخطِّط
by_person = النسخة { $arg0 }، منك
by_amendment = النسخة { $arg0 }، تعديل
journal = اليومية
export = تصدير
format = الصيغة
download = تنزيل
export_note = لا يحمل الملف المصدَّر أي موافقة.
export_warnings = ما تُسقطه هذه الصيغة
found_models = عُثر عليه في هذا الجهاز
planning_stopped = توقف التخطيط
plan_only = خطة فقط
stale_days = عدد الأيام قبل أن يتقادم الاقتراح
stale_days_hint = 30
stalled_minutes = دقائق الخمول قبل عدّ التنفيذ متعثّرًا
stalled_minutes_hint = 30
bad_time_limit = يجب أن تكون الأيام والدقائق أعدادًا صحيحة من 1 فصاعدًا. اترك الحقل فارغًا للقيمة الافتراضية.
your_data = بياناتك
your_data_note = تُحفظ الجلسات والجداول والملفات المرفقة والإعدادات في هذا المتصفح فقط، وتُحذف عند إزالة الإضافة. النسخة الاحتياطية غير مشفّرة.
export_keys = تضمين مفاتيح API
export_keys_note = سيتمكن كل من يحصل على الملف من استخدامها.
export_all = تصدير كل شيء
import_all = استيراد نسخة احتياطية
data_working = جارٍ التحقق من كل اليوميات…
exported_count = الجلسات المصدَّرة: { $arg0 }
export_left_out = تالف وغير موجود في الملف
imported_count = الجلسات المستوردة: { $arg0 }
imported_paused = متوقفة مؤقتًا حتى تفتحها وتستأنفها: { $arg0 }
imported_here = موجودة من قبل وتُركت كما هي: { $arg0 }
settings_differ = ستغيّر النسخة الاحتياطية هذه الإعدادات
use_settings = استخدام هذه الإعدادات
keep_settings = الإبقاء على إعداداتي
switched_on = مفعّل
with_key = بمفتاح
without_key = بلا مفتاح
language_note = تتبع اللوحة لغة المتصفح. هذه الترجمة من إنتاج نموذج ذكاء اصطناعي وقد تحتوي على أخطاء.
schedules = الجداول
mode = الوضع
mode_ask = اسأل
mode_act = نفّذ
promise_act = تراجع أولًا، ولا يفعل الوكيل إلا ما توافق عليه. للحصول على خطة فقط ابدأ بـ ‎/plan
promise_when_changing = تراجع أولًا، إلا إذا كانت الخطة تقرأ فقط مواقع ذكرتها. ابدأ بـ ‎/plan للحصول على خطة فقط.
promise_unplanned = يبدأ فورًا دون خطة للمراجعة، وتؤكد أنت كل تغيير. ابدأ بـ ‎/plan للحصول على خطة فقط.
back_to_plan = العودة إلى الخطة
review_again = المراجعة من جديد
orphan_comment = تعليقك على خطوة لم تعد في الخطة
clone_named = نسخة { $arg0 }: { $arg1 }
routine_named = روتين { $arg0 }: { $arg1 }
promise_ask = يقرأ الصفحة ويجيب، ولا يغيّر شيئًا.
promise_plan = ستحصل على خطة، ولن يُنفَّذ شيء.
attach = إرفاق ملف
remove_named = إزالة { $arg0 }
attached_twice = يوجد ملف مرفق باسم { $arg0 }. أزله أولًا أو غيّر اسم هذا الملف.
attachments_too_large = بإضافة { $arg0 } تتجاوز الملفات { $arg1 } ميبيبايت، وهو الحد الأقصى للطلب. أرفق ملفات أقل أو أصغر.
attach_again = تبقى الملفات مع الطلب السابق، فأرفقها مجددًا.
one_plan = أفلت خطة واحدة في كل مرة. لإرفاق ملفات بطلب، أفلتها في مربعه.
earlier = ما سبق في هذه المحادثة
turn_details = التفاصيل
follow_up = طلبك التالي
follow_up_hint = تابع المحادثة…
search = بحث
nothing_found = لا نتائج. جرّب كلمات أقل.
show_more = عرض المزيد
delete_named = حذف { $arg0 }
delete_question = هل تحذفه مع نسخه ويوميته وملفاته؟ لا يمكن التراجع عن ذلك.
delete = حذف
keep = إبقاء
schedules_empty = لا شيء مجدول. اذكر وقتًا في طلبك، مثل «كل اثنين في التاسعة»، أو أضف جدولة عند تعديل خطة.
phase_scheduled = مجدول
reading = جارٍ القراءة
partial = اكتمل جزئيًا
partial_note = بعض العناصر تُخطّيت أو فشلت أو لم يُوصَل إليها. يبيّنها دفتر العناصر.
plan_only_note = لن يُنفَّذ شيء. هذه الخطة لتقرأها أو تعدّلها أو تحتفظ بها.
download_plan = تنزيل الخطة
run_plan = تنفيذ هذه الخطة…
current_step = الخطوة { $arg0 } من { $arg1 }: { $arg2 }
when = متى
next_run = التنفيذ التالي
goes_on_at = يُستأنف في
no_next_run = لا موعد
approved_until = تنتهي الموافقة
last_results = آخر النتائج
run_stopped = أُوقف
runs_missed = ما فات: { $arg0 }
condition_met = تحقق الشرط
run_late = متأخر
run_manual = بدأته أنت
run_now = التنفيذ الآن
go_on_now = المتابعة الآن
stop_run = إيقاف هذا التنفيذ
revoke = سحب
revoke_question = هل تسحب الموافقة؟ لن تُنفَّذ الخطة مجددًا إلا إذا استنسختها ووافقت عليها من جديد.
revoke_for_good = سحب الموافقة
add_comment = التعليق على هذه الخطوة
your_comment = تعليقك
comment_note = يمكنك أيضًا التعليق على خطوة أعلاه.
comments_unsent = تعليقات على الخطوات لم تُرسل بعد: { $arg0 }
compare_with = المقارنة مع
compare_latest = الخطة التي تحل هذه محلها
no_changes = لا فروق.
not_seen = لم يُرصد بعد: { $arg0 }
vouch = تحققت من ذلك بنفسي
start_options = النموذج والذاكرة لهذا التنفيذ
start_with = يبدأ الوكيل ومعه
start_compacted = المحادثة مختصرة
start_compacted_note = يناسب معظم الحالات.
start_kept = المحادثة كاملة
start_kept_note = أكثر تفصيلًا وأكثر استهلاكًا للرموز.
start_fresh = الخطة ونتائجها فقط
start_fresh_note = بداية جديدة، وهي الأنسب للنماذج الصغيرة.
run_with = النموذج المنفِّذ
save_routine = حفظ كروتين
routine_note = يكرر الروتين ما نجح تمامًا دون نموذج. تراجعه كأي خطة، ويمكنك جدولته.
on_mismatch = إذا لم تعد الصفحة مطابقة
mismatch_stop = توقف وأخبرني
mismatch_model = سلّم تلك الخطوة للنموذج ضمن الحدود نفسها
review_routine = مراجعة الروتين
scratchpad = المفكرة
not_noted = لم يُدوَّن بعد
ledger = دفتر العناصر
ledger_count = حُسم { $arg0 } من { $arg1 }
ledger_empty = لا عناصر بعد.
row_item = العنصر
row_status = الحالة
row_pending = معلّق
row_acted = نُفِّذ عليه
row_skipped = تم تخطيه
rows_shown = { $arg0 }–{ $arg1 } من { $arg2 }
previous_rows = السابق
next_rows = التالي
export_csv = تصدير بصيغة CSV
tokens_used = { $arg0 }: رموز الإدخال { $arg1 } (من الذاكرة المؤقتة { $arg3 })، والإخراج { $arg2 }. الطلبات: { $arg4 }
sites = المواقع، موقع في كل سطر
limit_place = فقط في
limit_most = أقصى { $arg0 } في المرة
limit_total = أقصى { $arg0 } إجمالًا
no_bound = بلا حد
facts_to_keep = معلومات تُحفظ، واحدة في كل سطر
ledger_action = مسك دفتر لهذا الإجراء
ledger_action_hint = اتركه فارغًا للاستغناء عنه
ledger_expected = عدد العناصر المتوقع
runs = موعد التنفيذ
repeat_now = مرة واحدة عند الموافقة
repeat_once = مرة واحدة في وقت محدد
repeat_after = مرة واحدة بعد مهلة
repeat_daily = كل يوم
repeat_weekly = في أيام من الأسبوع
repeat_monthly = في تواريخ من الشهر
repeat_every = على فترات
repeat_cron = وفق تعبير cron
repeat_wait = الآن، مع انتظار شيء ما
unit = الوحدة
unit_seconds = ثوانٍ
unit_minutes = دقائق
unit_hours = ساعات
unit_days = أيام
unit_weeks = أسابيع
unit_months = أشهر
date_and_time = التاريخ والوقت
time_of_day = الوقت
delay = المهلة
every = كل
first_run_at = ابتداءً من
day_of_month = أيام الشهر
repeat_monthly_weekday = في يوم أسبوع محدد من الشهر
day_of_month_hint = 1، 15 (31 هو اليوم الأخير)
unit_mixed = مختلطة، مثل P1DT12H
nth = ترتيبه في الشهر
nth_first = الأول
nth_second = الثاني
nth_third = الثالث
nth_fourth = الرابع
nth_last = الأخير
nth_weekday = يوم الأسبوع
workday = من الاثنين إلى الجمعة
in_window = التكرار خلال اليوم
window_from = من
window_to = إلى
more_times = وأيضًا في
more_times_hint = 13:00, 17:30
stride_days = كل كم يومًا
stride_weeks = كل كم أسبوعًا
stride_months = كل كم شهرًا
stride_hint = 1
first_day = اليوم الأول
until_time = ينتهي ذلك اليوم في
weekdays = أيام الأسبوع
cron = تعبير cron
cron_hint = 0 9 * * MON
waiting_for = ما ينتظره
most_waits = أقصى عدد مرات انتظار
zone = المنطقة الزمنية
last_day = اليوم الأخير
most_runs = أقصى عدد مرات تنفيذ
watch_for = أخبرني عندما
watch_for_hint = ينخفض السعر عن 50
stop_when_met = ثم أنهِ الجدولة
skip_missed = تخطَّ ما فات أثناء إغلاق المتصفح
skip_missed_note = وإلا عُوِّض عنه بتنفيذ واحد متأخر.
preview = معنى ذلك
window = نافذة السياق، بالرموز
window_hint = تلقائي
bad_window = يجب أن تكون نافذة السياق عددًا صحيحًا من الرموز، مثل 8192. اتركها فارغة لتُكتشف تلقائيًا.
test_model = اختبار الاتصال
connecting = جارٍ الاتصال…
model_works = تم الاتصال، وأجاب النموذج.
screenshots = السماح للوكيل بالتقاط صور للشاشة
screenshots_note = للنماذج التي ترى الصور. يطلب المتصفح عند الحفظ الوصول إلى كل المواقع. يُرسل إلى النموذج كل ما يظهر في الصفحة.
declined_screenshots = لم يُسمح بالوصول إلى كل المواقع، وهو لازم لصور الشاشة، فلم يتغير شيء. أعد المحاولة واختر «سماح»، أو أوقف صور الشاشة.
site_notes = ملاحظات المواقع
site_notes_note = تُعطى الملاحظة للمخطِّط والوكيل عند العمل في موقعها.
add_note = إضافة ملاحظة
note_site = الموقع
site_hint = shop.example
note_text = الملاحظة
remove_note = إزالة الملاحظة
table_title = التغييرات
table_record = السجل
table_field = الحقل
table_from = من
table_to = إلى
table_count = التغييرات: { $arg0 }
table_done = تم { $arg0 } من { $arg1 }
table_ticked = المحدد { $arg0 } من { $arg1 }
table_all = كل الصفوف
table_all_found = كل الصفوف المطابقة
table_filter = تصفية الصفوف
table_also = يشمل ذلك أيضًا
only_failed = فشل: { $arg0 }
only_unknown = غير معروف: { $arg0 }
only_skipped = تم تخطيه: { $arg0 }
only_also = يشمل المزيد: { $arg0 }
only_edited = غيّرتَها أنت: { $arg0 }
rows_to_show = الصفوف المعروضة
value_of = { $arg0 } في { $arg1 }
value_empty = فارغ
value_unknown = غير معروف
undo_named = التراجع عن تغييرك في { $arg0 }
nothing_ticked = لا يوجد صف محدد. حدد صفًا للموافقة، أو ألغِ الخطة.
no_values_ticked = لا يوجد صف محدد. حدد صفًا للتأكيد، أو امنعها كلها.
warnings_below = تحذيرات أسفل الجدول: { $arg0 }
edits_stay_behind = تحديداتك وقيمك في الجدول تخص هذه النسخة. تبدأ النسخة الجديدة من دونها وتعرضها لك في قائمة.
edits_left_behind = تعديلاتك على جدول سابق ليست في هذه النسخة
was_unticked = { $arg0 }: أُلغي تحديده
was_typed = { $arg0 }، { $arg1 }: { $arg2 }
confirm_records = هل تُغيَّر هذه السجلات؟
confirm_values = هل تُستخدم هذه القيم؟
report_other_changes = تغييرات أخرى أُجريت ({ $arg0 })
looking = ما يطّلع عليه
call_looked = اطّلاع
call_held = حُجز
call_nothing_sent = لم يُرسل شيء
held_requests = طلبات الشبكة التي أُوقفت ({ $arg0 })
held_note = تبحث بعض المواقع بطلب يبدو كأنه تغيير. لا تعلّم طلبًا إلا إذا كنت تعرف أنه لا يغيّر شيئًا: فبعد ذلك يجوز للوكيل إرساله في أي تنفيذ دون سؤالك.
mark_as_read = يقرأ فقط في هذا الموقع
marked_as_read = يُعدّ { $arg0 } الآن قراءة فقط. يمكنك التراجع عن ذلك في الإعدادات.
read_requests = طلبات تقرأ فقط
read_requests_note = علّمتَ هذه الطلبات بأنها لا تغيّر شيئًا، فيجوز للوكيل إرسالها دون سؤال. وما تزيله منها يُعدّ تغييرًا من جديد.

## Notifications

notify_partial = انتهى التنفيذ ولم يكتمل إلا جزئيًا.
notify_needs_you = بانتظارك.
notify_completed = اكتمل التنفيذ.
notify_failed = فشل التنفيذ.
notify_condition_met = حدث ما كنت تترقبه.
notify_schedule_paused = الجدولة متوقفة مؤقتًا.

## The worker's errors

error_cannot_open_storage = تعذّر على Countersign فتح بياناته المخزّنة، وتركها كما هي: { $arg0 }. إن كان إصدار أحدث قد كتبها، فحدّث Countersign.
error_cannot_read_storage = تعذّر على Countersign قراءة بياناته المخزّنة: { $arg0 }. أعد تشغيل المتصفح.
error_cannot_store = تعذّر على Countersign تخزين سجله، فتوقف ({ $arg0 }). ما خزّنه من قبل سليم. أفرغ مساحة على القرص أو احذف جلسات قديمة، ثم حاول مرة أخرى. لاستئناف تنفيذ، افتحه من السجل.
error_settings_damaged = الإعدادات المخزّنة تالفة، وتُركت كما هي. للبدء من جديد، أزل الإضافة ثم أضفها مرة أخرى.
error_settings_newer = الإعدادات المخزّنة بالتنسيق { $arg0 }، وهذا الإصدار من Countersign يقرأ التنسيق { $arg1 }. تُركت كما هي: حدّث Countersign. للبدء من جديد، أزل الإضافة ثم أضفها مرة أخرى.
error_session_damaged = سجلات إحدى الجلسات تالفة، وتُركت كما هي.
error_session_newer = سجلات إحدى الجلسات بالتنسيق { $arg0 }، وهذا الإصدار من Countersign يقرأ التنسيق { $arg1 }. تُركت كما هي: حدّث Countersign.
error_attachments_damaged = الملفات المرفقة تالفة، وتُركت كما هي.
error_attachments_newer = الملفات المرفقة بالتنسيق { $arg0 }، وهذا الإصدار من Countersign يقرأ التنسيق { $arg1 }. تُركت كما هي: حدّث Countersign.
error_untrusted_journal = لا يمكن الوثوق بهذه اليومية، وتُركت كما هي: { $arg0 }.
error_choose_new = { $arg0 } اختر «جديد».
error_no_session = هذه الجلسة غير مخزّنة هنا. اختر «جديد» لبدء جلسة.
error_session_deleted = حُذفت هذه الجلسة.
error_no_plan = ليس لهذه الجلسة خطة بعد.
error_stop_first = هذه الخطة قيد التنفيذ أو مجدولة. أوقفها أولًا.
error_tab_in_use = يستخدم تنفيذ آخر علامة التبويب هذه. أوقفه مؤقتًا أو نهائيًا من السجل، أو استخدم علامة تبويب أخرى.
error_tab_not_opened = لم يفتح المتصفح علامة تبويب.
error_tab_closed = أُغلقت علامة تبويب هذا التنفيذ.
error_nothing_imported = لم يُستورد شيء. { $arg0 }
error_packaged_file = تعذّرت قراءة ملف الإضافة { $arg0 }: { $arg1 }. أصلحه، أو ابنِ الإضافة من جديد.
error_no_example = لا يوجد مثال كهذا.
error_nothing_to_plan = اكتب ما تريد التخطيط له بعد { $arg0 }.
error_no_model = يحتاج الطلب إلى نموذج، ولم يُحدَّد أي نموذج. حدّد واحدًا في الإعدادات، أو جرّب مثالًا، فهو لا يحتاج إلى نموذج.
error_model_gone = لم يعد النموذج { $arg0 } محدَّدًا. اختر نموذجًا آخر.
error_attachments_too_large = الحد الأقصى لمجموع الملفات المرفقة { $arg0 } ميبيبايت. أزل بعضها.
error_attachments_same_name = يوجد ملفان مرفقان باسم { $arg0 }. أزل أحدهما أو غيّر اسمه.
error_model_unnamed = يحتاج النموذج إلى اسم. اختر «عرض النماذج» لترى ما لدى خادمه.
error_model_window =
    { PLURAL($arg0) ->
        [zero] يجب ألا يقل سياق النموذج عن { $arg0 } رمز. اتركه فارغًا إن لم تكن متأكدًا.
        [one] يجب ألا يقل سياق النموذج عن رمز واحد. اتركه فارغًا إن لم تكن متأكدًا.
        [two] يجب ألا يقل سياق النموذج عن رمزين. اتركه فارغًا إن لم تكن متأكدًا.
        [few] يجب ألا يقل سياق النموذج عن { $arg0 } رموز. اتركه فارغًا إن لم تكن متأكدًا.
        [many] يجب ألا يقل سياق النموذج عن { $arg0 } رمزًا. اتركه فارغًا إن لم تكن متأكدًا.
       *[other] يجب ألا يقل سياق النموذج عن { $arg0 } رمز. اتركه فارغًا إن لم تكن متأكدًا.
    }
error_planner_unnamed = يحتاج نموذج التخطيط إلى اسم. اختر «عرض النماذج» لترى ما لدى خادمه.
error_planner_window =
    { PLURAL($arg0) ->
        [zero] يجب ألا يقل سياق نموذج التخطيط عن { $arg0 } رمز. اتركه فارغًا إن لم تكن متأكدًا.
        [one] يجب ألا يقل سياق نموذج التخطيط عن رمز واحد. اتركه فارغًا إن لم تكن متأكدًا.
        [two] يجب ألا يقل سياق نموذج التخطيط عن رمزين. اتركه فارغًا إن لم تكن متأكدًا.
        [few] يجب ألا يقل سياق نموذج التخطيط عن { $arg0 } رموز. اتركه فارغًا إن لم تكن متأكدًا.
        [many] يجب ألا يقل سياق نموذج التخطيط عن { $arg0 } رمزًا. اتركه فارغًا إن لم تكن متأكدًا.
       *[other] يجب ألا يقل سياق نموذج التخطيط عن { $arg0 } رمز. اتركه فارغًا إن لم تكن متأكدًا.
    }
error_reviewer_unnamed = يحتاج نموذج المراجعة إلى اسم. اختر «عرض النماذج» لترى ما لدى خادمه.
error_reviewer_window =
    { PLURAL($arg0) ->
        [zero] يجب ألا يقل سياق نموذج المراجعة عن { $arg0 } رمز. اتركه فارغًا إن لم تكن متأكدًا.
        [one] يجب ألا يقل سياق نموذج المراجعة عن رمز واحد. اتركه فارغًا إن لم تكن متأكدًا.
        [two] يجب ألا يقل سياق نموذج المراجعة عن رمزين. اتركه فارغًا إن لم تكن متأكدًا.
        [few] يجب ألا يقل سياق نموذج المراجعة عن { $arg0 } رموز. اتركه فارغًا إن لم تكن متأكدًا.
        [many] يجب ألا يقل سياق نموذج المراجعة عن { $arg0 } رمزًا. اتركه فارغًا إن لم تكن متأكدًا.
       *[other] يجب ألا يقل سياق نموذج المراجعة عن { $arg0 } رمز. اتركه فارغًا إن لم تكن متأكدًا.
    }
error_note_too_long =
    { PLURAL($arg1) ->
        [zero] يجب ألا تزيد الملاحظات عن { $arg0 } على { $arg1 } حرف. اختصرها.
        [one] يجب ألا تزيد الملاحظات عن { $arg0 } على حرف واحد. اختصرها.
        [two] يجب ألا تزيد الملاحظات عن { $arg0 } على حرفين. اختصرها.
        [few] يجب ألا تزيد الملاحظات عن { $arg0 } على { $arg1 } أحرف. اختصرها.
        [many] يجب ألا تزيد الملاحظات عن { $arg0 } على { $arg1 } حرفًا. اختصرها.
       *[other] يجب ألا تزيد الملاحظات عن { $arg0 } على { $arg1 } حرف. اختصرها.
    }
error_test_timed_out =
    { PLURAL($arg0) ->
        [zero] انتهت مهلة الاختبار: لم يرد النموذج خلال { $arg0 } ثانية. تحقّق من العنوان ومن أن الخادم غير عالق. إن كان لا يزال يحمّل النموذج، فأعد الاختبار بعد قليل.
        [one] انتهت مهلة الاختبار: لم يرد النموذج خلال ثانية واحدة. تحقّق من العنوان ومن أن الخادم غير عالق. إن كان لا يزال يحمّل النموذج، فأعد الاختبار بعد قليل.
        [two] انتهت مهلة الاختبار: لم يرد النموذج خلال ثانيتين. تحقّق من العنوان ومن أن الخادم غير عالق. إن كان لا يزال يحمّل النموذج، فأعد الاختبار بعد قليل.
        [few] انتهت مهلة الاختبار: لم يرد النموذج خلال { $arg0 } ثوانٍ. تحقّق من العنوان ومن أن الخادم غير عالق. إن كان لا يزال يحمّل النموذج، فأعد الاختبار بعد قليل.
        [many] انتهت مهلة الاختبار: لم يرد النموذج خلال { $arg0 } ثانية. تحقّق من العنوان ومن أن الخادم غير عالق. إن كان لا يزال يحمّل النموذج، فأعد الاختبار بعد قليل.
       *[other] انتهت مهلة الاختبار: لم يرد النموذج خلال { $arg0 } ثانية. تحقّق من العنوان ومن أن الخادم غير عالق. إن كان لا يزال يحمّل النموذج، فأعد الاختبار بعد قليل.
    }
error_server_too_much = أرسل خادم النموذج أكثر من { $arg0 } ميبيبايت. تحقّق من عنوانه ومن أنه يعمل.
error_server_unreachable = تعذّر الوصول إلى خادم النموذج ({ $arg0 }). تحقّق من عنوانه ومن أنه يعمل.
error_server_silent = لم يرد خادم النموذج في الوقت المحدد. تحقّق من عنوانه ومن أنه يعمل.

## What each tool does, as a verb

tool_read_page = قراءة الصفحة
tool_find = البحث في الصفحة
tool_type_text = الكتابة في
tool_select_option = اختيار قيمة في
tool_press_key = ضغط مفتاح في
tool_wait_for = انتظار الصفحة
tool_tabs = عرض علامات تبويبه
tool_screenshot = التقاط صورة للشاشة
tool_go_back = الرجوع
tool_set_checked = تحديد أو إلغاء تحديد
tool_submit = إرسال نموذج
tool_double_click = النقر المزدوج على
tool_right_click = النقر بالزر الأيمن على
tool_drag = سحب
tool_hover = التأشير على
tool_scroll = تمرير
tool_download = التنزيل من
tool_upload = رفع ملف إلى
tool_click = النقر على
tool_navigate = الانتقال

## The card

card_Or = { $arg0 } أو { $arg1 }
card_Nothing = لا شيء
card_Anything = أي شيء (بلا حد)
card_AskedValue = قيمة تؤكدها أنت
card_StartingWith = نص يبدأ بـ { $arg0 }
card_Containing = نص يحتوي على { $arg0 }
card_AddressOn = عنوان في { $arg0 }
card_AddressUnder = عنوان تحت { $arg0 }
card_PathMatching = مسار يطابق { $arg0 }
card_CommandStarting = أمر يبدأ بـ { $arg0 }
card_NumberBetween = عدد من { $arg0 } إلى { $arg1 }
card_NumberFrom = عدد من { $arg0 } فصاعدًا
card_InTotal = { $arg0 }، وبمجموع { $arg1 }
card_Optional = { $arg0 } (اختياري)
card_Run = تشغيل
card_Acting = { $arg0 } { $arg1 }
card_Within = { $arg0 } ضمن { $arg1 }
card_Under = { $arg0 } تحت { $arg1 }
card_To = { $arg0 } إلى { $arg1 }
card_Matching = { $arg0 } بما يطابق { $arg1 }
card_On = { $arg0 } في { $arg1 }
card_With = { $arg0 } مع { $arg1 }
card_ForRecord = { $arg0 } للسجل { $arg1 }
card_AnySite = أي موقع (بلا حد)
card_AnyControl = أي عنصر تحكم عادي
card_AnyRole = أي عنصر عادي من نوع { $arg0 }
card_NamedRole = { $arg1 } ({ $arg0 })
card_Once = { $arg0 }، مرة واحدة
card_Times =
    { PLURAL($arg1) ->
        [zero] { $arg0 }، حتى { $arg1 } مرة
        [one] { $arg0 }، حتى مرة واحدة
        [two] { $arg0 }، حتى مرتين
        [few] { $arg0 }، حتى { $arg1 } مرات
        [many] { $arg0 }، حتى { $arg1 } مرة
       *[other] { $arg0 }، حتى { $arg1 } مرة
    }
card_TimesOrOnce =
    { PLURAL($arg1) ->
        [zero] { $arg0 }، حتى { $arg1 } مرة (مرة واحدة إن تعذّر التراجع)
        [one] { $arg0 }، حتى مرة واحدة (مرة واحدة إن تعذّر التراجع)
        [two] { $arg0 }، حتى مرتين (مرة واحدة إن تعذّر التراجع)
        [few] { $arg0 }، حتى { $arg1 } مرات (مرة واحدة إن تعذّر التراجع)
        [many] { $arg0 }، حتى { $arg1 } مرة (مرة واحدة إن تعذّر التراجع)
       *[other] { $arg0 }، حتى { $arg1 } مرة (مرة واحدة إن تعذّر التراجع)
    }
card_AsCheck = تشغيل { $arg0 } للتحقق
card_Used = استُخدم { $arg0 } من { $arg1 }
card_ChangeFiles = تغيير { $arg0 }
card_AndMore =
    { PLURAL($arg1) ->
        [zero] { $arg0 } و{ $arg1 } عنصر آخر
        [one] { $arg0 } وعنصر آخر
        [two] { $arg0 } وعنصران آخران
        [few] { $arg0 } و{ $arg1 } عناصر أخرى
        [many] { $arg0 } و{ $arg1 } عنصرًا آخر
       *[other] { $arg0 } و{ $arg1 } عنصر آخر
    }
card_GitData = سجل git وفهرسه
card_AnyArguments = يمكن أن تتبع هذه الكلمات أي وسائط
card_ChangesWorkspace = يمكنه تغيير أي ملف في مساحة العمل، ولا شيء خارجها
card_ChangesPaths = يمكنه تغيير { $arg0 }
card_Reaches = يصل إلى { $arg0 } خارج البيئة المعزولة
card_ReachesFolder = يمكنه قراءة وتغيير أي شيء في { $arg0 }، خارج مساحة العمل
card_ApplyRehearsed = تطبيق هذه التغييرات التي أجراها { $arg0 } أثناء التخطيط
card_FileAdded = { $arg0 } (جديد)
card_FileDeleted = { $arg0 } (محذوف)
card_Excluded = { $arg0 } (مفروض على { $arg1 })
card_Except = { $arg0 }، باستثناء { $arg1 }
card_EntersNothing = لا يتغيّر أي حقل
card_EnteredFrom = { $arg0 }: { $arg1 }، بدلًا من { $arg2 }
card_GoesWithIt = يشمل ذلك أيضًا: { $arg0 }
card_AnyRecord = أي سجل
card_AnyRecordUnder = أي سجل ضمن { $arg0 }
card_RecordShowing = { $arg0 }، فقط إذا كان السجل يعرض { $arg1 }
card_RecordsToConfirm = سجلات تؤكدها أثناء التشغيل
card_UpTo =
    { PLURAL($arg1) ->
        [zero] { $arg0 } (حتى { $arg1 } مرة)
        [one] { $arg0 } (حتى مرة واحدة)
        [two] { $arg0 } (حتى مرتين)
        [few] { $arg0 } (حتى { $arg1 } مرات)
        [many] { $arg0 } (حتى { $arg1 } مرة)
       *[other] { $arg0 } (حتى { $arg1 } مرة)
    }
card_AnswerAccepted = قُبل
card_AnswerSent = أُرسل. هذا النوع من الطلبات لا رد له
card_AnswerNoRequest = تغيّرت الصفحة ولم يُرصد أي طلب. تحقق من السجل
card_AnswerRejected = رفضه الخادم
card_AnswerLoginNeeded = انتهت صلاحية دخولك. سجّل الدخول من جديد
card_AnswerGone = لم يعد السجل موجودًا
card_AnswerServerError = حدث خطأ في الخادم
card_AnswerLost = لم يصل رد، فقد يكون التغيير تم أو لم يتم. تحقق من السجل
card_AnswerMixed = قُبل بعض طلباته ولم يُقبل بعضها. تحقق من السجل
card_AnswerUnconfirmed = ثم طلب الموقع تأكيدًا. تحقق من السجل
card_AnswerHeld = حاول إرسال تغيير لا تسمح به الخطة. لم يغادر المتصفحَ شيء
card_AnswerNothingSent = لم يُرسل شيء
card_AnswerStatus = { $arg0 } (HTTP { $arg1 })
card_AnswerValueChanged = تُرك كما هو: تغيّر { $arg0 } إلى { $arg1 } بعد وضع الخطة
card_AnswerNotConfirmed = استبعدتَه أنت
card_AnswerAgent = يقول الوكيل: { $arg0 }
card_LookMoves = اطّلاع: يتنقل
card_LookSearches = اطّلاع: يبحث
card_LookOpens = اطّلاع: يفتح شيئًا
card_LookFills = اطّلاع: يملأ حقلًا
card_LookUnclear = لا شيء في الصفحة يبيّن إن كان يرسل تغييرًا
card_ChangeForm = تغيير: يرسل نموذجًا
card_ChangeName = تغيير، بحسب اسمه
card_ChangeAddress = تغيير، بحسب عنوانه
card_ChangeKey = تغيير: قد يُرسل هذا المفتاح
card_ChangeSecret = تغيير: يكتب كلمة مرور أو بيانات بطاقة
card_CheckCommand = نجاح { $arg0 }
card_CheckUrl = عنوان الصفحة يبدأ بـ { $arg0 }
card_CheckText = تعرض الصفحة { $arg0 }
card_CheckConfirm = تؤكد أنت: { $arg0 }
card_Scratchpad = يدوّن: { $arg0 }
card_ScratchpadOneRun = يدوّن حتى نهاية كل تنفيذ: { $arg0 }
card_CarryNumber = ينقل إلى التنفيذ التالي: { $arg0 }، وهو عدد
card_CarryDate = ينقل إلى التنفيذ التالي: { $arg0 }، وهو تاريخ
card_CarryChoice = ينقل إلى التنفيذ التالي: { $arg0 }، وهو واحد من { $arg1 }
card_CarryText =
    { PLURAL($arg1) ->
        [zero] ينقل إلى التنفيذ التالي: { $arg0 }، وهو أي نص لا يزيد على { $arg1 } حرف
        [one] ينقل إلى التنفيذ التالي: { $arg0 }، وهو أي نص لا يزيد على حرف واحد
        [two] ينقل إلى التنفيذ التالي: { $arg0 }، وهو أي نص لا يزيد على حرفين
        [few] ينقل إلى التنفيذ التالي: { $arg0 }، وهو أي نص لا يزيد على { $arg1 } أحرف
        [many] ينقل إلى التنفيذ التالي: { $arg0 }، وهو أي نص لا يزيد على { $arg1 } حرفًا
       *[other] ينقل إلى التنفيذ التالي: { $arg0 }، وهو أي نص لا يزيد على { $arg1 } حرف
    }
card_Ledger = يمسك دفترًا، لكل عنصر سطر: { $arg0 }
card_LedgerExpected =
    { PLURAL($arg1) ->
        [zero] يمسك دفترًا من { $arg1 } عنصر: { $arg0 }
        [one] يمسك دفترًا من عنصر واحد: { $arg0 }
        [two] يمسك دفترًا من عنصرين: { $arg0 }
        [few] يمسك دفترًا من { $arg1 } عناصر: { $arg0 }
        [many] يمسك دفترًا من { $arg1 } عنصرًا: { $arg0 }
       *[other] يمسك دفترًا من { $arg1 } عنصر: { $arg0 }
    }
card_LedgerItems = العناصر: { $arg0 }
card_LedgerFields = يسجّل لكل منها: { $arg0 }
card_LedgerSteps = عنصرًا عنصرًا في الخطوة { $arg0 }
card_ForItem = للعنصر: { $arg0 }
card_Fallback = { $arg0 } (عبر النموذج إن تغيّرت الصفحة)
card_ScheduleAt = مرة واحدة في { $arg0 }
card_ScheduleIn = مرة واحدة، بعد { $arg0 } من الموافقة
card_ScheduleEvery = كل { $arg0 }، ابتداءً من { $arg1 }
card_ScheduleAtTimes = { $arg0 } في { $arg1 }
card_ScheduleWindow = { $arg0 }، كل { $arg1 } من { $arg2 } إلى { $arg3 }
card_ScheduleDaily = كل يوم
card_ScheduleWeekly = كل { $arg0 }
card_ScheduleMonthly = في { $arg0 } من كل شهر
card_ScheduleDayStride =
    { PLURAL($arg0) ->
        [zero] كل { $arg0 } يوم
        [one] كل يوم
        [two] كل يومين
        [few] كل { $arg0 } أيام
        [many] كل { $arg0 } يومًا
       *[other] كل { $arg0 } يوم
    }
card_ScheduleWeekStride =
    { PLURAL($arg0) ->
        [zero] كل { $arg0 } أسبوع، يوم { $arg1 }
        [one] كل أسبوع، يوم { $arg1 }
        [two] كل أسبوعين، يوم { $arg1 }
        [few] كل { $arg0 } أسابيع، يوم { $arg1 }
        [many] كل { $arg0 } أسبوعًا، يوم { $arg1 }
       *[other] كل { $arg0 } أسبوع، يوم { $arg1 }
    }
card_ScheduleMonthStride =
    { PLURAL($arg0) ->
        [zero] كل { $arg0 } شهر، في { $arg1 }
        [one] كل شهر، في { $arg1 }
        [two] كل شهرين، في { $arg1 }
        [few] كل { $arg0 } أشهر، في { $arg1 }
        [many] كل { $arg0 } شهرًا، في { $arg1 }
       *[other] كل { $arg0 } شهر، في { $arg1 }
    }
card_ScheduleDayOfMonth = اليوم { $arg0 }
card_ScheduleLastDay = اليوم الأخير
card_ScheduleFirst = يوم { $arg0 } الأول
card_ScheduleSecond = يوم { $arg0 } الثاني
card_ScheduleThird = يوم { $arg0 } الثالث
card_ScheduleFourth = يوم { $arg0 } الرابع
card_ScheduleLast = يوم { $arg0 } الأخير
card_ScheduleFirstWorkday = أول يوم عمل (الاثنين إلى الجمعة)
card_ScheduleLastWorkday = آخر يوم عمل (الاثنين إلى الجمعة)
card_ScheduleShortMonths = إن لم يكن في الشهر ذلك اليوم نُفِّذ في يومه الأخير
card_ScheduleSkipsMonths = إن لم يكن في الشهر ذلك اليوم فلن يُنفَّذ
card_ScheduleFrom = ابتداءً من { $arg0 }
card_ScheduleCron = { $arg0 } ({ $arg1 })
card_ScheduleResume = يبدأ الآن، وقد ينتظر مدة { $arg1 } في كل مرة حتى: { $arg0 }
card_ScheduleZone = المنطقة الزمنية: { $arg0 }
card_ScheduleUntil = حتى { $arg0 }
card_ScheduleMaxRuns =
    { PLURAL($arg0) ->
        [zero] يُنفَّذ { $arg0 } مرة على الأكثر
        [one] يُنفَّذ مرة واحدة على الأكثر
        [two] يُنفَّذ مرتين على الأكثر
        [few] يُنفَّذ { $arg0 } مرات على الأكثر
        [many] يُنفَّذ { $arg0 } مرة على الأكثر
       *[other] يُنفَّذ { $arg0 } مرة على الأكثر
    }
card_ScheduleNext = التالي: { $arg0 }
card_ScheduleMaxWaits =
    { PLURAL($arg0) ->
        [zero] ينتظر { $arg0 } مرة على الأكثر
        [one] ينتظر مرة واحدة على الأكثر
        [two] ينتظر مرتين على الأكثر
        [few] ينتظر { $arg0 } مرات على الأكثر
        [many] ينتظر { $arg0 } مرة على الأكثر
       *[other] ينتظر { $arg0 } مرة على الأكثر
    }
card_ScheduleMakesUp = إن فات موعده نُفِّذ مرة واحدة متأخرًا
card_ScheduleSkips = إن فات موعده تم تخطيه
card_ScheduleTellsWhen = يخبرك عندما: { $arg0 }
card_ScheduleStopsWhen = يخبرك ويتوقف عندما: { $arg0 }
card_ScheduleExpires = يعمل دون سؤالك مجددًا حتى { $arg0 }، ما لم تسحب الموافقة
card_Mon = الاثنين
card_Tue = الثلاثاء
card_Wed = الأربعاء
card_Thu = الخميس
card_Fri = الجمعة
card_Sat = السبت
card_Sun = الأحد
card_Seconds =
    { PLURAL($arg0) ->
        [zero] { $arg0 } ثانية
        [one] ثانية واحدة
        [two] ثانيتين
        [few] { $arg0 } ثوانٍ
        [many] { $arg0 } ثانية
       *[other] { $arg0 } ثانية
    }
card_Minutes =
    { PLURAL($arg0) ->
        [zero] { $arg0 } دقيقة
        [one] دقيقة واحدة
        [two] دقيقتين
        [few] { $arg0 } دقائق
        [many] { $arg0 } دقيقة
       *[other] { $arg0 } دقيقة
    }
card_Hours =
    { PLURAL($arg0) ->
        [zero] { $arg0 } ساعة
        [one] ساعة واحدة
        [two] ساعتين
        [few] { $arg0 } ساعات
        [many] { $arg0 } ساعة
       *[other] { $arg0 } ساعة
    }
card_Days =
    { PLURAL($arg0) ->
        [zero] { $arg0 } يوم
        [one] يوم واحد
        [two] يومين
        [few] { $arg0 } أيام
        [many] { $arg0 } يومًا
       *[other] { $arg0 } يوم
    }
card_Weeks =
    { PLURAL($arg0) ->
        [zero] { $arg0 } أسبوع
        [one] أسبوع واحد
        [two] أسبوعين
        [few] { $arg0 } أسابيع
        [many] { $arg0 } أسبوعًا
       *[other] { $arg0 } أسبوع
    }
card_Months =
    { PLURAL($arg0) ->
        [zero] { $arg0 } شهر
        [one] شهر واحد
        [two] شهرين
        [few] { $arg0 } أشهر
        [many] { $arg0 } شهرًا
       *[other] { $arg0 } شهر
    }
card_Years =
    { PLURAL($arg0) ->
        [zero] { $arg0 } سنة
        [one] سنة واحدة
        [two] سنتين
        [few] { $arg0 } سنوات
        [many] { $arg0 } سنة
       *[other] { $arg0 } سنة
    }
card_SizeReads = الخطوات: { $arg0 }. قراءة فقط.
card_SizeChanges = الخطوات: { $arg0 }. الإجراءات: { $arg1 } على الأكثر.
card_SizeChecks = الخطوات: { $arg0 }. الإجراءات: { $arg1 } على الأكثر. أوامر التحقق: { $arg2 }.
card_SizeFiles = الخطوات: { $arg0 }. التعديلات: بلا حد في الملفات المذكورة. الإجراءات الأخرى: { $arg1 } على الأكثر.
card_SizeSandbox = { $arg0 } يمكن تشغيل أي أمر في بيئة معزولة. ولا يغيّر الملفات أو يستخدم الشبكة إلا كما هو مسموح هنا.
card_WarnDestructive = يستخدم { $arg0 }، ولا يمكن التراجع عنه.
card_WarnUnlimited = { $arg0 } مسموح به دون حد على { $arg1 }.
card_WarnWriteAndRun = يمكنه كتابة شيفرة وتشغيلها، فيستطيع فعل كل ما تفعله تلك الشيفرة.
card_WarnBeyondWorkspace = يمكنه استخدام { $arg0 }، وهو خارج مساحة العمل أو قد يحوي أسرارًا.
card_WarnForeign = القيمة { $arg0 } ليست منك. جاءت من صفحة أو ملف أو من النموذج، فتحقق منها.
card_WarnNotEnforced = هذه البيئة لا تفرض الخطة على كل الأدوات.
card_WarnNotConfined = الأوامر غير معزولة هنا. أي أمر تسمح به الخطة يمكنه تغيير أي ملف يمكنك تغييره، واستخدام الشبكة.
card_WarnWriteAndReach = يمكنه تغيير الملفات ثم تشغيل أمر يصل إلى الخارج، لذا قد يخرج ما كتبه أو يُنفَّذ هناك.
card_WarnRunsLater = يمكنه تغيير { $arg0 }، مما قد يؤدي إلى تشغيل برنامج لاحقًا خارج الخطة.
card_LintVague = شرط اكتمال الخطوة { $arg0 } غامض: { $arg1 }. اذكر شيئًا يمكن رؤيته.
card_LintNoLedger = تكرر الخطوة { $arg0 } عملًا دون دفتر، فقد يُغفَل عنصر أو يُنفَّذ مرتين.
card_LintNoSchedule = يذكر الطلب وقتًا ({ $arg0 })، لكن الخطة بلا جدولة وستُنفَّذ الآن.
card_LintTooLong = هذه الخطة طويلة على نموذج صغير. قسّمها أو فعّل الوضع المختصر.
card_LintUnscoped = لا تمنح هذه الخطة أي إذن، فلا يستطيع الوكيل إلا القراءة. أضف أذونات أو عدّلها ليتمكن من التنفيذ.
card_DiffTitle = العنوان
card_DiffGoal = الهدف
card_DiffOutOfScope = خارج النطاق
card_DiffSite = الموقع
card_DiffGrant = طوال التنفيذ
card_DiffStep = الخطوة { $arg0 }
card_DiffStepPart = الخطوة { $arg0 }: { $arg1 }
card_DiffDetails = التفاصيل
card_DiffAfter = تأتي بعد
card_DiffTools = الأدوات
card_DiffDoneWhen = تكتمل عندما
card_DiffCheck = التحقق
card_DiffMay = يمكنه
card_DiffCallOrder = ترتيب الإجراءات
card_DiffOrder = ترتيب الخطوات
card_DiffMemory = الذاكرة
card_DiffSchedule = الجدولة
card_DiffRisk = خطر
card_DiffQuestion = سؤال
card_DiffContext = السياق
card_ApprovedBy = وافق { $arg1 } على النسخة { $arg0 } في { $arg2 }.
card_ApprovedForRun = وافق { $arg1 } على النسخة { $arg0 } في { $arg2 } لتنفيذ واحد فقط.
card_ScheduleOneRun = يسري هذا التغيير على هذا التنفيذ فقط، ما لم توافق عليه لكل تنفيذ لاحق
card_DraftStands = تبقى النسخة { $arg0 } موافقًا عليها وتعمل وفق جدولها حتى توافق على غيرها.
card_DraftPaused = تبقى النسخة { $arg0 } موافقًا عليها، وجدولها متوقف مؤقتًا.
card_DraftOver = انتهى آخر تنفيذ للنسخة { $arg0 }. لم تتم الموافقة على هذا التعديل.
card_DraftKept = تعديلك محفوظ، وسيعود عند انتهاء هذا التنفيذ.
card_ApprovedByRule = تمت الموافقة على النسخة { $arg0 } في { $arg1 } وفق قاعدتك للخطط التي تقرأ فقط.
card_ApprovedOff = كان «التخطيط قبل التنفيذ» متوقفًا، فأُكِّد كل تغيير على حدة.
card_EvidenceObserved = رُصد: { $arg0 }
card_EvidenceConfirmed = أكده { $arg0 }
card_EvidenceCalls = رُصد: نجحت إجراءاتها المحددة
card_EvidenceRows = رُصد: أُجري كل تغيير من تغييراتها
card_EvidenceRowsLeft = رُصد: لم يثبت إجراء كل تغييراتها
card_EvidenceClaimed = أبلغ به الوكيل ولم يُرصد
card_EvidenceUnused = أبلغ به الوكيل ولم يُرصد. لم يُنفَّذ أي من الإجراءات المسموح بها
card_AskLost = ضاعت نتيجة هذا الإجراء. تحقق، ولا تؤكد إلا إن كان قد نفذ فعلًا. وإلا توقف التنفيذ وأمكنك إعادة المحاولة.
card_AskUnseen = تضمّن هذا الإجراء سرًّا لا يُخزَّن أبدًا، فلا يمكن السماح به كما هو معروض. تابع التشغيل وستُسأل عنه بقيمه الحقيقية.
card_AskLostRow = ضاعت نتيجة هذا الإجراء. تحقق، ولا تؤكد إلا إن كان قد نفذ فعلًا. وإلا فقد يعيده الوكيل.
card_AskValue = تركت الخطة قيمة مفتوحة لتؤكدها.
card_AskFields = سيُرسل هذا قيمًا لا تحددها الخطة. تحقق منها قبل إرسالها.
card_AskRepeat = نُفِّذ الإجراء نفسه من قبل، وربما أحدث أثره.
card_AskAlso = يقول الموقع إن هذا التغيير يشمل أكثر مما تذكره الخطة.
card_AskRecords = لم تتمكن الخطة من تسمية سجلاتها، فاختار الوكيل هذه. تحقق منها قبل تغييرها.
card_AskValues = لم يكن ممكنًا معرفة هذه القيم عند التخطيط. تحقق منها قبل إرسالها.
card_AskChange = «التخطيط قبل التنفيذ» متوقف، لذا تؤكد كل تغيير.
card_EvidenceVoid = لم يعد قائمًا: { $arg0 }
card_EvidenceFailed = لم ينجح: { $arg0 }
