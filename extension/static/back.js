// No script can run in the browser's error page, so a tab that shows one goes back by way of this page.
globalThis.history.go(-2);
