"""Usage: features_test.py FSL [HUGGING_FACE_ID...]

`fsl embed` must give the features of make_features.py, from the picture file on. Without an
id it tests the small models in samples/, and needs no network.
"""

import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
STEP = 7  # features.json has every 7th feature


def write_picture(file):
    """Edges and gradients, with margins that are odd after resizing."""
    width, height = 404, 301
    pixels = bytes(
        (x * (c + 1) + y * y // 60 + 90 * ((x // 23 + y // 31 + c) % 2)) % 256
        for y in range(height)
        for x in range(width)
        for c in range(3)
    )
    header = struct.pack("<I4xIIiiHH24x", 54 + len(pixels), 54, 40, width, height, 1, 24)
    file.write_bytes(b"BM" + header + pixels)


def main(fsl, *ids):
    expected = json.loads((HERE / "features.json").read_text())
    worst = []
    with tempfile.TemporaryDirectory() as folder:
        write_picture(picture := Path(folder, "a.bmp"))
        for name in ids or [name for name in expected if name.startswith("samples/")]:
            model = name if ids else HERE / name
            rows = subprocess.check_output([fsl, "embed", picture, f"--model={model}"], text=True)
            ours = rows.splitlines()[1].split(",")[1::STEP]
            worst.append(max(abs(float(a) - b) for a, b in zip(ours, expected[name], strict=True)))
            print(f"{name}: differs by {worst[-1]:.1e}")
    sys.exit(0 if max(worst) < 1e-3 else "Some features differ by more than 1e-3.")


if __name__ == "__main__":
    main(*sys.argv[1:])
