import { chosenInAddress, rememberChoice, startControls } from "./controls.js";
import { describeChange, ONION_SKIN_WORDS } from "./diff_about.js";
import { ChangeList, changesOf } from "./diff_list.js";
import { byId, fill, html } from "./dom.js";
import { Player } from "./player.js";

const report = JSON.parse(byId("data").textContent);
const player = new Player({ displacement: { label: "displacement", unit: "share" } }, ONION_SKIN_WORDS);
const changes = report.files.map(changesOf);
const list = new ChangeList(changes, (item) => {
  describeChange(item, report.tolerance);
  player.open(item);
  if (item) rememberChoice(item);
});

/** With no choice in the address, the page opens on the largest change of any file. */
function chooseFromAddress() {
  const all = changes.flat();
  const [largest] = all
    .filter(({ change }) => change?.isLargest)
    .sort((a, b) => b.change.displacement - a.change.displacement);
  list.choose(chosenInAddress(all) ?? largest ?? list.order[0]);
}

document.title = report.files.length === 1 ? `${report.files[0].title} · riglint` : "riglint diff";
byId("summary").textContent = report.summary;
byId("ghost").textContent = "Old";
byId("check").hidden = true;
byId("search").placeholder = "File or clip";
fill(byId("run-notes"), [...report.notices, `riglint ${report.version}`].map((note) => html("p", {}, note)));
startControls(list, player);
window.addEventListener("hashchange", chooseFromAddress);
chooseFromAddress();
