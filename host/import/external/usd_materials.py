"""UsdPreviewSurface materials, as usd.cpp takes them."""

import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from answer import Answer

# The specification's inputs, and their defaults.
SURFACE_INPUTS: dict[str, Any] = {
    "diffuseColor": (0.18, 0.18, 0.18),
    "emissiveColor": (0, 0, 0),
    "normal": (0, 0, 1),
    "metallic": 0,
    "roughness": 0.5,
    "clearcoat": 0,
    "clearcoatRoughness": 0.01,
    "opacity": 1,
    "opacityThreshold": 0,
    "ior": 1.5,
    "occlusion": 1,
}


def source_of(shader: Any, name: str) -> Any:
    """The attribute that gives an input its value, through any node graphs."""
    given = shader.GetInput(name)
    return next(iter(given.GetValueProducingAttributes()), None) if given else None


def value_of(shader: Any, name: str, default: Any) -> Any:
    source = source_of(shader, name)
    value = source.Get() if source else None
    return default if value is None else value


class Materials:
    def __init__(self, answer: "Answer") -> None:
        self.answer = answer
        self.all = answer.facts["materials"] = []
        self.numbers: dict[str, int] = {}
        self.images: dict[str, dict[str, Any]] = {}

    def number_of(self, prim: Any) -> int:
        """-1 without a material that we can read."""
        from pxr import UsdShade

        material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial("preview")[0]
        if not material:
            return -1
        path = str(material.GetPath())
        if path not in self.numbers:
            surface = material.ComputeSurfaceSource()[0]
            known = surface and surface.GetShaderId() == "UsdPreviewSurface"
            self.numbers[path] = len(self.all) if known else -1
            if known:
                self.all.append(self.convert(surface, material.GetPrim().GetName()))
            else:
                self.answer.repair("skipped material", f"{path} has no UsdPreviewSurface")
        return self.numbers[path]

    def convert(self, surface: Any, name: str) -> dict[str, Any]:
        material: dict[str, Any] = {"name": name, "maps": {}}
        for key, default in SURFACE_INPUTS.items():
            is_color = isinstance(default, tuple)
            node, kind, output = self.node_at(surface, key)
            if kind == "UsdUVTexture":
                channel = 0 if is_color else max("rgba".find(output), 0)
                material["maps"][key] = self.texture(node, material) | {"channel": channel}
                scale = value_of(node, "scale", (1, 1, 1, 1))
                value: Any = list(scale)[:3] if is_color else scale[channel]
            elif kind.startswith("UsdPrimvarReader") and key == "diffuseColor":
                material["colors"], value = str(value_of(node, "varname", "")), (1, 1, 1)
            else:
                if node:
                    self.answer.repair("skipped texture", f"{key} of {name} comes from {kind}")
                value = value_of(surface, key, default)
            material[key] = list(value)[:3] if is_color else float(value)
        return material

    def node_at(self, shader: Any, name: str) -> tuple[Any, str, str]:
        """The node that an input is connected to, its kind, and its output."""
        from pxr import UsdShade

        source = source_of(shader, name)
        if not source or source.GetNamespace() != "outputs":
            return None, "", ""
        node = UsdShade.Shader(source.GetPrim())
        return node, node.GetShaderId() or "", source.GetBaseName()

    def texture(self, texture: Any, material: dict[str, Any]) -> dict[str, Any]:
        transform = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]
        node, kind, _ = self.node_at(texture, "st")
        if kind == "UsdTransform2d":
            x, y = value_of(node, "scale", (1, 1))
            angle = math.radians(value_of(node, "rotation", 0))
            cos, sin = math.cos(angle), math.sin(angle)
            transform = [
                x * cos,
                x * sin,
                -y * sin,
                y * cos,
                *value_of(node, "translation", (0, 0)),
            ]
            node, kind, _ = self.node_at(node, "in")
        uvs = str(value_of(node, "varname", "st")) if node else "st"
        if material.setdefault("uvs", uvs) != uvs:
            self.answer.repair("missing texture coordinates", f"{material['name']} has two sets")
        wrap = [
            str(value_of(texture, key, "")).replace("useMetadata", "") for key in ("wrapS", "wrapT")
        ]
        image = self.image(value_of(texture, "file", None))
        return {"image": image, "wrap": [x or "repeat" for x in wrap], "transform": transform}

    def image(self, asset: Any) -> dict[str, Any]:
        """One in a package is sent. shadecast reads the others itself."""
        from pxr import Ar

        path = (asset.resolvedPath or asset.path) if asset else ""
        if path not in self.images:
            self.images[path] = {"name": path}
            if asset and Ar.IsPackageRelativePath(asset.resolvedPath):
                self.answer.depend_on(Ar.SplitPackageRelativePathOuter(path)[0])
                content = Ar.GetResolver().OpenAsset(Ar.ResolvedPath(path)).GetBuffer()
                self.images[path]["bytes"] = self.answer.add(bytes(content))
        return self.images[path]
