"""Writes samples/ with Python 3, NumPy, SciPy, Pillow and PyTorch. See README.md."""

import argparse
import io
import pickle
import sys
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import scipy.io
import torch
from PIL import Image
from safetensors.torch import save_file

sys.path.insert(0, str(Path(__file__).parents[1] / "oracle"))
from backbones import make_encoder, pool

SAMPLES = Path(__file__).with_name("samples")
CLASSES = {"train": ["a", "b"], "val": ["é"], "test": ["鳥 d"]}


def images(split: str, side: int = 8) -> np.ndarray:
    """Two for each class: strong in red, with a gradient that shows any transposition."""
    first = {"train": 0, "val": 4, "test": 6}[split]
    array = np.zeros((2 * len(CLASSES[split]), side, side, 3), np.uint8)
    array[..., 0] = 200 + first + np.arange(len(array))[:, None, None]
    array[..., 1] = np.arange(side) * 5
    array[..., 2] = 92  # a backslash
    return array


def png(image: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "PNG")
    return buffer.getvalue()


def write(name: str, content: bytes) -> Path:
    path = SAMPLES / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def data_sets() -> None:
    files = {}
    # One protocol for each split of each form, so that all six occur.
    for protocol, (split, names) in enumerate(CLASSES.items()):
        pixels = images(split)
        labels = np.arange(len(pixels), dtype=np.int32) // 2
        for i, image in enumerate(pixels):
            files[f"set/{split}/{names[i // 2]}/{i}.png"] = png(image)
        rows = {name: [2 * i, np.int64(2 * i + 1)] for i, name in enumerate(names)}
        cache = {"image_data": pixels, "class_dict": rows}
        write(f"ren/mini-imagenet-cache-{split}.pkl", pickle.dumps(cache, protocol))
        numbers = {name: 64 + i for i, name in enumerate(names)}
        part = {b"data": pixels, b"labels": (64 + labels).tolist(), "catname2label": numbers}
        phase = "train_phase_train" if split == "train" else split
        write(f"lee/miniImageNet_category_split_{phase}.pickle", pickle.dumps(part, protocol + 3))
        words = {"label_specific": labels, "label_specific_str": [f"the {n}" for n in names]}
        encoded = [np.frombuffer(png(image), np.uint8) for image in pixels]
        write(f"tiered_png/{split}_labels.pkl", pickle.dumps(words, 4))
        write(f"tiered_png/{split}_images_png.pkl", pickle.dumps(encoded, protocol + 3))
        path = write(f"tiered_npz/{split}_labels.pkl", pickle.dumps({"labels": labels}, 2))
        save = np.savez if split == "train" else np.savez_compressed
        save(path.with_name(f"{split}_images.npz"), images=pixels[..., ::-1])
    write("lee/miniImageNet_category_split_train_phase_val.pickle", pickle.dumps({}))
    everyone = [name for names in CLASSES.values() for name in names]
    write("tiered_png/synsets.txt", "\n".join(everyone).encode())
    write("tiered_png/class_names.txt", "\n".join(f"the {name}" for name in everyone).encode())

    with zipfile.ZipFile(SAMPLES / "set.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**files, "__MACOSX/set/._x.png": b"x"}.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    for name, members in {"set": files, "escape": {"../escaped.png": b"x"}}.items():
        with tarfile.open(SAMPLES / f"{name}.tar.xz", "w:xz") as tar:
            for member, content in members.items():
                info = tarfile.TarInfo(member)
                info.size = len(content)
                tar.addfile(info, io.BytesIO(content))

    rows = [(np.uint8(1), np.uint8(1 + i % 4), f"{i:05}.jpg") for i in range(8)]
    annotations = np.array(rows, [("bbox_x1", "O"), ("class", "O"), ("fname", "O")])
    path = write("cars/cars_train_annos.mat", b"")
    scipy.io.savemat(path, {"annotations": annotations}, do_compression=True)
    models = np.array(["Zed", "Ram C/V", "Ace", "Bug"], object)
    scipy.io.savemat(path.with_name("cars_meta.mat"), {"class_names": models})


def weights() -> None:
    """Small networks under other projects' names, with their features of one input."""
    torch.set_default_dtype(torch.float32)
    torch.manual_seed(0)
    vit = {"patch": 8, "width": 8, "depth": 1, "heads": 1}
    configs = {
        "conv4": {"kind": "CONV4", "conv4": {"width": 4}, "pooling": "MAX"},
        "feat": {"kind": "RESNET12", "resnet12": {"width": 2, "drop_rate": 0}},
        "unicorn": {
            "kind": "RESNET12",
            "resnet12": {"width": 2, "drop_rate": 0, "plain_relu_after_sum": True},
        },
        "vit": {"kind": "VIT", "vit": vit},
    }
    expected = {"input": torch.randn(2, 32, 32, 3)}
    states = {}
    for name, config in configs.items():
        encoder = make_encoder(config, 32)
        for tensor in encoder.state_dict().values():
            if tensor.is_floating_point():
                tensor.add_(0.1 * torch.rand_like(tensor))
        maps = encoder.eval()(expected["input"].permute(0, 3, 1, 2))
        expected[name] = pool(maps, config).detach().contiguous()
        if name == "conv4":
            expected["flat"] = pool(maps, {"pooling": "FLATTEN"}).detach().contiguous()
        states[name] = encoder.to(memory_format=torch.channels_last).state_dict()

    def under(prefix: str, name: str) -> dict[str, torch.Tensor]:
        return {prefix + key: tensor for key, tensor in states[name].items()}

    folder = write("weights/call.pth", b"").parent
    save_file(expected, folder / "expected.safetensors")
    attention = {f"slf_attn.{n}.weight": torch.eye(20) for n in ("w_qs", "w_ks", "w_vs", "fc")}
    rest = ("fc.bias", "layer_norm.weight", "layer_norm.bias")
    attention |= dict(zip((f"slf_attn.{n}" for n in rest), torch.ones(3, 20), strict=True))
    heads = torch.nn.ModuleDict({"fcone": torch.nn.Linear(20, 1)}).state_dict(keep_vars=True)
    heads["encoder.fc.weight"] = torch.zeros(5, 20)
    old = {"_use_new_zipfile_serialization": False}
    settings = {"args": argparse.Namespace(lr=0.1), "optimizer": {"state": [torch.ones(2)]}}
    pretrained = under("encoder.", "conv4") | {"FC.weight": torch.zeros(64, 4)}
    torch.save({**settings, "state_dict": pretrained}, folder / "conv4.pth.tar", **old)
    torch.save({"params": under("encoder.", "feat") | attention}, folder / "feat.pth", **old)
    torch.save({"params": under("encoder.", "unicorn") | heads}, folder / "unicorn.pth")
    extra = {"backbone.masked_embed": torch.zeros(1, 8), "head.mlp.0.bias": torch.zeros(2)}
    teacher = {key: t.double() for key, t in (under("backbone.", "vit") | extra).items()}
    torch.save({**settings, "teacher": teacher}, folder / "fewture.pth")
    compiled = under("model._orig_mod.", "vit") | {"criterion.weight": torch.ones(2)}
    torch.save({"state_dict": compiled}, folder / "lightning.ckpt")
    run = {"model_state_dict": under("_orig_mod.net.", "vit") | {"FC.weight": torch.ones(2, 8)}}
    torch.save({"loss": torch.ones(1), "model": heads, "run": run}, folder / "tutorial.pth")
    layers = {f"emb_func.layer{int(k[0]) + 1}{k[1:]}": t for k, t in states["conv4"].items()}
    torch.save(layers | {"classifier.weight": torch.ones(2, 16)}, folder / "libfewshot.pth")
    timm = {key: t.contiguous() for key, t in states["vit"].items()}
    save_file(timm, folder / "timm.safetensors")
    values = torch.tensor([-1.5, 2**-20, 1024])
    torch.save({"half": values.half(), "brain": values.bfloat16()}, folder / "short.pth")

    class Call:
        def __reduce__(self) -> tuple[object, tuple[str, str]]:
            return open, ("called", "w")

    torch.save({"a": torch.ones(1), "call": Call()}, folder / "call.pth", **old)


data_sets()
weights()
