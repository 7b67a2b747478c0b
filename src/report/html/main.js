import { describe } from "./about.js";
import { startControls } from "./controls.js";
import { byId, fill, html, isolated } from "./dom.js";
import { FindingList } from "./finding_list.js";
import { itemsOf } from "./items.js";
import { Player } from "./player.js";

const report = JSON.parse(byId("data").textContent);
const player = new Player(report.curves, report.images);
const list = new FindingList(report.files.map(itemsOf));

const [headline, ...notChecked] = report.summary.split("\n");
const runNotes = [report.leftOut, ...notChecked, ...report.notices, `riglint ${report.version}`];
fill(byId("summary"), headline);
fill(byId("run-notes"), runNotes.filter(Boolean).map((note) => html("p", {}, note)));
if (report.files.length === 1) document.title = isolated(`${report.files[0].path} · riglint`);

startControls(list, player);
list.start((item, whyNone = "No file was linted.") => {
  describe(item, report.checks, whyNone);
  player.open(item);
});
