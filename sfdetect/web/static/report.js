"use strict";

const FIRST_PAGE = 20;
const NEXT_PAGE = 100;

const byId = (id) => document.getElementById(id);
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const rows = JSON.parse(byId("rows").textContent).sort((a, b) => b.priority - a.priority);
const titles = new Map([...byId("type").options].map((option) => [option.value, option.text]));
const views = {
  "": () => true,
  urgent: (row) => row.urgent,
  untyped: (row) => !row.types,
  unread: (row) => row.unread,
};
let matching = [];

// Messages only ever become text nodes.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function piece(part) {
  if (typeof part === "string") return part;
  const [words, gloss] = part;
  return element("mark", "", words, ...(gloss ? [element("bdi", "gloss", gloss)] : []));
}

function item(row) {
  const text = element("p", "text", ...row.pieces.map(piece));
  text.dir = "auto";
  const chips = [
    row.urgent && element("span", "chip urgent", "Urgent"),
    ...(row.types ?? []).map((type) => element("span", "chip", titles.get(type) ?? type)),
    row.unread && element("span", "chip unread", "Unread"),
    row.place && element("b", "", row.place),
    row.repeats > 1 && element("b", "", `Sent ${row.repeats.toLocaleString("en")} times`),
  ];
  const ids = row.ids.join(", ") + (row.repeats > row.ids.length ? ", …" : "");
  const details = [...(row.notes ?? []), row.answered && "labelled by a person", row.date, ids];
  const about = element("span", "quiet", details.filter(Boolean).join(" · "));
  const priority = element("span", "priority", row.priority.toFixed(2));
  priority.title = "Priority";
  return element("li", "", priority, text, element("p", "about", ...chips.filter(Boolean), about));
}

function searchable(row) {
  const words = row.pieces.map((part) => (typeof part === "string" ? part : part[0]));
  const glosses = row.pieces.filter(Array.isArray).map((part) => part[1]);
  const types = (row.types ?? []).map((type) => titles.get(type) ?? type);
  return plain([words.join(""), ...glosses, ...types, row.place ?? "", ...row.ids].join(" "));
}

function showMore(count) {
  const list = byId("list");
  list.append(...matching.slice(list.children.length, list.children.length + count).map(item));
  const [shown, all] = [list.children.length, matching.length];
  byId("more").hidden = shown === all;
  byId("found").textContent = all
    ? `Showing ${shown.toLocaleString("en")} of ${all.toLocaleString("en")} distinct messages.`
    : "No message matches.";
}

function filter() {
  const terms = plain(byId("search").value).split(/\s+/).filter(Boolean);
  const [type, place, view] = ["type", "place", "view"].map((id) => byId(id).value);
  matching = rows.filter(
    (row) =>
      views[view](row) &&
      (!type || row.types?.includes(type)) &&
      (!place || row.place === place) &&
      terms.every((term) => (row.searchable ??= searchable(row)).includes(term)),
  );
  byId("list").replaceChildren();
  showMore(FIRST_PAGE);
}

const places = new Set(rows.map((row) => row.place).filter(Boolean));
for (const name of [...places].sort(new Intl.Collator().compare)) {
  byId("place").add(new Option(name, name));
}
document.querySelector(".filters").addEventListener("input", filter);
byId("more").addEventListener("click", () => showMore(NEXT_PAGE));
filter();
