import { startControls } from "./controls.js";
import { describeChange, onionSkinWords } from "./diff_about.js";
import { ChangeList, changesOf, sizeOf, urgencyOf } from "./diff_list.js";
import { byId, fill, html, isolated } from "./dom.js";
import { Player } from "./player.js";

const report = JSON.parse(byId("data").textContent);
const [command, older, newer] = report.isRepair ? ["fix", "Before", "After"] : ["diff", "Old", "New"];
const player = new Player({ ...report.curves, displacement: { label: "displacement", unit: "share" } }, report.images);
const list = new ChangeList(report.files.map(changesOf).sort((a, b) => urgencyOf(b) - urgencyOf(a)));

document.title = report.files.length === 1 ? isolated(`${report.files[0].title} · riglint`) : `riglint ${command}`;
fill(byId("summary"), report.summary);
fill(byId("run-notes"), [...report.notices, `riglint ${report.version}`].map((note) => html("p", {}, note)));

// With no choice in the address, the page opens on the largest repair, or else on the largest change of any
// file, or else on a rest pose whose mesh or sprites changed.
const largestOf = (test) => list.items.filter(test).sort((a, b) => sizeOf(b) - sizeOf(a))[0];
const largest = largestOf(({ level }) => level === "repaired") ?? largestOf(({ change, outcome }) => !outcome && change?.isLargest);
const redrawn = list.items.find(({ change, outcome }) => !outcome && change?.isRest && change.recording?.pictures.length > 0);
startControls(list, player);
list.start((item, whyNone = "No rig changed.") => {
  describeChange(item, report.tolerance, whyNone);
  player.open(item, item?.level === "declined" ? undefined : onionSkinWords(older, newer));
}, largest ?? redrawn);
