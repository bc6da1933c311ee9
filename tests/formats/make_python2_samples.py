"""Writes the samples that must come from Python 2. See README.md."""

import cPickle
import numpy as np

FOLDER = __file__.replace("make_python2_samples.py", "samples/")
SPLITS = [
    ("train", 0, ["a", "b"]),
    ("validation", 4, ["\xc3\xa9"]),
    ("test", 6, ["\xe9\xb3\xa5 d"]),
]

for protocol, (split, first, names) in enumerate(SPLITS):
    pixels = np.zeros((2 * len(names), 8, 8, 3), np.uint8)
    pixels[..., 0] = 200 + first + np.arange(len(pixels))[:, None, None]
    pixels[..., 1] = np.arange(8) * 5
    pixels[..., 2] = 92
    rows = {name: [2 * i, 2 * i + 1] for i, name in enumerate(names)}
    with open(FOLDER + "python2/mini-imagenet-cache-" + split + ".pkl", "wb") as file:  # noqa: PTH123
        cPickle.dump({"image_data": pixels, "class_dict": rows}, file, protocol)

planes = np.repeat(np.array([[200, 10, 92]] * 2, np.uint8), 1024, axis=1)
PARTS = {
    "train": {"data": planes, "fine_labels": [0, 1]},
    "test": {"data": planes[:1], "fine_labels": [1]},
    "meta": {"fine_label_names": ["apple", "bed"]},
}
for name, part in PARTS.items():
    with open(FOLDER + "cifar/" + name, "wb") as file:  # noqa: PTH123
        cPickle.dump(part, file, 2)
