"""Writes samples/ and features.json, with torch, torchvision, timm and transformers."""

import json
import tempfile
from pathlib import Path

import timm
import torch
import torchvision
import transformers as hf
from features_test import HERE, STEP, write_picture
from PIL import Image

PUBLISHED = [
    "facebook/dinov2-base",
    "facebook/dinov2-small",
    "facebook/dinov2-with-registers-small",
    "google/vit-base-patch16-224",
    "microsoft/resnet-50",
    "timm/resnet18.a1_in1k",
    "timm/resnet50.a1_in1k",
    "timm/vit_small_patch14_reg4_dinov2.lvd142m",
    "timm/vit_small_patch16_224.dino",
]


def stirred(model):
    for name, tensor in model.state_dict().items():
        if tensor.is_floating_point():
            tensor.add_(torch.rand_like(tensor) * 0.4 - (0 if name.endswith("var") else 0.2))
    return model.eval()


def of_transformers(name, picture):
    inputs = hf.AutoImageProcessor.from_pretrained(name, backend="pil")(
        picture, return_tensors="pt"
    )
    states = hf.AutoModel.from_pretrained(name).eval()(**inputs).last_hidden_state[0]
    return states[0] if states.dim() == 2 else states.mean((1, 2))


def of_timm(name, picture):
    model = timm.create_model(f"hf-hub:{name}", pretrained=True, num_classes=0).eval()
    return model(
        timm.data.create_transform(**timm.data.resolve_model_data_config(model))(picture)[None]
    )[0]


def samples(picture):
    small = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "patch_size": 4}
    crop = hf.BitImageProcessorPil(size={"shortest_edge": 25}, crop_size=20)
    resnet = hf.ResNetConfig(embedding_size=1, hidden_sizes=[4, 8, 16, 32])
    for name, model, processor in [
        ("dinov2", hf.Dinov2Model(hf.Dinov2Config(image_size=28, **small)), crop),
        (
            "registers",
            hf.Dinov2WithRegistersModel(hf.Dinov2WithRegistersConfig(image_size=28, **small)),
            crop,
        ),
        (
            "vit",
            hf.ViTForImageClassification(
                hf.ViTConfig(image_size=12, intermediate_size=64, **small)
            ),
            hf.ViTImageProcessorPil(size=12),
        ),
        (
            "resnet",
            hf.ResNetForImageClassification(resnet),
            hf.ConvNextImageProcessorPil(size={"shortest_edge": 64}),
        ),
    ]:
        stirred(model).save_pretrained(HERE / "samples" / name)
        processor.save_pretrained(HERE / "samples" / name)
        yield f"samples/{name}", of_transformers(HERE / "samples" / name, picture)

    # With no config file, fsl resizes as an import does.
    model = stirred(torchvision.models.VisionTransformer(12, 4, 2, 1, 16, 64, num_classes=2))
    torch.save(model.state_dict(), HERE / "samples/torchvision_vit.pth")
    model.heads = torch.nn.Identity()
    transform = torchvision.models.ViT_B_16_Weights.DEFAULT.transforms(crop_size=12, resize_size=13)
    yield "samples/torchvision_vit.pth", model(transform(picture)[None])[0]


def main():
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as folder:
        write_picture(Path(folder, "a.bmp"))
        picture = Image.open(Path(folder, "a.bmp")).convert("RGB")
    found = dict(samples(picture))
    for name in PUBLISHED:
        found[name] = (of_timm if name.startswith("timm/") else of_transformers)(name, picture)
    lines = [
        f'"{name}": {json.dumps([round(x, 6) for x in row[::STEP].tolist()])}'
        for name, row in found.items()
    ]
    (HERE / "features.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
