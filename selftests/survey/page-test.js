// SPDX-License-Identifier: GPL-2.0
// Appended to a survey's page: uses it as a person would, and leaves what it saw in the title.
const seen = [];
const look = () => seen.push(byId("shown").textContent);
const type = (id, value) => {
	byId(id).value = value;
	byId(id).dispatchEvent(new Event("input", { bubbles: true }));
	look();
};

look();
byId("next").click();
look();
type("filter", "HOST-9999");
type("filter", "onerror");
seen.push(byId("hosts").rows[1].cells[0].textContent, document.images.length);
type("filter", "no such host");
byId("filter").value = "";
type("class", "2");
seen.push(byId("hosts").rows.length, byId("classes").querySelectorAll(".bar").length);
document.title = seen.join("|");
