// The answer, and the tables that lead from it to the hosts. The sentences are those of the terminal.
"use strict";

const NAMES_SHOWN = 3;
const UNREAD_SHOWN = 5;
/** @type {Record<string, string>} */
const FEATURE_MEANINGS = {
	high_addresses: "addresses above the default window",
	x32: "x86-64 programs with 32-bit pointers",
	lam: "x86 loads can ignore a tag",
	tbi: "arm64 loads ignore the top byte",
	mte: "arm64 can tag heap memory",
};

// The first names of the hosts that have each word.
/** @type {Map<string, string[]>} */
const firstNames = new Map();

function findFirstNames() {
	for (const host of hosts) {
		for (const word of [...host.words, ...host.class?.blocks ? [wording.classes[host.class.class - 1].reason] : []]) {
			const names = firstNames.get(word) ?? [];

			if (names.length < NAMES_SHOWN)
				firstNames.set(word, [...names, host.name || host.origin]);
		}
	}
}

/** @type {(count: number, text: string, filter: string) => Cell[]} */
const groupRow = (count, text, filter) => [hostLink(count, filter), foreign(text),
	foreign((firstNames.get(filter) ?? []).join(", ") + (count > NAMES_SHOWN ? ` and ${grouped(count - NAMES_SHOWN)} more` : ""))];

function showAnswer() {
	document.title = `ptrtag survey: ${survey.summary[0]}`;
	byId("verdict").textContent = survey.summary[0];
	byId("answer").className = survey.verdict === "safe" ? "yes" : survey.verdict === "nothing asked" ? "" : "no";
	for (const sentence of survey.summary.slice(1))
		byId("remarks").append(element("p", "", sentence));
	for (const [sentence, count, filter] of wording.remarks)
		byId("remarks").append(element("p", "", sentence, ...count ? [": ", hostLink(count, filter, counted(count, "host"))] : [], "."));
}

function showUnread() {
	const unread = hostsFor("unread");

	byId("unread").hidden = !unread.length;
	byId("remarks").firstChild?.after(byId("unread"));
	byId("unread-count").append("Not read: ", hostLink(unread.length, "unread", counted(unread.length, "report")),
		unread.length > UNREAD_SHOWN ? ", among them these." : ".");
	for (const host of unread.slice(0, UNREAD_SHOWN))
		byId("unread-list").append(element("li", "", foreign(host.name || host.origin), ": ", foreign(host.notes[0])));
}

function showBlockers() {
	const { hosts: count, reasons } = survey.blockers, names = namesOf(hostsFor("blocks"));

	byId("blockers").hidden = !count;
	byId("blocker-names").append(hostLink(count, "blocks", counted(count, "host")), ...nameTools(names, "blockers.txt"));
	byId("printed-blockers").append(foreign(names.join(", ")));
	fillLongTable("reasons", ["Hosts", "Why", "Names"], reasons, (/** @type {any} */ each, i) =>
		groupRow(each.hosts, capitalised(each.reason), `reason:${i + 1}`));
}

function showChanges() {
	const since = survey.since;
	/** @type {[number, string, string][]} */
	const groups = [
		[since.now_blocking.hosts, "Came or changed, and now block", "now-blocking"],
		[since.came.hosts, "Came", "came"],
		[since.went.hosts, "Went", "went"],
		...since.differences.map((/** @type {any} */ each, /** @type {number} */ i) =>
			[each.hosts, `Changed: ${each.difference}`, `difference:${i + 1}`]),
	].filter(([count]) => count);

	byId("since").hidden = !groups.length;
	fillLongTable("changes", ["Hosts", "Change", "Names"], groups, group => groupRow(...group));
}

/** @type {(blocking: number, all: number, most: number) => HTMLElement} */
function bar(blocking, all, most) {
	/** @type {(count: number, className: string) => HTMLElement} */
	const part = (count, className) =>
		Object.assign(element("i", className), { style: `width: ${count ? `max(4px, ${100 * count / most}%)` : 0}` });

	return element("span", "bar", part(blocking, "blocks"), part(all - blocking, ""));
}

function showBits() {
	/** @type {Map<number, {all: number, blocking: number}>} */
	const byBits = new Map();
	const anyBlock = survey.blockers.hosts > 0;

	for (const each of survey.classes) {
		const bits = each.max_tag_bits ?? -1, { all, blocking } = byBits.get(bits) ?? { all: 0, blocking: 0 };

		byBits.set(bits, { all: all + each.hosts, blocking: blocking + (each.blocks ? each.hosts : 0) });
	}
	const most = Math.max(...[...byBits.values()].map(count => count.all));

	byId("colours").hidden = !anyBlock;
	fillTable("bits", ["Tag bits", "Hosts", ...anyBlock ? ["Block"] : [], "Share"],
		[...byBits].sort((a, b) => a[0] - b[0]).map(([bits, { all, blocking }]) => {
			const label = bits < 0 ? "none" : bits;

			return [label, hostLink(all, `bits:${label}`), ...anyBlock ? [hostLink(blocking, `bits:${label} blocks`)] : [], bar(blocking, all, most)];
		}));
}

function showFeatures() {
	fillTable("features", ["Feature", "Have", "Unknown", "Use"], Object.entries(survey.features).map(([name, of]) => [
		[name, element("div", "aside", FEATURE_MEANINGS[name])], hostLink(of.have.hosts, name), hostLink(of.unknown.hosts, `${name}?`),
		survey.usage_known ? hostLink(of.use.hosts, `${name}:used`) : "?"]));
	byId("usage").textContent = wording.usage;
}

function showGains() {
	byId("gains").hidden = !survey.limits.length || survey.verdict === "safe";
	fillTable("steps", ["Hosts", "Gain", "Because"], wording.steps.map((/** @type {[string, string[]]} */ [gain, reasons], /** @type {number} */ i) =>
		[hostLink(survey.limits[i].hosts, `step:${i + 1}`), gain, foreign(capitalised(reasons.slice(0, NAMES_SHOWN).join("; ")) +
			(reasons.length > NAMES_SHOWN ? `; and ${counted(reasons.length - NAMES_SHOWN, "other reason")}` : ""))]));
}

/** @type {(of: any) => Cell} */
const answerFor = of => of.blocks ? [element("span", "blocks-text", "Blocks"), foreign(capitalised(of.blocks))] :
	wording.has_question ? "Fits" : "";

function showClasses() {
	const asked = wording.has_question;

	fillLongTable("classes", ["Class", "Hosts", "Arch", "Page bytes", "Addresses", "Heap tags", "Tag bits", "Features", ...asked ? ["Answer"] : []],
		survey.classes, (/** @type {any} */ each, i) => {
			const [arch, page, cpu, widest, usual, heap, bits, features] = wording.classes[i].cells;

			return [each.class, hostLink(each.hosts, `class:${each.class}`), element("bdi", "", arch), page,
				element("span", "whole", `${widest} / ${usual} / ${cpu}`), heap === "-" ? "none" : heap, bits, features,
				...asked ? [answerFor(each)] : []];
		});
}

findFirstNames();
showAnswer();
showUnread();
showBlockers();
if (survey.since)
	showChanges();
showBits();
showFeatures();
showGains();
showClasses();
