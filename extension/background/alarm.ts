/** The one alarm for schedules. Browsers may drop it when they close, so every start sets it again. */

export const SCHEDULE_ALARM = "schedule";

/** `when` is in milliseconds since 1970. */
export async function setAlarm(when: number | undefined): Promise<void> {
  if (when === undefined) await chrome.alarms.clear(SCHEDULE_ALARM);
  else await chrome.alarms.create(SCHEDULE_ALARM, { when });
}
