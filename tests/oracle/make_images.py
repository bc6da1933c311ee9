"""Writes the golden file of the image operations, from torchvision."""

import math

from golden import Case, noise, write
from torch import Tensor
from torchvision.transforms.v2 import functional as tv

JITTER = {
    "brightness": tv.adjust_brightness,
    "contrast": tv.adjust_contrast,
    "saturation": tv.adjust_saturation,
    "hue": tv.adjust_hue,
}


def transform(x: Tensor, view: Case) -> Tensor:
    size = view["input"]["size"]
    if "crop" in view:
        x = tv.resized_crop(x, *view["crop"], [size, size], antialias=True)
    else:
        x = tv.resize(x, [view["input"].get("resize_to", size)], antialias=True)
        x = tv.center_crop(x, [size])
    if "shift" in view:
        down, right = view["shift"]
        x = tv.crop(tv.pad(x, [8]), 8 - down, 8 - right, size, size)
    for operation, amount in view.get("jitter", []):
        x = JITTER[operation](x, amount)
    if view.get("grey"):
        x = tv.rgb_to_grayscale(x, 3)
    if sigma := view.get("blur"):
        x = tv.gaussian_blur(x, 2 * math.ceil(3 * sigma) + 1, sigma)
    return tv.horizontal_flip(x) if view.get("flip") else x


def case(stored: int = 20, size: int = 20, resize_to: int = 0, **view: object) -> Case:
    view["input"] = {"size": size} | ({"resize_to": resize_to} if resize_to else {})
    # Clamping makes black, white and grey pixels and equal channels.
    x = (0.5 + noise("image", stored, stored, 3)).clamp(0, 1).permute(2, 0, 1)
    # torchvision turns the hue in float32.
    coarse = any(operation == "hue" for operation, _ in view.get("jitter", []))
    return {
        "stored": stored,
        "view": view,
        "tolerance": 1e-6 if coarse else 1e-9,
        "expected": {"image": transform(x, view).permute(1, 2, 0)},
    }


def main() -> None:
    cases = {
        "unchanged": case(),
        "shrunk": case(47, 12),
        "enlarged": case(9, 20),
        "resized_and_centred": case(100, 84, 92),
        "crop_shrunk": case(40, 12, crop=[3, 9, 35, 27]),
        "crop_enlarged": case(crop=[5, 1, 13, 17]),
        "crop_shrunk_and_enlarged": case(30, crop=[0, 11, 30, 19]),
        "shifted_down_left": case(shift=[3, -2]),
        "shifted_up_right": case(shift=[-8, 5]),
        "grey": case(grey=True),
        "flipped": case(15, 15, flip=True),
    }
    for margin in (1, 3, 5):
        cases[f"centred_odd_margin{margin}"] = case(30, 16, 16 + margin)
    for operation in ("brightness", "contrast", "saturation"):
        cases[f"less_{operation}"] = case(jitter=[[operation, 0.3]])
        cases[f"more_{operation}"] = case(jitter=[[operation, 1.7]])
    for name, turn in {"back": -0.2, "forward": 0.07, "opposite": 0.5}.items():
        cases[f"hue_{name}"] = case(jitter=[["hue", turn]])
    for name, sigma in {"slight": 0.1, "medium": 0.7, "heavy": 2.0}.items():
        cases[f"blur_{name}"] = case(blur=sigma)
    jitter = [["saturation", 1.6], ["hue", -0.13], ["contrast", 1.4], ["brightness", 0.7]]
    cases["strong"] = case(32, crop=[2, 5, 28, 23], jitter=jitter, blur=1.3, flip=True)
    cases["weak"] = case(32, 20, 24, jitter=jitter[::-1], grey=True, blur=0.4)
    cases["shifted_then_jittered"] = case(32, 20, 24, shift=[2, 4], jitter=jitter[2:], flip=True)
    write("images", cases)


if __name__ == "__main__":
    main()
