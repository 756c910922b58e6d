#pragma once

#include <string_view>

// The page around the data, which is JSON: `kind`, `whole`, `names`, and three numbers in `boxes` for each box (how
// far back its parent is, its name and its amount). The first box is the root; siblings follow one another.
namespace jfr {

inline constexpr std::string_view flame_graph_page_before_data = R"page(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Flame graph</title>
<style>
  :root { color-scheme: light dark; font: 14px system-ui, sans-serif; }
  body { margin: 0; height: 100vh; display: flex; flex-direction: column; }
  header, footer { display: flex; flex-wrap: wrap; gap: 6px 12px; align-items: center; padding: 8px 12px; }
  h1 { font-size: 17px; margin: 0; }
  #total { flex: 1; }
  input, button { font: inherit; padding: 3px 8px; }
  main { flex: 1; overflow-y: scroll; margin: 0 0 0 12px; min-height: 0; }
  canvas { position: sticky; top: 0; display: block; }
  footer { border-top: 1px solid #8885; height: 2.6em; overflow: hidden; overflow-wrap: anywhere; }
</style>
</head>
<body>
<header>
  <h1 id="title"></h1><span id="total"></span><span id="matched" role="status"></span>
  <input id="search" type="search" placeholder="Search (/)" aria-label="Search by text or regular expression">
  <button id="reset">Reset zoom</button>
</header>
<main><div id="extent"><canvas role="img" aria-label="Flame graph"></canvas></div></main>
<footer id="details"></footer>
<script type="application/json" id="data">)page";

inline constexpr std::string_view flame_graph_page_after_data = R"page(</script>
<script>
'use strict';
const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const view = document.querySelector('main'), canvas = document.querySelector('canvas');
const ROW = 18, THINNEST = 0.3, HINT = 'Click a box to zoom in. Escape zooms out and clears the search.';

const boxes = [];
for (let at = 0; at < data.boxes.length; at += 3) {
  const parent = boxes[boxes.length - data.boxes[at]];
  const box = {parent, name: parent ? data.boxes[at + 1] : -1, amount: data.boxes[at + 2], children: [], filled: 0,
               depth: parent ? parent.depth + 1 : 0, left: parent ? parent.left + parent.filled : 0};
  if (parent) {
    parent.children.push(box);
    parent.filled += box.amount;
  }
  boxes.push(box);
}
const root = boxes[0];
let zoomed = root, matches = [], shown = [];

const nameOf = box => box === root ? 'all' : data.names[box.name];
const percent = amount => (100 * amount / root.amount).toFixed(2) + '%';

function amountText(amount) {
  const scales = {alloc: [1024, ['bytes', 'KiB', 'MiB', 'GiB', 'TiB']], lock: [1000, ['ns', 'µs', 'ms', 's']]};
  const [step, units] = scales[data.kind] || [Infinity, [amount === 1 ? 'sample' : 'samples']];
  let unit = 0;
  for (; amount >= step && unit + 1 < units.length; unit++) amount /= step;
  return amount.toLocaleString('en', {maximumFractionDigits: 2}) + ' ' + units[unit];
}

// The platform's code is green, the application's warm, and native code and classes blue.
function colourOf(box) {
  if (matches[box.name]) return '#e45ff0';
  if (box === root) return '#c8c8c8';
  const name = nameOf(box);
  const isClass = (data.kind === 'alloc' || data.kind === 'lock') && !box.children.length;
  const hue = isClass || !name.includes('.') ? 190 : /^(javax?|jdk|sun|com\.sun)\./.test(name) ? 95 : 18;
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = (hash * 31 + name.charCodeAt(at)) >>> 0;
  return `hsl(${hue + hash % 30}, 65%, ${62 + (hash >>> 8) % 14}%)`;
}

// The boxes that are wide enough to see, by depth. The root is at the bottom.
function layOut() {
  const width = view.clientWidth, scale = width / zoomed.amount;
  shown = [];
  const place = (box, x, size) => (shown[box.depth] ??= []).push({box, x, size});
  for (let box = zoomed.parent; box; box = box.parent) place(box, 0, width);
  for (const open = root.amount ? [zoomed] : []; open.length;) {
    const box = open.pop();
    if (box.amount * scale < THINNEST) continue;
    place(box, (box.left - zoomed.left) * scale, box.amount * scale);
    for (const child of box.children) open.push(child);
  }
  const fromBottom = view.scrollHeight - view.scrollTop;
  byId('extent').style.height = Math.max(shown.length * ROW, view.clientHeight) + 'px';
  canvas.style.width = width + 'px';
  canvas.style.height = view.clientHeight + 'px';
  view.scrollTop = view.scrollHeight - fromBottom;
  byId('reset').disabled = zoomed === root;
  draw();
}

const topOf = depth => view.scrollHeight - view.scrollTop - (depth + 1) * ROW;

function draw() {
  canvas.width = view.clientWidth * devicePixelRatio;
  canvas.height = view.clientHeight * devicePixelRatio;
  const pen = canvas.getContext('2d'), height = view.clientHeight, base = topOf(0);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '12px ui-monospace, monospace';
  const letter = pen.measureText('m').width;
  shown.forEach((row, depth) => {
    const y = base - depth * ROW;
    if (y < -ROW || y > height) return;
    pen.globalAlpha = depth < zoomed.depth ? 0.55 : 1;
    for (const {box, x, size} of row) {
      pen.fillStyle = colourOf(box);
      pen.fillRect(x, y, size > 3 ? size - 1 : size, ROW - 1);
      const name = nameOf(box), room = Math.floor((size - 6) / letter);
      if (room < 3) continue;
      pen.fillStyle = '#000';
      pen.fillText(name.length > room ? '…' + name.slice(1 - room) : name, x + 3, y + 13);
    }
  });
}

function boxAt(event) {
  const row = shown[Math.floor((topOf(-1) - event.offsetY) / ROW)] || [];
  return row.find(({x, size}) => event.offsetX >= x && event.offsetX < x + size)?.box;
}

function zoom(box) {
  zoomed = box;
  layOut();
}

// A name such as `int[]` is found as text, whatever it would mean as a pattern.
function search() {
  const text = byId('search').value, lower = text.toLowerCase();
  let pattern = null;
  try { pattern = new RegExp(text, 'i'); } catch { /* Not a pattern, so just text. */ }
  matches = text ? data.names.map(name => name.toLowerCase().includes(lower) || !!pattern?.test(name)) : [];
  let amount = 0;
  for (const box of boxes) {
    box.counted = box.parent?.counted;
    if (box.counted || !matches[box.name]) continue;
    box.counted = true;
    amount += box.amount;
  }
  byId('matched').textContent = text && root.amount ? 'Matched: ' + percent(amount) : '';
  draw();
}

canvas.onmousemove = event => {
  const box = boxAt(event);
  canvas.style.cursor = box ? 'pointer' : '';
  canvas.title = box ? `${nameOf(box)} (${amountText(box.amount)}, ${percent(box.amount)})` : '';
  byId('details').textContent = canvas.title || HINT;
};
canvas.onclick = event => zoom(boxAt(event) || zoomed);
view.onscroll = draw;
window.onresize = layOut;
byId('reset').onclick = () => zoom(root);
byId('search').oninput = search;
document.onkeydown = event => {
  if (event.key === 'Escape') {
    byId('search').value = '';
    zoom(root);
    search();
  } else if (event.key === '/' && event.target !== byId('search')) {
    event.preventDefault();
    byId('search').focus();
  }
};

const titles = {cpu: 'CPU', wall: 'Wall-clock', alloc: 'Allocation', lock: 'Lock'};
document.title = byId('title').textContent = titles[data.kind] + ' profile';
byId('total').textContent = amountText(root.amount) + (data.whole ? '' : '; the thinnest boxes are left out');
byId('details').textContent = root.amount ? HINT : 'The recording has no events for this profile.';
layOut();
</script>
</body>
</html>
)page";

}  // namespace jfr
