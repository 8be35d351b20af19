// The controls of a replay: buttons, keys, links and announcements. They drive board.js.
const [slider, playButton, counter] = ["slider", "play", "counter"].map(byId);
const allPushes = moves.replace(/[lurd]/g, "").length;
const PACES = [1, 2, 4, 0.5];
const [HOLD_MS, REPEAT_MS, PUSH_REPEAT_MS, SETTLE_MS] = [400, 80, 250, 250];

let pace = PACES[0];
let playTimer = null;
let holdTimer = null;
let settleTimer = null;
let hasRepeated = false;
let isTabbing = false;

const secondsPerMove = () => 1 / (board.dataset.speed * pace);
const count = (number) => number.toLocaleString("en");

function seek(wanted) {
  const goal = Math.max(0, Math.min(moves.length, wanted));
  // One step slides. A jump does not, or pieces would fly through walls.
  draw(goal, Math.abs(goal - made) === 1 ? Math.min(0.2, secondsPerMove()) : 0);
  const move = `Move ${count(made)} of ${count(moves.length)}`;
  slider.value = made;
  slider.setAttribute("aria-valuetext", move);
  counter.textContent = `${move}\nPush ${count(pushes)} of ${count(allPushes)}`;
  counter.href = `#move=${made}`;
  for (const [id, { sense }] of Object.entries(JUMPS)) {
    byId(id).setAttribute("aria-disabled", made === (sense < 0 ? 0 : moves.length));
  }
}

// Only a position that stays is announced and put in the address. A screen reader would fall
// behind the game, and browsers ration changes of address.
function settle() {
  const [row, column] = rowAndColumn(player);
  const verdict = made === moves.length ? byId("finding").textContent : "";
  byId("announcement").textContent =
    `${counter.textContent.replace("\n", ". ")}. Player at row ${row + 1}, column ${column + 1}. ` +
    `${count(looseBoxes)} ${looseBoxes === 1 ? "box" : "boxes"} off target. ${verdict}`;
  history.replaceState(null, "", counter.href);
}

function pause() {
  clearTimeout(playTimer);
  playTimer = null;
  playButton.setAttribute("aria-label", "Play");
  clearTimeout(settleTimer);
  settleTimer = setTimeout(settle, SETTLE_MS);
}

function play() {
  clearTimeout(playTimer);
  clearTimeout(settleTimer);
  playButton.setAttribute("aria-label", "Pause");
  playTimer = setTimeout(play, 1000 * secondsPerMove());
  seek(made === moves.length ? 0 : made + 1);
  if (made === moves.length) pause();
}

function jump(wanted) {
  pause();
  seek(wanted);
}

// Return the nearest position that way which follows a push, or else that end of the game.
function afterPush(sense) {
  let goal = made + sense;
  while (goal > 0 && goal < moves.length && !isPush(moves[goal - 1])) goal += sense;
  return goal;
}

const JUMPS = {
  start: { sense: -1, goal: () => 0 },
  "last-push": { sense: -1, goal: afterPush, repeat: PUSH_REPEAT_MS },
  back: { sense: -1, goal: () => made - 1, repeat: REPEAT_MS },
  forward: { sense: 1, goal: () => made + 1, repeat: REPEAT_MS },
  "next-push": { sense: 1, goal: afterPush, repeat: PUSH_REPEAT_MS },
  end: { sense: 1, goal: () => moves.length },
};

const release = () => clearTimeout(holdTimer);

for (const [id, { sense, goal, repeat }] of Object.entries(JUMPS)) {
  const button = byId(id);
  const hold = () => {
    hasRepeated = true;
    holdTimer = setTimeout(hold, repeat);
    jump(goal(sense));
  };
  // The click that ends a hold is not one more step. A key's click has no `detail`.
  button.onclick = (event) => (hasRepeated && event.detail) || jump(goal(sense));
  button.onpointerdown = (event) => {
    release();
    hasRepeated = false;
    if (repeat && event.button === 0) holdTimer = setTimeout(hold, HOLD_MS);
  };
  button.onpointerup = button.onpointerleave = button.onpointercancel = release;
  button.oncontextmenu = (event) => event.preventDefault(); // A long touch would open it.
}
window.onblur = release;

playButton.onclick = () => (playTimer === null ? play() : pause());
slider.oninput = () => jump(+slider.value);
byId("pace").onclick = ({ target }) => {
  pace = PACES[(PACES.indexOf(pace) + 1) % PACES.length];
  target.textContent = `Speed ${pace}×`;
  if (playTimer !== null) play();
};

const KEYS = { " ": "play", Home: "start", ArrowLeft: "back", ArrowRight: "forward", End: "end" };
const SHIFTED_KEYS = { ArrowLeft: "last-push", ArrowRight: "next-push" };
document.addEventListener("pointerdown", () => (isTabbing = false));
document.onkeydown = (event) => {
  isTabbing ||= event.key === "Tab";
  const id = (event.shiftKey ? SHIFTED_KEYS : KEYS)[event.key];
  if (!id || event.altKey || event.ctrlKey || event.metaKey) return;
  // Space presses a button that Tab led to, but not one that was only clicked.
  if (isTabbing && id === "play" && event.target.matches("button")) return;
  if (!isTabbing) event.target.blur();
  event.preventDefault();
  if (id !== "play" || !event.repeat) byId(id).click();
};

// The counter shows "1,200", so a person may type that.
const linkedMove = ({ hash }) => +(/^#move=(\d+)$/.exec(hash.replace(/,|%2C/gi, ""))?.[1] ?? 0);
window.onhashchange = () => jump(linkedMove(location));
byId("fault")?.addEventListener("click", (event) => {
  event.preventDefault(); // Its late `hashchange` would undo a step taken meanwhile.
  jump(linkedMove(event.target));
  board.scrollIntoView({ block: "nearest" });
});

slider.max = moves.length;
byId("controls").hidden = false;
byId("fault")?.removeAttribute("hidden");
seek(linkedMove(location));
fit();
