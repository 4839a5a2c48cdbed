"""UsdPreviewSurface materials, as converted_materials.cpp takes them."""

import copy
import os
from typing import Any, ClassVar

import numpy as np
from pxr import Ar, Sdf, UsdShade

from answer import Answer
from shapes import Array

MAX_UV_SETS = 4
# The specification's inputs, with our names for them and their defaults.
SURFACE_INPUTS: dict[str, tuple[str, Any]] = {
    "diffuseColor": ("color", (0.18, 0.18, 0.18)),
    "emissiveColor": ("emission", (0, 0, 0)),
    "specularColor": ("specular_tint", (0, 0, 0)),
    "normal": ("normal", (0, 0, 1)),
    "metallic": ("metallic", 0),
    "roughness": ("roughness", 0.5),
    "clearcoat": ("coat", 0),
    "clearcoatRoughness": ("coat_roughness", 0.01),
    "opacity": ("opacity", 1),
    "occlusion": ("occlusion", 1),
}


def source_of(shader: Any, name: str) -> Any:
    """The attribute that gives an input its value, through any node graphs."""
    given = shader.GetInput(name)
    return next(iter(given.GetValueProducingAttributes()), None) if given else None


def node_at(shader: Any, name: str) -> tuple[Any, str, str]:
    """The node that an input is connected to, its kind, and its output."""
    source = source_of(shader, name)
    if not source or source.GetNamespace() != "outputs":
        return None, "", ""
    node = UsdShade.Shader(source.GetPrim())
    return node, node.GetShaderId() or "", source.GetBaseName()


def anchored(attribute: Any, time: Any) -> str:
    """An asset attribute's path, made absolute by the layer that holds it."""
    asset = attribute.Get(time)
    if not isinstance(asset, Sdf.AssetPath):
        return str(asset or "")
    if asset.resolvedPath or not asset.path:
        return str(asset.resolvedPath)
    layer = next(iter(attribute.GetPropertyStack(time))).layer
    if layer.GetFileFormat().IsPackage() or Ar.IsPackageRelativePath(layer.identifier):
        package = Ar.SplitPackageRelativePathOuter(layer.realPath)[0]
        return str(Ar.JoinPackageRelativePath(package, os.path.normpath(asset.path)))
    if "://" in asset.path or "\\" in asset.path or asset.path[1:2] == ":":
        return str(asset.path)
    return os.path.normpath(os.path.join(os.path.dirname(str(layer.realPath)), str(asset.path)))


class Materials:
    UNBOUND: ClassVar[dict[str, Any]] = {
        "uv_sets": [""],
        "colors": "displayColor",
        "color_primvar": ["displayColor", 1],
        "opacity_primvar": ["displayOpacity", 1],
    }

    def __init__(self, answer: Answer, time: Any) -> None:
        self.answer, self.time = answer, time
        self.all: list[dict[str, Any]] = answer.facts["materials"]
        self.numbers: dict[Any, int] = {}
        self.bound: dict[Any, int] = {}
        self.images: dict[str, dict[str, Any]] = {}

    def number_of(self, prim: Any) -> int:
        """-1 without a material that we can read."""
        if prim.GetPath() not in self.bound:
            bound = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial
            material = bound("preview")[0] or bound("full")[0]
            self.bound[prim.GetPath()] = self.use(material.GetPrim()) if material else -1
        return self.bound[prim.GetPath()]

    def use(self, prim: Any) -> int:
        # The instances of a prototype share its material, unless they can set its inputs.
        path = (prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim).GetPath()
        if path not in self.numbers:
            surface = UsdShade.Material(prim).ComputeSurfaceSource()[0]
            if surface and surface.GetShaderId() == "UsdPreviewSurface":
                self.numbers[path] = self.answer.append(
                    "materials", self.convert(surface, prim.GetName())
                )
            else:
                self.numbers[path] = -1
                self.answer.repair("skipped material", f"{prim.GetPath()} has no UsdPreviewSurface")
        return self.numbers[path]

    def has_maps(self, number: int) -> bool:
        return number >= 0 and bool(self.all[number]["maps"])

    def translucent(self) -> int:
        """The default material, blended by its vertices' alpha."""
        if "translucent" not in self.numbers:
            material = self.UNBOUND | {"name": "displayOpacity", "is_pbr": False, "blends": True}
            self.numbers["translucent"] = self.answer.append("materials", material | {"maps": {}})
        return self.numbers["translucent"]

    def tiled(self, number: int, centres: Array) -> Array:
        """For faces with these UV centres, copies of a material that each read one UDIM tile."""
        cells = np.clip(np.floor(centres), 0, [9, 99]).astype(int)
        tiles, which = np.unique(cells @ [1, 10], return_inverse=True)
        for tile in map(int, tiles):
            if (number, tile) in self.numbers:
                continue
            material = copy.deepcopy(self.all[number])
            for texture in material["maps"].values():
                if name := texture.pop("tiles", None):
                    texture["image"] = self.image(name.replace("<UDIM>", str(1001 + tile)))
                    texture["wrap"] = ["clamp", "clamp"]
                    texture["transform"][4:] = -(tile % 10), -(tile // 10)
            self.numbers[number, tile] = self.answer.append("materials", material)
        return np.array([self.numbers[number, tile] for tile in tiles], int)[which]

    def note_changes(self, source: Any, name: str) -> None:
        if source and source.ValueMightBeTimeVarying() and self.answer.clips == "read":
            self.answer.repair("skipped animation", f"the material input {name} does not change")

    def value_of(self, shader: Any, name: str, default: Any) -> Any:
        source = source_of(shader, name)
        if source and source.GetNamespace() == "outputs":
            source = shader.GetInput(name).GetAttr()
        self.note_changes(source, name)
        value = source.Get(self.time) if source else None
        return default if value is None else value

    def convert(self, surface: Any, name: str) -> dict[str, Any]:
        material: dict[str, Any] = {"name": name, "maps": {}, "uv_sets": [], "colors": name}
        material |= {"color_primvar": ["", 1], "opacity_primvar": ["", 1]}
        is_specular = self.value_of(surface, "useSpecularWorkflow", 0)
        for key, (ours, default) in SURFACE_INPUTS.items():
            if key == ("metallic" if is_specular else "specularColor"):
                continue
            node, kind, output = node_at(surface, key)
            value = self.value_of(surface, key, (1, 1, 1) if node and ours == "color" else default)
            if kind == "UsdUVTexture":
                channel = "rgba".index(output) if output in [*"rgba"] else None
                self.add_map(material, ours, node, channel)
                if (fallback := self.value_of(node, "fallback", None)) is not None:
                    value = list(fallback)[:3] if channel is None else fallback[channel]
            elif kind.startswith("UsdPrimvarReader") and ours in ("color", "opacity"):
                fallback = np.ravel(self.value_of(node, "fallback", value))[:3].tolist()
                material[f"{ours}_primvar"] = [str(self.value_of(node, "varname", "")), fallback]
                material["blends"], value = ours == "opacity", 1
            elif node:
                self.answer.repair("skipped texture", f"{key} of {name} comes from {kind}")
            elif key == "normal" and tuple(value)[:2] != (0, 0):
                self.answer.repair("approximated material", f"the constant normal of {name}")
            material[ours] = np.resize(np.array(value, float), np.shape(default)).tolist()
        material["colors"] = repr([material["color_primvar"], material["opacity_primvar"]])
        material["alpha_cutoff"] = float(self.value_of(surface, "opacityThreshold", 0))
        material["ior"] = float(self.value_of(surface, "ior", 1.5))
        if is_specular:
            # specularColor is the reflectance itself, and a tint multiplies that of this index.
            material["ior"], reflectance = 1.5, 0.04
            material["specular_tint"] = [x / reflectance for x in material["specular_tint"]]
            if texture := material["maps"].get("specular_tint"):
                for key in "scale", "bias":
                    texture[key][:3] = [x / reflectance for x in texture[key][:3]]
        if node_at(surface, "displacement")[0] or self.value_of(surface, "displacement", 0):
            self.answer.repair("skipped displacement", f"material {name}")
        material["uv_sets"] = material["uv_sets"] or [""]
        return material

    def add_map(
        self, material: dict[str, Any], key: str, texture: Any, channel: int | None
    ) -> None:
        transform = np.eye(3)
        node, kind, _ = node_at(texture, "st")
        for _depth in range(self.answer.limits["nesting"]):
            if kind != "UsdTransform2d":
                break
            x, y = self.value_of(node, "scale", (1, 1))
            angle = np.radians(self.value_of(node, "rotation", 0))
            cos, sin, shift = (
                np.cos(angle),
                np.sin(angle),
                self.value_of(node, "translation", (0, 0)),
            )
            transform = (
                np.array([[x * cos, x * sin, 0], [-y * sin, y * cos, 0], [*shift, 1]]) @ transform
            )
            node, kind, _ = node_at(node, "in")
        uvs, sets = str(self.value_of(node, "varname", "st")) if node else "st", material["uv_sets"]
        if uvs not in sets:
            if len(sets) == MAX_UV_SETS:
                return self.answer.repair(
                    "skipped texture", f"{material['name']} reads a fifth UV set"
                )
            sets.append(uvs)

        source = source_of(texture, "file")
        self.note_changes(source, "file")
        file = anchored(source, self.time) if source else ""
        space = self.value_of(texture, "sourceColorSpace", "auto")
        if space == "auto" and source:
            space = source.GetColorSpace()
        converted = material["maps"][key] = {
            "uv_set": sets.index(uvs),
            "channel": channel,
            "wrap": [str(self.value_of(texture, x, "repeat")) for x in ("wrapS", "wrapT")],
            "transform": transform[:, :2].ravel().tolist(),
            "scale": list(self.value_of(texture, "scale", (1, 1, 1, 1))),
            "bias": list(self.value_of(texture, "bias", (0, 0, 0, 0))),
            "srgb": {"srgb": True, "raw": False}.get(str(space).lower()),
        }
        # Many writers leave out the scale and bias that unpack a normal map.
        if (
            key == "normal"
            and converted["scale"][:3] == [1] * 3
            and converted["bias"][:3] == [0] * 3
        ):
            converted["scale"], converted["bias"] = [2, 2, 2, 1], [-1, -1, -1, 0]
        if "<UDIM>" in file:
            converted["tiles"], material["udim_set"] = file, uvs
        else:
            converted["image"] = self.image(file)

    def image(self, path: str) -> dict[str, Any]:
        """One in a package is sent. shadecast reads the others itself."""
        if path not in self.images:
            self.images[path] = {"name": path}
            if Ar.IsPackageRelativePath(path):
                self.answer.depend_on(Ar.SplitPackageRelativePathOuter(path)[0])
                if asset := Ar.GetResolver().OpenAsset(Ar.ResolvedPath(path)):
                    self.images[path]["bytes"] = self.answer.add(bytes(asset.GetBuffer()))
                else:
                    self.images[path]["name"] = Ar.SplitPackageRelativePathInner(path)[1]
        return self.images[path]
