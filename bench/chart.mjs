// Draws the results of a whole `make bench` as bars: chart.mjs RESULTS.tsv CHART.svg
import { readFileSync, writeFileSync } from "node:fs";

const [LEFT, UNIT, ROW, MOST] = [300, 90, 20, 4.5];
const rows = readFileSync(process.argv[2], "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("\t"));
const text = (x, y, words, more = "") => `<text x="${x}" y="${y}"${more}>${words}</text>`;

const marks = [];
let [y, group] = [34, ""];
for (const [platform, name, peer, speed, target] of rows) {
  if (platform !== group) marks.push(text(12, (y += ROW + 6), (group = platform), ' font-weight="bold"'));
  y += ROW;
  const [end, goal] = [speed, target].map((value) => Math.round(LEFT + UNIT * Math.min(value, MOST)));
  marks.push(
    text(12, y, name),
    text(LEFT - 8, y, peer, ' text-anchor="end" fill="#666"'),
    `<rect x="${LEFT}" y="${y - 12}" width="${end - LEFT}" height="15" fill="${Number(speed) < target ? "#e8a33d" : "#2f7ed8"}"/>`,
    `<path d="M${goal} ${y - 14}v19" stroke="#222" stroke-width="2"/>`,
    text(Math.max(end, goal) + 6, y, `${Number(speed).toFixed(1)} ×`),
  );
}
const [width, height] = [LEFT + UNIT * MOST + 65, y + 16];
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="13">`,
  `<rect width="${width}" height="${height}" fill="#fff"/>`,
  text(
    12,
    24,
    `Kinemesh's speed over its peer's. The dashed line is a tie, each tick is the goal, and bars stop at ${MOST} ×.`,
  ),
  ...marks,
  `<path d="M${LEFT + UNIT} 64V${y + 8}" stroke="#222" stroke-dasharray="3"/>`,
  "</svg>\n",
];
writeFileSync(process.argv[3], svg.join("\n"));
