/** Opening the panel, which is a side panel in Chromium and a sidebar in Firefox. */

const { sidebarAction } = chrome as { sidebarAction?: { toggle(): Promise<void> } };

export function openPanelFromToolbar(): void {
  if (sidebarAction) {
    chrome.action.onClicked.addListener(() => void sidebarAction.toggle());
  } else {
    chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true }).catch(console.error);
  }
}

/** Firefox lets no notification open a sidebar, so there the window only comes forward. */
export function openPanelFromNotification(): void {
  // A callback still counts as part of the person's click, and a promise does not.
  chrome.windows.getLastFocused({ windowTypes: ["normal"] }, (window) => {
    if (chrome.runtime.lastError || window.id === undefined) return;
    if (!sidebarAction) chrome.sidePanel.open({ windowId: window.id }).catch(console.error);
    void chrome.windows.update(window.id, { focused: true });
  });
}
