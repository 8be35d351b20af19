// The board: its position, its size on the screen, and which part of it is in view.
"use strict";
const byId = (id) => document.getElementById(id);
const [board, picture, zoomButton] = ["board", "picture", "zoom"].map(byId);
const { tiles, moves } = board.dataset;
const [width, unit] = [+board.dataset.width, +board.dataset.unit];
const height = tiles.length / width;
const STEPS = { l: -1, u: -width, r: 1, d: width };
// In pixels. A board whose cells would be too small is zoomed, and scrolls.
const [SMALLEST_CELL, ZOOMED_CELL, LARGEST_CELL] = [14, 24, 80];

// The picture has the boxes in the order of the tiles.
const boxes = board.querySelectorAll(".box");
const boxAt = new Map([...tiles.matchAll(/[$*]/g)].map((found, i) => [found.index, boxes[i]]));
const playerPiece = board.querySelector(".player");
const marks = [...board.querySelectorAll(".mark")];
const isTarget = (cell) => ".*+".includes(tiles[cell]);
const isPush = (move) => !(move in STEPS);
const rowAndColumn = (cell) => [Math.floor(cell / width), cell % width];

let player = tiles.search(/[@+]/);
let looseBoxes = tiles.split("$").length - 1;
let made = 0;
let pushes = 0;
let isZoomed = true;
let nextFrame = 0;

// Make the next move (sense 1) or take back the last (sense -1).
function turn(sense, movedBoxes) {
  const move = moves[sense > 0 ? made : made - 1];
  const step = STEPS[move.toLowerCase()];
  if (isPush(move)) {
    const from = player + step;
    const to = from + sense * step;
    const box = boxAt.get(from);
    boxAt.delete(from);
    boxAt.set(to, box);
    movedBoxes.set(box, to);
    looseBoxes += isTarget(from) - isTarget(to);
    pushes += sense;
  }
  player += sense * step;
  made += sense;
}

function place(piece, cell) {
  const [row, column] = rowAndColumn(cell);
  piece.style.transform = `translate(${column * unit}px, ${row * unit}px)`;
}

// Draw the position after `goal` moves. The pieces take `seconds` to slide there.
function draw(goal, seconds) {
  board.style.setProperty("--slide", `${seconds}s`);
  const movedBoxes = new Map();
  while (made !== goal) turn(Math.sign(goal - made), movedBoxes);
  for (const [box, cell] of movedBoxes) {
    place(box, cell);
    box.lastElementChild.style.opacity = +isTarget(cell);
  }
  place(playerPiece, player);
  for (const { style, dataset } of marks) {
    style.display = +dataset.first <= made && made <= +dataset.last ? "" : "none";
  }
  follow();
}

// Scroll no more than keeps the player, or a still page's first mark, in the middle third. It goes
// frame by frame with a slide, as a browser's own smooth scrolling falls behind a fast game.
function follow() {
  const piece = (!moves && marks[0]) || playerPiece;
  const [seen, view] = [piece, board].map((element) => element.getBoundingClientRect());
  const excess = (offset, length) =>
    offset - Math.max(length / 3, Math.min((2 * length) / 3, offset));
  board.scrollBy(
    excess(seen.x + seen.width / 2 - view.x, view.width),
    excess(seen.y + seen.height / 2 - view.y, view.height),
  );
  cancelAnimationFrame(nextFrame);
  if (piece.getAnimations().length) nextFrame = requestAnimationFrame(follow);
}

function fittingSide() {
  const room = board.getBoundingClientRect();
  return Math.min(room.width / width, room.height / height, LARGEST_CELL);
}

function fit() {
  zoomButton.hidden = fittingSide() >= SMALLEST_CELL;
  zoomButton.textContent = isZoomed ? "Zoom out" : "Zoom in";
  // Measured again, as the button may have made the title wrap.
  const side = isZoomed && !zoomButton.hidden ? ZOOMED_CELL : fittingSide();
  picture.style.width = `${Math.floor(side * width)}px`;
  picture.style.height = `${Math.floor(side * height)}px`;
  follow();
}

zoomButton.onclick = () => {
  isZoomed = !isZoomed;
  fit();
};
window.onresize = fit;
fit();
