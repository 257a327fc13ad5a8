"use strict";
const byId = (id) => document.getElementById(id);

// For each scenario, the start of its anchors and its groups of like trials: [anchor, verdict, label, pack, runs].
const scenarios = JSON.parse(byId("index").textContent);
const groupsOf = new Map(scenarios);
const rows = [...byId("grid").tBodies[0].rows];
const words = rows.map((row) => row.cells[0].textContent.toLowerCase());
const atATime = Number(byId("grid").dataset.rows);
let most = atATime;
let overviewScroll = 0;

function filterRows() {
  const wanted = byId("search").value.trim().toLowerCase();
  const onlyWrong = byId("only-wrong").checked;
  let found = 0;
  rows.forEach((row, place) => {
    const matches = words[place].includes(wanted) && (!onlyWrong || row.hasAttribute("data-wrong"));
    found += matches;
    row.hidden = !matches || found > most;
  });
  const count = (number) => number.toLocaleString("en");
  byId("shown").textContent = found
    ? `Showing ${count(Math.min(found, most))} of ${count(found)} scenario${found === 1 ? "" : "s"}.`
    : "No scenario matches.";
  byId("more").hidden = found <= most;
}

async function unpack(pack, anchor) {
  const bytes = Uint8Array.from(atob(byId(`pack-${pack}`).textContent), (character) => character.charCodeAt(0));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(unzipped).json())[anchor];
}

function siblingLinks(groups, current) {
  const links = document.createDocumentFragment();
  for (const [anchor, verdict, label] of groups) {
    const link = links.appendChild(document.createElement("a"));
    link.href = `#${anchor}`;
    link.className = `pill ${verdict}`;
    link.textContent = `${label}: ${verdict === "error" ? "not graded" : verdict}`;
    if (anchor === current) link.setAttribute("aria-current", "page");
  }
  return links;
}

// The trial that an address asks for, or the nearest thing to it, with a notice if that may not be what was meant.
function asked(address) {
  const old = /^t(\d+)-(\d+)$/.exec(address);
  const named = /^(trial-.*)-(\d+)$/.exec(address);
  if (!old && !named) return {};
  const groups = old ? scenarios[old[1] - 1]?.[1] : groupsOf.get(named[1]);
  if (!groups?.length) return { notice: "The trial that this link names is not in this report." };
  const number = Number((old ?? named)[2]);
  const group = groups.find((each) => each[4].some(([first, last]) => first <= number && number <= last));
  if (!group) {
    const notice = `Trial ${number} is not set out in this report. Here is another of the same scenario.`;
    return { groups, group: groups[0], number: groups[0][4][0][0], notice };
  }
  const notice = old && "This link is from an older report. If the run has gone on since, it may have meant another trial.";
  return { groups, group, number, notice };
}

async function route() {
  const address = location.hash.slice(1);
  const { groups, group, number, notice } = asked(address);
  const anchor = group?.[0];
  if (group && !byId(anchor)) {
    // Escaped when the page was written, like the trials that are not packed.
    const html = await unpack(group[3], anchor);
    if (location.hash.slice(1) !== address) return;
    byId("opened").innerHTML = html;
  }
  document.querySelector(".trial.current")?.classList.remove("current");
  document.body.classList.toggle("reading", Boolean(group));
  byId("notice").textContent = notice || "";
  if (group) {
    const trial = byId(anchor);
    trial.querySelector(".number").textContent = number;
    // Time and tokens are those of the group's first trial.
    trial.querySelector(".spent").hidden = number !== group[4][0][0];
    trial.classList.add("current");
    trial.querySelector(".siblings").replaceChildren(siblingLinks(groups, anchor));
    trial.querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
    trial.focus({ preventScroll: true });
  } else {
    byId("opened").replaceChildren();
  }
  scrollTo(0, group ? 0 : overviewScroll);
}

history.scrollRestoration = "manual";
document.body.classList.add("scripted");
byId("filters").hidden = false;
byId("filters").addEventListener("input", () => {
  most = atATime;
  filterRows();
});
byId("more").addEventListener("click", () => {
  most *= 2;
  filterRows();
});
byId("overview").addEventListener("click", (event) => {
  overviewScroll = scrollY;
  if (!event.target.closest("a")) event.target.closest("#grid tr")?.querySelector("a")?.click();
});
addEventListener("hashchange", route);
filterRows();
route();
