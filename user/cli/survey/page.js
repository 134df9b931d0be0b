// SPDX-License-Identifier: MIT
// Lays out the survey, whose sentences come from wording.c and summary.c.
// Everything from a report is added as a text node, never as markup.
"use strict";

/** @typedef {string | number | Node} Cell */
/** @typedef {{cells: Cell[], class: number, text?: string}} Row */

const PAGE_ROWS = 100;

/** @type {(id: string) => any} */
const byId = id => document.getElementById(id);
/** @type {(n: number) => string} */
const grouped = n => n.toLocaleString("en");
/** @type {(n: number, noun: string) => string} */
const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;

const survey = JSON.parse(byId("survey").textContent), wording = survey.wording;

/** @type {(tag: string, className: string, ...children: Cell[]) => HTMLElement} */
function element(tag, className, ...children) {
	const node = document.createElement(tag);

	node.className = className;
	for (const child of children)
		node.append(child instanceof Node ? child : String(child));
	return node;
}

/** @type {(id: string, headings: string[], rows: Cell[][]) => void} */
function fillTable(id, headings, rows) {
	/** @type {(tag: string, cells: Cell[]) => HTMLElement} */
	const line = (tag, cells) => element("tr", "", ...cells.map(cell => element(tag, "", cell)));

	byId(id).replaceChildren(line("th", headings), ...rows.map(cells => line("td", cells)));
}

/** @type {(hosts: number, most: number, limits?: boolean) => HTMLElement} */
function bar(hosts, most, limits) {
	const fill = element("i", "");

	fill.style.width = hosts ? `max(2px, ${100 * hosts / most}%)` : "0";
	return element("span", limits ? "bar limit" : "bar", grouped(hosts), fill);
}

function showVerdict() {
	/** @type {(className: string, text: string) => void} */
	const remark = (className, text) => byId("remarks").append(element("p", className, text));
	byId("verdict").textContent = survey.summary[0];
	byId("verdict").className = ["safe", "nothing asked"].includes(survey.verdict) ? "" : "bad";
	for (const sentence of [...survey.summary.slice(1), ...wording.remarks])
		remark("", sentence);
	if (!survey.complete)
		remark("aside", "What is missing comes first among the hosts below.");
}

function showCharts() {
	const byBits = new Map();

	for (const each of survey.classes)
		byBits.set(each.max_tag_bits ?? -1, (byBits.get(each.max_tag_bits ?? -1) ?? 0) + each.hosts);
	fillTable("bits", ["Tag bits", "Hosts"], [...byBits].sort((a, b) => a[0] - b[0]).map(([bits, hosts]) =>
		[bits < 0 ? "no scheme" : bits, bar(hosts, Math.max(...byBits.values()), bits < survey.needs.tag_bits)]));
	fillTable("features", ["Feature", "Have it", "Unknown", "Use it"], Object.entries(survey.features).map(([name, of]) =>
		[name, bar(of.have.hosts, survey.hosts), grouped(of.unknown.hosts), survey.usage_known ? grouped(of.use.hosts) : "?"]));
	byId("usage").textContent = wording.usage;
}

function showClasses() {
	fillTable("limits", ["Gain", "Because"], wording.steps.map(([gain, reasons]) => [gain, reasons.join("; ")]));
	byId("limits").closest("section").hidden = !survey.limits.length;

	fillTable("classes", ["Class", "Hosts", "Arch", "Page", "CPU", "Max", "Default", "Heap tags", "Tag bits", "Features",
		...(survey.binary ? ["Binary"] : [])], survey.classes.map(each => [
		each.class, bar(each.hosts, survey.classes[0].hosts, 
			each.assumptions_hold === false || (wording.asks_for_tags && !each.scheme)),
		...wording.classes[each.class - 1],
		...(each.binary ? [[each.binary.verdict, each.binary.reason].filter(Boolean).join(": ")] : [])]));
	for (const each of survey.classes)
		byId("class").add(new Option(`Class ${each.class}: ${each.facts.arch}, ${counted(each.hosts, "host")}`, each.class));
}

/** @type {() => Row[]} */
function hostRows() {
	const features = wording.classes.map(cells => cells.at(-1));
	/** @type {(file: string, line: number | null) => string} */
	const origin = (file, line) => line ? `${file}:${line}` : file;

	return survey.errors.map(failure => ({
		class: 0,
		cells: [failure.host ?? "", "", "", "", "", "", `not read: ${failure.error}`, "", origin(failure.file, failure.line)],
	})).concat(JSON.parse(byId("rows").textContent).map(([name, index, kernel, time, file, line, notes]) => {
		const of = survey.classes[index];

		if (of.limit?.step === 1)
			notes.push(`limits the fleet by ${of.limit.fact}`);
		if (of.binary && of.binary.verdict !== "runs")
			notes.push(of.binary.verdict);
		return {
			class: of.class,
			cells: [name, of.class, of.facts.arch, kernel, of.max_tag_bits ?? "none", features[index],
				notes.join("; "), time, origin(file, line)],
		};
	}));
}

// Only one page of rows is ever in the document, however many hosts there are.
function showHosts() {
	const rows = hostRows();
	let matching = rows, first = 0;

	/** @type {(from: number) => void} */
	function turnTo(from) {
		const page = matching.slice(from, from + PAGE_ROWS);

		first = from;
		fillTable("hosts", ["Host", "Class", "Arch", "Kernel", "Tag bits", "Features", "Notes", "Time", "Report"],
			page.map(row => row.cells));
		byId("shown").textContent = page.length ?
			`${grouped(from + 1)} to ${grouped(from + page.length)} of ${grouped(matching.length)}` : "No host matches";
		byId("previous").disabled = !from;
		byId("next").disabled = from + PAGE_ROWS >= matching.length;
	}

	byId("controls").oninput = () => {
		const words = byId("filter").value.toLowerCase().split(/\s+/), wanted = Number(byId("class").value);

		matching = rows.filter(row => (!wanted || row.class === wanted) &&
			words.every(word => (row.text ??= row.cells.join("\n").toLowerCase()).includes(word)));
		turnTo(0);
	};
	byId("controls").onsubmit = () => false;
	byId("previous").onclick = () => turnTo(first - PAGE_ROWS);
	byId("next").onclick = () => turnTo(first + PAGE_ROWS);
	turnTo(0);
}

showVerdict();
showCharts();
showClasses();
showHosts();
