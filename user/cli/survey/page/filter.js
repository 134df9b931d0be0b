// The hosts, and which of them a filter means.
"use strict";

/**
 * @typedef {object} Host
 * @property {string} name
 * @property {string} plainName - as --blockers prints it
 * @property {any} class - null for one that was not read, or went
 * @property {Set<string>} classWords
 * @property {string[]} words - those that a filter knows it by, beside its class's
 * @property {string[]} notes
 * @property {string} kernel
 * @property {string} time
 * @property {string} origin
 */

/** @type {(file: string, line: number | null) => string} */
const originOf = (file, line) => line ? `${file}:${line}` : file;

/** @type {(name: string, word: string, note: string, origin: string) => Host} */
const hostWithoutFacts = (name, word, note, origin) =>
	({ name, plainName: name, class: null, classWords: new Set(), words: [word], notes: [note], kernel: "", time: "", origin });

/** @type {() => Host[]} */
function readHosts() {
	/** @type {Set<string>[]} */
	const classWords = wording.classes.map((/** @type {any} */ each) => new Set(each.words));
	/** @type {[string, number, string, string, string, number, string[], string[], string?][]} */
	const rows = JSON.parse(byId("rows").textContent);

	return [
		...survey.errors.map((/** @type {any} */ each, /** @type {number} */ i) => ({
			...hostWithoutFacts(each.host ?? "", "unread", each.error, originOf(each.file, each.line)), plainName: wording.unread_names[i] })),
		...rows.map(([name, index, kernel, time, file, line, words, notes, plainName = name]) =>
			({ name, plainName, class: survey.classes[index], classWords: classWords[index], words, notes, kernel, time, origin: originOf(file, line) })),
		...(survey.since?.went.names ?? []).map((/** @type {string} */ name, /** @type {number} */ i) => ({
			...hostWithoutFacts(name, "went", "", survey.since.path), plainName: wording.went_names[i] })),
	];
}

const hosts = readHosts();
const lowerNames = hosts.map(host => host.name.toLowerCase());
// A keyword never matches part of a name, so that a count and its hosts agree.
const keywords = new Set([...wording.keywords, ...wording.classes.flatMap((/** @type {any} */ each) => each.words)]);
const NUMBERED = /^(class|bits|reason|step|difference):/;

// Without a regular expression, which could take for ever.
/** @type {(text: string, parts: string[]) => boolean} */
function matchesStars(text, parts) {
	const last = parts[parts.length - 1];
	let at = parts[0].length;

	for (const part of parts.slice(1, -1)) {
		at = text.indexOf(part, at);
		if (at < 0)
			return false;
		at += part.length;
	}
	return text.startsWith(parts[0]) && text.endsWith(last) && text.length - last.length >= at;
}

/** @type {(word: string) => (host: Host, i: number) => boolean} */
function testFor(word) {
	const name = word.replace(/^name:/, ""), parts = name.split("*");
	/** @type {(text: string) => boolean} */
	const isName = text => text === name || text.startsWith(name + ".");

	if (keywords.has(word) || NUMBERED.test(word))
		return host => host.classWords.has(word) || host.words.includes(word);
	if (parts.length > 1)
		return (_, i) => matchesStars(lowerNames[i], parts);
	if (name !== word || lowerNames.some(isName))
		return (_, i) => isName(lowerNames[i]);
	return (host, i) => lowerNames[i].includes(word) || host.kernel.toLowerCase().includes(word) ||
		(!host.name && host.origin.toLowerCase().includes(word));
}

// A host that went is shown only if it is asked for.
/** @type {(filter: string) => Host[]} */
function hostsFor(filter) {
	const terms = filter.toLowerCase().replace(/\s*,\s*/g, ",").split(/\s+/).filter(term => /[^-,]/.test(term)).map(term =>
		({ wanted: term[0] !== "-", tests: term.replace(/^-/, "").split(",").filter(Boolean).map(testFor) }));
	const showsWent = terms.some(term => term.wanted);

	return hosts.filter((host, i) => (showsWent || host.words[0] !== "went") &&
		terms.every(term => term.tests.some(test => test(host, i)) === term.wanted));
}

// Each once.
/** @type {(some: Host[]) => string[]} */
const namesOf = some => [...new Set(some.map(host => host.plainName).filter(Boolean))];
