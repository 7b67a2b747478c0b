import { startControls } from "./controls.js";
import { describeChange, onionSkinWords } from "./diff_about.js";
import { ChangeList, changesOf } from "./diff_list.js";
import { byId, fill, html, isolated } from "./dom.js";
import { Player } from "./player.js";

const report = JSON.parse(byId("data").textContent);
const [command, older, newer] = report.isRepair ? ["fix", "Before", "After"] : ["diff", "Old", "New"];
const player = new Player({ displacement: { label: "displacement", unit: "share" } }, report.images, onionSkinWords(older, newer));
const isUntouched = (items) => items.every(({ level }) => level === "same");
const list = new ChangeList(report.files.map(changesOf).sort((a, b) => isUntouched(a) - isUntouched(b)));

document.title = report.files.length === 1 ? isolated(`${report.files[0].title} · riglint`) : `riglint ${command}`;
fill(byId("summary"), report.summary);
fill(byId("ghost"), older);
byId("search").placeholder = "File or clip";
fill(byId("run-notes"), [...report.notices, `riglint ${report.version}`].map((note) => html("p", {}, note)));

// With no choice in the address, the page opens on the first repair, or else on the largest change of any
// file, or else on a rest pose whose mesh or sprites changed.
const [largest] = list.items
  .filter(({ change }) => change?.isLargest)
  .sort((a, b) => b.change.displacement - a.change.displacement);
const redrawn = list.items.find(({ change }) => change?.isRest && change.recording?.pictures.length > 0);
startControls(list, player);
list.start((item, whyNone = "No rig changed.") => {
  describeChange(item, report.tolerance, whyNone);
  player.open(item);
}, list.items.find(({ level }) => level === "repaired") ?? largest ?? redrawn);
