import { describe } from "./about.js";
import { chosenInAddress, rememberChoice, startControls } from "./controls.js";
import { byId, fill, html } from "./dom.js";
import { itemsOf } from "./items.js";
import { List } from "./list.js";
import { Player } from "./player.js";

const report = JSON.parse(byId("data").textContent);
const player = new Player(report.curves);
const reportFiles = report.files.map(itemsOf);
const list = new List(reportFiles, (item) => {
  describe(item, report.checks);
  player.open(item);
  if (item) rememberChoice(item);
});

function chooseFromAddress() {
  const all = reportFiles.flatMap(({ causes, clips, whole }) => [...causes.flat(), ...clips, ...whole]);
  list.choose(chosenInAddress(all) ?? list.order[0]);
}

const [headline, ...notChecked] = report.summary.split("\n");
const runNotes = [report.leftOut, ...notChecked, ...report.notices, `riglint ${report.version}`];
byId("summary").textContent = headline;
fill(byId("run-notes"), runNotes.filter(Boolean).map((note) => html("p", {}, note)));
if (report.files.length === 1) document.title = `${report.files[0].path} · riglint`;

startControls(list, player);
window.addEventListener("hashchange", chooseFromAddress);
chooseFromAddress();
