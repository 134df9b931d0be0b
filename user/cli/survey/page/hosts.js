// The table of hosts. Its filter and its page live in the address, so that a link or a return shows the same rows.
"use strict";

const PAGE_ROWS = 100;
const PRINTED_ROWS = 2000;

/** @type {() => {filter: string, page: number}} */
function readAddress() {
	const state = new URLSearchParams(location.hash.slice(1));

	return { filter: state.get("filter") ?? "", page: parseInt(state.get("page") ?? "") || 1 };
}

/** @type {(host: Host) => Cell[]} */
function cellsOfHost(host) {
	const of = host.class, notes = foreign(host.notes.join("; "));

	if (!of)
		return [foreign(host.name || host.origin), [host.words[0] === "went" ? "Went" : element("span", "unread-text", "Not read"), notes],
			"", "", "", "", "", foreign(host.origin)];
	const cells = wording.classes[of.class - 1].cells;

	return [foreign(host.name || host.origin), [answerFor(of), notes].flat(), of.class, element("bdi", "", cells[0]),
		foreign(host.kernel), cells[6], cells[7], [foreign(host.origin), foreign(host.time)]];
}

// Only one page of rows is in the document, however many hosts there are.
/** @type {(size?: number) => void} */
function showHosts(size = PAGE_ROWS) {
	const { filter, page } = readAddress(), matching = hostsFor(filter);
	const first = size === PAGE_ROWS ? Math.max(Math.min(page, Math.ceil(matching.length / size)) - 1, 0) * size : 0;
	const shown = matching.slice(first, first + size);

	if (byId("filter").value !== filter)
		byId("filter").value = filter;
	fillTable("hosts", ["Host", "Answer", "Class", "Arch", "Kernel", "Tag bits", "Features", "Report"], shown.map(cellsOfHost));
	byId("shown").textContent = (shown.length ? `${grouped(first + 1)} to ${grouped(first + shown.length)} of ${grouped(matching.length)}` :
		"No host matches");
	byId("shown").dataset.filter = filter;
	byId("shown-names").replaceChildren(...nameTools(namesOf(matching), "hosts.txt"));
	for (const [id, to] of /** @type {[string, number][]} */ ([["previous", first - size], ["next", first + size]])) {
		const isThere = to >= 0 && to < matching.length;

		// Not "disabled", which would drop the keyboard's focus.
		byId(id).ariaDisabled = String(!isThere);
		byId(id).onclick = () => isThere && setAddress(filter, to / size + 1);
	}
}

/** @type {(filter: string, page: number) => void} */
function setAddress(filter, page) {
	history.replaceState(null, "", "#" + new URLSearchParams({ filter, ...page > 1 && { page: String(page) } }));
	showHosts();
}

function goToHosts() {
	byId("hosts-heading").focus({ preventScroll: true });
	byId("hosts-heading").scrollIntoView();
}

byId("filter").oninput = () => setAddress(byId("filter").value, 1);
byId("controls").onsubmit = () => false;
addEventListener("click", event => {
	if (/** @type {Element} */ (event.target).closest("a[href^='#']"))
		setTimeout(goToHosts);
});
addEventListener("hashchange", () => showHosts());
addEventListener("pageshow", () => showHosts());
addEventListener("beforeprint", () => showHosts(PRINTED_ROWS));
addEventListener("afterprint", () => showHosts());
showHosts();
if (location.hash)
	goToHosts();
