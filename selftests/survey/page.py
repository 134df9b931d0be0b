#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-2.0
"""page.py PTRTAG: uses the survey's page as an operator would, and prints TAP."""
import json
import pathlib
import subprocess
import sys
import tempfile
import traceback

from chromium import Chromium

PTRTAG = sys.argv[1]
SIXTEEN = ["--tag-bits", "16", "--align", "8"]
EVIL = "</script><img src=x onerror=alert(1)>"
LONG = "é" * 300


def report(kind, host, **changes):
    if kind not in kinds:
        kinds[kind] = json.loads(subprocess.check_output([PTRTAG, "hosts", "--json", kind]))
    return {**kinds[kind], "sources": {}, "kernel": "6.12.0-custom", "host": host, **changes}


def save(name, reports):
    (work / name).write_text("".join(json.dumps(each) + "\n" for each in reports))
    return str(work / name)


def survey(*arguments):
    return subprocess.run([PTRTAG, "survey", *arguments], capture_output=True, text=True).stdout


def show(*arguments, width=1280, scheme="light", media="screen"):
    (work / "page.html").write_text(survey("--html", *arguments))
    browser.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
    browser.call("Emulation.setEmulatedMedia", media=media, features=[{"name": "prefers-color-scheme", "value": scheme}])
    browser.open(f"file://{work}/page.html")


def text_of(selector):
    return browser.evaluate(f"document.querySelector({json.dumps(selector)}).innerText")


def rows_of(table):
    return browser.evaluate(f"[...byId('{table}').tBodies[0].rows].map(row => [...row.cells].map(cell => cell.innerText))")


def shown():
    return int(text_of("#shown").replace("No host matches", "0").split()[-1].replace(",", ""))


def find(words):
    browser.evaluate("byId('filter').focus(); byId('filter').select()")
    browser.call("Input.insertText", text=words)
    return shown()


def same(got, wanted):
    assert got == wanted, f"got {got!r:.500}, wanted {wanted!r:.500}"


def test_blockers_are_named_with_their_reasons():
    show(fleet, *SIXTEEN)
    same(text_of("h1"), survey(fleet, *SIXTEEN).split("\n")[0])
    same([row[:2] for row in rows_of("reasons")],
         [["270", "Addresses have up to 56 bits (5-level paging), which leaves 11 tag bits"],
          ["150", "MTE may tag bits 59..56, which leaves 8 tag bits"]])
    same(find("blocks"), 420)
    assert all(row[1].startswith("Blocks") for row in rows_of("hosts"))


def test_their_names_are_copied_and_downloaded():
    names = survey(fleet, "--blockers", *SIXTEEN)
    same(len(names.split()), 420)
    show(fleet, *SIXTEEN)
    browser.call("Browser.grantPermissions", permissions=["clipboardReadWrite"])
    browser.click("#blocker-names button")
    same(browser.evaluate("navigator.clipboard.readText()"), names)
    browser.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(work), eventsEnabled=True)
    browser.click("#blocker-names button + button")
    while not (work / "blockers.txt").exists():
        browser.settle()
    same((work / "blockers.txt").read_text(), names)


def test_every_count_leads_to_so_many_hosts():
    for arguments in ([fleet, *SIXTEEN, "--since", older, "--expect", "web1,absent"], ["--host", "all", "--pointer-bits", "48"], ["--host", "all"]):
        show(*arguments)
        links = browser.evaluate("[...document.links].map(link => [link.hash, link.innerText])")
        assert len(links) > 20
        for address, count in (each for each in links if each[0] != "#filter="):
            browser.evaluate(f"location.hash = {json.dumps(address)}; showHosts()")
            same((address, shown()), (address, int(count.split()[0].replace(",", ""))))


def test_nobody_blocks_what_fits_everywhere():
    show(fleet, "--tag-bits", "3", "--align", "8")
    assert "No host blocks it." in text_of("header")
    same(browser.evaluate("[...document.querySelectorAll('#blockers, #gains, .blocks-text')].some(node => node.checkVisibility())"), False)
    same(find("blocks"), 0)


def test_hosts_that_share_no_scheme_are_explained():
    show(fleet, "--tag-bits", "8", "--align", "8")
    assert "no one scheme suits them all" in text_of("header")
    same(rows_of("reasons")[0][:2], ["150", "MTE may tag bits 59..56, which rules out low-byte; mid-bits would fit there, but not on all the others"])


def test_a_filter_means_what_it_says():
    show(fleet, *SIXTEEN)
    for words, count in {"arm64 mte": 150, "AArch64": 180, "mte:off": 30, "mte": 150, "x32": 5, "lam": 0, "db7": 1, "DB7, db8": 2, "db7*": 11,
                         "agged14": 11, "arm64 -blocks": 30, "name:x32": 1, "lamb": 1, "6.12.0-custom": 20000, "*a*a*a*a*a*a*a*b": 0}.items():
        same((words, find(words)), (words, count))
    find("db7")
    same(rows_of("hosts")[0][0], "db7.example.org")


def test_the_address_keeps_the_rows():
    show(fleet, *SIXTEEN)
    find("arm64 mte")
    browser.click("#next")
    rows, address = rows_of("hosts"), browser.evaluate("location.href")
    same(text_of("#shown"), "101 to 150 of 150")
    browser.go_to("about:blank")
    history = browser.call("Page.getNavigationHistory")
    browser.load("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"])
    same((rows_of("hosts"), browser.evaluate("byId('filter').value")), (rows, "arm64 mte"))
    browser.open(address)
    same((rows_of("hosts"), browser.evaluate("byId('filter').value")), (rows, "arm64 mte"))


def test_unread_reports_stand_beside_the_headline():
    (work / "cut.json").write_text('{"format": 1, "ho')
    show(fleet, str(work / "cut.json"), "--expect", "absent", *SIXTEEN)
    assert f"{work}/cut.json:1: not valid JSON" in text_of("header") and "absent: no report" in text_of("header")
    same(find("unread"), 2)
    same([row[0] for row in rows_of("hosts")], [f"{work}/cut.json:1", "absent"])


def test_names_stay_text_and_whole():
    show(odd, *SIXTEEN)
    names = [row[0] for row in rows_of("hosts")]
    same(names[:2], [EVIL, "é" * 126 + "..."])
    same(browser.evaluate("document.images.length"), 0)


def test_the_keyboard_reaches_the_hosts_and_keeps_its_place():
    show(fleet, *SIXTEEN)
    browser.press("Tab", 9)
    browser.press("Tab", 9)
    same(browser.evaluate("[document.activeElement.innerText, getComputedStyle(document.activeElement).outlineWidth]"), ["420 hosts", "3px"])
    browser.press("Enter", 13)
    same((shown(), browser.evaluate("document.activeElement.id")), (420, "hosts-heading"))
    for _ in range(3):
        browser.press("Tab", 9)
    for _ in range(6):
        browser.press("Enter", 13, text="\r")
    same((text_of("#shown"), browser.evaluate("document.activeElement.id")), ("401 to 420 of 420", "next"))


# Text that reaches past the page, or a number or a range of bits that takes two lines.
CUT_TEXT = r"""{
    const cut = [], walk = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), range = new Range;
    while (walk.nextNode()) {
        const node = walk.currentNode;
        range.selectNodeContents(node);
        if (range.getBoundingClientRect().right > document.documentElement.clientWidth)
            cut.push(node.data);
        for (const number of node.data.matchAll(/(?<= |^)\d[\d.,]*\d(?=[ ,]|$)/g)) {
            range.setStart(node, number.index);
            range.setEnd(node, number.index + number[0].length);
            if (range.getClientRects().length > 1)
                cut.push(number[0]);
        }
    }
    [document.documentElement.scrollWidth - document.documentElement.clientWidth, cut]
}"""


def test_nothing_is_cut_on_any_screen():
    for width in (320, 390, 768, 980, 1280):
        show(odd, "--host", "all", "--since", older, *SIXTEEN, width=width)
        same((width, browser.evaluate(CUT_TEXT)), (width, [0, []]))


def test_paper_has_every_column_bar_and_blocker():
    show(fleet, odd, "--host", "all", *SIXTEEN, width=700, scheme="dark", media="print")
    find("arm64")
    browser.evaluate("dispatchEvent(new Event('beforeprint'))")
    same(browser.evaluate(CUT_TEXT), [0, []])
    same(text_of("#printed-blockers").split(", "), survey(fleet, odd, "--host", "all", "--blockers", *SIXTEEN).split())
    same(len(rows_of("hosts")), 2000)
    same(browser.evaluate("[getComputedStyle(document.querySelector('.bar i')).printColorAdjust, getComputedStyle(document.body).color]"),
         ["exact", "rgb(27, 31, 36)"])


LEAST_CONTRAST = r"""{
    const light = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const paper = light(getComputedStyle(document.body).backgroundColor);
    Math.min(...[...document.querySelectorAll("main *")].filter(node => node.checkVisibility()).map(node => {
        const ink = light(getComputedStyle(node).color);
        return Math.max(ink, paper) / Math.min(ink, paper);
    }))
}"""


def test_text_has_contrast_in_light_and_dark():
    for scheme in ("light", "dark"):
        for bits in ("3", "16"):
            show("--host", "all", "--tag-bits", bits, "--align", "8", scheme=scheme)
            assert browser.evaluate(LEAST_CONTRAST) >= 4.5


def test_2000_classes_start_short():
    show(save("classes", (report("x86-64-la57", f"h{i}", address_space_limit=2**40 + i) for i in range(2000))), *SIXTEEN)
    same((len(rows_of("reasons")), len(rows_of("classes"))), (1, 20))
    browser.click("#classes button")
    same(len(rows_of("classes")), 2000)
    same(find("class:2000"), 1)


def test_100000_hosts_are_paged():
    show(save("many", ({"format": 1, "arch": "x86_64", "user_bits_max": 47 if i % 4 else 56, "host": f"h{i}"} for i in range(100000))), *SIXTEEN)
    same((shown(), len(rows_of("hosts")), find("blocks"), find("h9999")), (100000, 100, 25000, 1))


def make_fleets():
    reports = [report("x86-64", name) for name in ("x32", "lamb")]
    reports += [report("x86-64-la57", f"db{i}.example.org") for i in range(270)]
    reports += [report("arm64-mte", f"tagged{i}") for i in range(150)]
    reports += [report("arm64", f"plain{i}", mte="disabled") for i in range(30)]
    reports += [report("x86-64", f"web{i}", x32="available" if i < 5 else "disabled") for i in range(20000 - len(reports))]
    return (save("fleet", reports),
            save("older", [report("x86-64", "db1.example.org"), report("x86-64", "gone"), *reports[10:]]),
            save("odd", [report("arm64-mte", EVIL, kernel="k" * 200), report("x86-64-la57", LONG), report("x86-64", "b", arch="w" * 31)]))


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
    work, kinds, failed = pathlib.Path(directory), {}, False
    fleet, older, odd = make_fleets()
    browser = Chromium(directory)
    tests = [(name, test) for name, test in globals().items() if name.startswith("test_")]
    print(f"## run page\n1..{len(tests)}")
    for number, (name, test) in enumerate(tests, 1):
        try:
            test()
        except AssertionError:
            failed = True
            print("".join(f"# {line}\n" for line in traceback.format_exc().splitlines()) + "not ", end="")
        print(f"ok {number} {name[5:].replace('_', ' ')}", flush=True)
    browser.close()
print(f"## exit {int(failed)}")
