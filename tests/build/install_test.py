"""Tests install.sh with a stand-in package manager and a loopback release server."""

import hashlib
import http.server
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

HASH = "ab" * 32

# Records its calls and "installs" zlib. FAIL makes it stop half way.
MANAGER = f"""#!/bin/sh
echo "${{0##*/}} $*" >>"$HOME/calls"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/conda-meta"
[ -z "$FAIL" ] || {{ touch "$2/debris"; exit 1; }}
sleep 0.2
echo '{{"sha256": "{HASH}"}}' >"$2/conda-meta/zlib-1.3-h0_1.json"
""".encode()

# All that the scripts may need from the host.
HOST_TOOLS = """basename bash chmod curl cut dirname flock grep mkdir mv rm sed sha256sum sleep
                tail touch"""


class Release(http.server.BaseHTTPRequestHandler):
    """Serves /micromamba through a redirect, as GitHub does."""

    def do_GET(self) -> None:
        bodies = {"/asset": MANAGER, "/tampered": MANAGER + b"\n"}
        if self.path == "/micromamba":
            self.send_response(302)
            self.send_header("Location", "/asset")
        else:
            self.send_response(200 if self.path in bodies else 404)
        self.end_headers()
        self.wfile.write(bodies.get(self.path, b""))


class InstallTest(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a space")))
        self.scripts = shutil.copytree("third_party/conda", self.home / "scripts")
        self.bin = self.home / "bin"
        self.bin.mkdir()
        for tool in HOST_TOOLS.split():
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Release))
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.addCleanup(self.server.shutdown)
        self.pin("/micromamba")
        self.lock(HASH)

    def pin(self, path: str) -> None:
        url = f"http://127.0.0.1:{self.server.server_port}{path}"
        pin = self.scripts / "micromamba.pin"
        pin.unlink(missing_ok=True)
        pin.write_text(f"{url} {hashlib.sha256(MANAGER).hexdigest()}\n")

    def lock(self, sha256: str) -> None:
        (self.home / "test.lock").write_text(f"# channel: local\nzlib=1.3=h0_1 {sha256}\n")

    def start(self, **env: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.scripts / "install.sh", self.home / "test.lock"],
            env={"HOME": self.home, "PATH": self.bin, **env},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def finish(self, process: subprocess.Popen[str]) -> Path:
        output, errors = process.communicate()
        self.assertEqual(process.returncode, 0, errors)
        return Path(output.strip())

    def install(self) -> Path:
        return self.finish(self.start())

    def refusal(self, **env: str) -> str:
        process = self.start(**env)
        output, errors = process.communicate()
        self.assertEqual((process.returncode, output), (1, ""))
        return errors

    def calls(self) -> list[str]:
        log = self.home / "calls"
        return log.read_text().splitlines() if log.exists() else []

    def test_downloads_micromamba_and_installs_the_lock(self) -> None:
        prefix = self.install()
        self.assertEqual(prefix.parent, self.home / ".cache/fsl/env")
        (call,) = self.calls()
        self.assertRegex(call, "^micromamba create .* --channel local zlib=1.3=h0_1$")

    def test_prefers_a_manager_on_path(self) -> None:
        self.pin("/missing")
        for name in ["conda", "mamba", "micromamba"]:
            (self.bin / name).write_bytes(MANAGER)
            (self.bin / name).chmod(0o755)
            shutil.rmtree(self.install())
            self.assertEqual(self.calls()[-1].split()[0], name)

    def test_downloads_micromamba_once(self) -> None:
        shutil.rmtree(self.install())
        self.pin("/missing")
        self.install()

    def test_says_in_one_line_what_to_install(self) -> None:
        for path, reason in [("/missing", "could not download"), ("/tampered", "SHA-256")]:
            self.pin(path)
            self.assertRegex(
                self.refusal(), rf"\Afsl: .*{reason}.*install micromamba, mamba or conda.*\n\Z"
            )
            self.assertEqual(self.calls(), [])
            self.assertEqual(list(self.home.glob(".cache/fsl/micromamba*/*")), [])

    def test_refuses_a_package_with_another_hash_every_time(self) -> None:
        self.lock("cd" * 32)
        for _ in range(2):
            self.assertIn("zlib=1.3=h0_1 does not have the SHA-256", self.refusal())

    def test_starts_afresh_after_an_unfinished_install(self) -> None:
        self.assertIn("could not install test.lock", self.refusal(FAIL="1"))
        self.assertFalse((self.install() / "debris").exists())

    def test_concurrent_and_later_installs_share_one(self) -> None:
        processes = [self.start() for _ in range(4)]
        self.assertEqual({self.finish(process) for process in processes}, {self.install()})
        self.assertEqual(len(self.calls()), 1)


if __name__ == "__main__":
    unittest.main()
