# SPDX-License-Identifier: GPL-2.0
"""A headless Chromium with no network, driven through its debugging pipe."""
import fcntl
import json
import os
import subprocess


class Chromium:
    def __init__(self, home):
        (theirs_in, self.commands), (replies, theirs_out) = os.pipe(), os.pipe()

        def place_pipes():
            for number, fd in enumerate([fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in (theirs_in, theirs_out)], 3):
                os.dup2(fd, number)

        self.process = subprocess.Popen(
            ["timeout", "600", "chromium", "--headless", "--remote-debugging-pipe", "--no-first-run",
             *[f"--disable-{what}" for what in ("gpu", "quic", "background-networking", "component-update", "sync")],
             "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={home}/chromium",
             *([] if os.getuid() else ["--no-sandbox"])],
            env={**os.environ, "HOME": home}, preexec_fn=place_pipes, close_fds=False,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(theirs_in)
        os.close(theirs_out)
        self.replies, self.unread, self.last_id, self.session, self.events = replies, b"", 0, None, []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        self.call("Page.enable")
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.replies, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert message.get("method") not in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening"), message
        if "method" in message:
            self.events.append(message["method"])
        return message

    def call(self, method, **params):
        self.last_id += 1
        session = {"sessionId": self.session} if self.session and not method.startswith("Browser.") else {}
        os.write(self.commands, json.dumps({"id": self.last_id, "method": method, "params": params, **session}).encode() + b"\0")
        while (message := self.receive()).get("id") != self.last_id:
            pass
        assert "error" not in message, message
        return message["result"]

    def load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while not {"Page.frameNavigated", "Page.frameStoppedLoading"} <= set(self.events):
            self.receive()

    def go_to(self, url):
        self.load("Page.navigate", url=url)

    def evaluate(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def open(self, url):
        self.go_to("about:blank")
        self.go_to(url)

    def settle(self):
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 20)))")

    def press(self, key, code, **more):
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, **more)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)
        self.settle()

    def click(self, selector):
        x, y = self.evaluate(f"""{{ const node = document.querySelector({json.dumps(selector)}); node.scrollIntoView({{block: "center"}});
            const box = node.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def close(self):
        os.close(self.commands)
        self.process.wait()
