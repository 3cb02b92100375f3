// Arrows and a presenter's page keys step through the meeting. The listener is in the capture phase, since a focused
// radio button would otherwise take the arrows for itself.
window.stepThroughMeeting ??= (event) => {
  const way = { ArrowLeft: "previous", PageUp: "previous", ArrowRight: "next", PageDown: "next" }[event.key];
  const button = way && document.querySelector(`.st-key-projector-${way} button`);
  const typing = event.target.closest("textarea, input:not([type=checkbox], [type=radio]), [role=listbox]");
  if (button && !typing && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    event.stopPropagation();
    button.click();
  }
};
window.addEventListener("keydown", window.stepThroughMeeting, true);

// The server hears of a decision only when its box is left, so leaving in the middle of one asks first too.
window.askWhileDeciding ??= (event) => {
  const box = document.activeElement;
  if (box.matches(".st-key-projector-decision textarea") && box.value) event.preventDefault();
};
window.addEventListener("beforeunload", window.askWhileDeciding);
