// Features that some of the oldest browsers lack, and why they can do without.

/** @type {Record<string, string>} */
export const ALLOWED = {
  "accent-color": "Checkboxes and the slider keep the browser's colour.",
  cursor: "A phone has no pointer to change.",
  "font-family: ui-monospace": "The next font in the list is used.",
  "forced-color-adjust": "Cards are still opaque, and states still have their borders.",
  "(forced-colors)": "Safari has no such mode.",
  "overscroll-behavior": "A sheet may bounce when it is scrolled to its end.",
  "print-color-adjust": "Chrome has it under its prefix.",
  "text-size-adjust": "Only phones enlarge text by themselves, and they all have it.",
  "text-wrap": "Lines break where they always did.",
  "user-select: all": "A code is selected like any other text.",
  "Document.freeze_event": "Never fired there, and visibilitychange does the same job.",
  "Document.resume_event": "Never fired there, and visibilitychange does the same job.",
  "Element.gesturestart_event": "Only Safari has it, and only Safari needs it.",
  "Element.touchstart_event": "A Mac has no touch screen.",
  "Navigator.userActivation": "Read only where it exists.",
  "UserActivation.hasBeenActive": "Read only where it exists.",
  "Navigator.vibrate": "Called only where it exists.",
  "Navigator.wakeLock": "Called only where it exists.",
  "WakeLock.request": "Called only where it exists.",
  WakeLockSentinel: "Only a type.",
  "WakeLockSentinel.released": "Read only from a lock that was granted.",
  ...Object.fromEntries(
    [
      ...["Notification", "Notification.permission", "Notification.requestPermission"],
      ...["PushManager.getSubscription", "PushManager.subscribe"],
      ...["PushSubscription.endpoint", "PushSubscription.toJSON", "PushSubscription.unsubscribe"],
      "ServiceWorkerRegistration.pushManager",
    ].map((name) => [name, "The switch for notifications is shown only where it exists."]),
  ),
  "Navigator.share": "Its button is shown only where it exists.",
};
