// What the sections of the page are made of. Text from a report is added as a text node, never as markup.
"use strict";

/** @typedef {string | number | Node} Content */
/** @typedef {Content | Content[]} Cell */

const FIRST_ROWS = 20;

/** @type {(id: string) => any} */
const byId = id => document.getElementById(id);
/** @type {(n: number) => string} */
const grouped = n => n.toLocaleString("en");
/** @type {(n: number, noun: string) => string} */
const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
/** @type {(text: string) => string} */
const capitalised = text => text.replace(/^(the|it|addresses|pointers|pages)\b/, word => word[0].toUpperCase() + word.slice(1));

// What survey --json prints, less the names; and "wording", from html.c.
/** @type {any} */
const survey = JSON.parse(byId("survey").textContent);
/** @type {any} */
const wording = survey.wording;

/** @type {(tag: string, className: string, ...children: Content[]) => HTMLElement} */
function element(tag, className, ...children) {
	const node = document.createElement(tag);

	if (className)
		node.className = className;
	node.append(...children.map(child => child instanceof Node ? child : String(child)));
	return node;
}

// Text from outside: it may break anywhere, and its direction stays within it.
/** @type {(text: string) => Content} */
const foreign = text => text && element("bdi", "", text);

/** @type {(text: string, action: () => void) => HTMLElement} */
const button = (text, action) => Object.assign(element("button", "", text), { type: "button", onclick: action });

// A count that leads to its hosts.
/** @type {(count: number, filter: string, text?: string) => Content} */
function hostLink(count, filter, text = grouped(count)) {
	if (!count)
		return text;
	return Object.assign(element("a", "whole", text), {
		href: "#" + new URLSearchParams({ filter }),
		ariaLabel: `${counted(count, "host")}: ${filter}`,
	});
}

/** @type {(id: string, headings: string[], rows: Cell[][]) => void} */
function fillTable(id, headings, rows) {
	const body = element("tbody", "");

	for (const cells of rows)
		body.append(element("tr", "", ...cells.map((cell, i) => {
			const node = element("td", "", ...[cell].flat().filter(content => content !== ""));

			node.dataset.heading = headings[i];
			return node;
		})));
	byId(id).replaceChildren(element("thead", "", element("tr", "", ...headings.map(text => element("th", "", text)))), body);
}

/**
 * Shows the first few items, and the rest on request or on paper.
 * @template T
 * @param {string} id
 * @param {string[]} headings
 * @param {T[]} items
 * @param {(item: T, index: number) => Cell[]} cellsOf
 */
function fillLongTable(id, headings, items, cellsOf) {
	const showAll = () => fillTable(id, headings, items.map(cellsOf));

	fillTable(id, headings, items.slice(0, FIRST_ROWS).map(cellsOf));
	if (items.length <= FIRST_ROWS)
		return;
	const more = button(`Show all ${grouped(items.length)} rows`, () => {
		showAll();
		byId(id).tBodies[0].rows[FIRST_ROWS].querySelector("a")?.focus();
	});

	byId(id).append(element("tfoot", "", element("tr", "", Object.assign(element("td", "", more), { colSpan: headings.length }))));
	addEventListener("beforeprint", showAll);
}

// Buttons that give away names, one on each line.
/** @type {(names: string[], file: string) => Content[]} */
function nameTools(names, file) {
	const text = () => names.map(name => name + "\n").join(""), said = element("output", "");

	if (!names.length)
		return [];
	return [
		button(`Copy ${counted(names.length, "name")}`, () => {
			// Unlike navigator.clipboard, this works on a page that is served without TLS.
			const area = Object.assign(document.createElement("textarea"), { value: text() });
			const focused = /** @type {HTMLElement} */ (document.activeElement);

			said.append(area);
			area.select();
			said.textContent = document.execCommand("copy") ? "Copied." : "The browser refused; use Download.";
			focused.focus();
		}),
		button("Download", () => Object.assign(document.createElement("a"),
			{ href: URL.createObjectURL(new Blob([text()], { type: "text/plain" })), download: file }).click()),
		said,
	];
}
