"""Reads a USD stage with Pixar's library."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from pxr import Ar, Gf, Sdf, Usd, UsdGeom, UsdShade, UsdSkel

from answer import Answer
from recording import Recording
from shapes import Array, Shape
from usd_materials import Materials, anchored, source_of
from usd_shapes import ShapeReader

DRAWN = Usd.TraverseInstanceProxies()
# An instancer's prototypes are drawn even where they lie below an `over` or a `class`.
PROTOTYPES = Usd.TraverseInstanceProxies(
    Usd.PrimIsActive & Usd.PrimIsLoaded & Usd.PrimHasDefiningSpecifier
)
EVERYTHING = Usd.TraverseInstanceProxies(Usd.PrimIsActive)


def is_round(transforms: Array) -> bool:
    """Whether they scale alike in all directions, to within a thousandth."""
    squares = transforms[:, :3, :3] @ transforms[:, :3, :3].swapaxes(1, 2)
    size = squares[:, :1, :1]
    return bool((abs(squares - size * np.eye(3)) <= 2e-3 * size).all())


class StageWalker:
    def __init__(self, recording: Recording, start: Any) -> None:
        self.recording, self.answer, self.time = recording, recording.answer, start
        self.reader = ShapeReader(self.answer, Materials(self.answer, start))
        self.cache = UsdGeom.XformCache(start)
        self.unchanging: dict[Any, Shape] = {}
        self.keys: dict[Any, Any] = {}
        self.color_primvars: set[str] = set()

    def record(self, stage: Any, time: Any) -> None:
        self.time = time
        self.color_primvars = self.color_primvars or color_primvars(stage, time)
        self.cache.SetTime(time)
        to_y_up = np.diag([*[UsdGeom.GetStageMetersPerUnit(stage)] * 3, 1])
        if UsdGeom.GetStageUpAxis(stage) == "Z":
            to_y_up = to_y_up[[0, 2, 1, 3]] * [[1], [-1], [1], [1]]
        self.answer.facts["from_file"] = to_y_up.ravel().tolist()
        self.place_all(Usd.PrimRange(stage.GetPseudoRoot(), DRAWN), to_y_up[None], (), {})

    def place_all(
        self, below: Any, places: Array, route: tuple[Any, ...], given: dict[str, Array]
    ) -> None:
        """`places` take the prims from where the stage has them. `route` names the instancers that
        lead here, and `given` holds their primvars."""
        prims = iter(below)
        for prim in prims:
            shown = UsdGeom.Imageable(prim)
            if shown and (
                shown.GetVisibilityAttr().Get(self.time) == "invisible"
                or shown.GetPurposeAttr().Get() in ("guide", "proxy")
            ):
                prims.PruneChildren()
            elif prim.IsA(UsdGeom.Gprim):
                placed = np.array(self.cache.GetLocalToWorldTransform(prim)) @ places
                stays_round = prim.IsA(UsdGeom.Sphere) and is_round(placed)
                shape = self.shape_of(prim, given, stays_round)
                self.recording.place((route, prim.GetPath()), shape, placed)
            elif prim.IsA(UsdGeom.PointInstancer):
                prims.PruneChildren()
                self.answer.require("nesting", len(route) + 1)
                self.place_copies(UsdGeom.PointInstancer(prim), places, route, given)

    def shape_of(self, prim: Any, given: dict[str, Array], stays_round: bool) -> Shape:
        """Instances share a shape, unless their materials or inherited primvars differ."""
        if prim.GetPath() not in self.keys:
            subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
            materials = [self.reader.materials.number_of(x.GetPrim()) for x in [prim, *subsets]]
            inherited = [
                (x.GetName(), str(x.Get(self.time)))
                for x in UsdGeom.PrimvarsAPI(prim.GetParent()).FindInheritablePrimvars()
            ]
            original = prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim
            self.keys[prim.GetPath()] = original.GetPath(), *materials, *inherited
        key = self.keys[prim.GetPath()], stays_round, *((k, x.tobytes()) for k, x in given.items())

        def make() -> Shape:
            if key in self.unchanging:
                return self.unchanging[key]
            shape = self.reader.read(prim, self.time, given, stays_round)
            attributes = [
                *prim.GetAuthoredAttributes(),
                *UsdGeom.PrimvarsAPI(prim.GetParent()).FindInheritablePrimvars(),
            ]
            changing = {x.GetName() for x in attributes if x.ValueMightBeTimeVarying()}
            changing = {
                x for x in changing if not x.startswith(("xformOp", "visibility", "extent"))
            }
            if not changing:
                self.unchanging[key] = shape
            elif (
                self.recording.frame > 0
                and (
                    lost := changing
                    & {
                        "widths",
                        "radius",
                        "primvars:displayColor",
                        "primvars:displayOpacity",
                        "primvars:st",
                    }
                )
                and (shape.sizes is None or lost != {"radius"})
            ):
                self.answer.repair("skipped animation", f"{min(lost)} does not change")
            return shape

        return self.recording.shape(key, make)

    def place_copies(
        self, instancer: Any, places: Array, route: tuple[Any, ...], given: dict[str, Array]
    ) -> None:
        prim, time = instancer.GetPrim(), self.time
        kinds = np.array(instancer.GetProtoIndicesAttr().Get(time) or [], int)
        shown = np.flatnonzero(np.array(instancer.ComputeMaskAtTime(time) or [True] * len(kinds)))
        self.answer.require("parts", len(shown) * len(places))
        copies = np.array(instancer.ComputeInstanceTransformsAtTime(time, time)).reshape(-1, 4, 4)
        if len(copies) != len(shown):
            return self.answer.repair(
                "skipped surfaces", f"the arrays of {prim.GetName()} do not fit"
            )
        copies = copies @ np.array(self.cache.GetLocalToWorldTransform(prim))
        varying = {}
        for primvar in UsdGeom.PrimvarsAPI(prim).GetPrimvarsWithAuthoredValues():
            type_name = primvar.GetTypeName()
            if type_name.isArray and (
                type_name.role == "Color" or primvar.GetPrimvarName() in self.color_primvars
            ):
                values = np.array(primvar.ComputeFlattened(time) or [], "f4")
                if len(values):
                    rows = np.minimum(shown, len(values) - 1) * (
                        primvar.GetInterpolation() != "constant"
                    )
                    varying[primvar.GetPrimvarName()] = values.reshape(len(values), -1)[rows]

        # Copies that have the same prototype and the same colours are placed together.
        groups: dict[Any, list[int]] = {}
        for row, look in enumerate(np.column_stack([kinds[shown], *varying.values()]).tolist()):
            groups.setdefault(tuple(look), []).append(row)
        prototypes = instancer.GetPrototypesRel().GetTargets()
        for look, members in sorted(groups.items()):
            original = prim.GetStage().GetPrimAtPath(prototypes[int(look[0])])
            if not original:
                self.answer.repair(
                    "skipped surfaces", f"a prototype of {prim.GetName()} is missing"
                )
                continue
            undo = np.array(self.cache.GetParentToWorldTransform(original).GetInverse())
            own = ((undo @ copies[members])[:, None] @ places).reshape(-1, 4, 4)
            below = Usd.PrimRange(
                original, PROTOTYPES if original.HasDefiningSpecifier() else EVERYTHING
            )
            colors = {name: values[members[0]] for name, values in varying.items()}
            self.place_all(below, own, (*route, (prim.GetPath(), look)), given | colors)


def distinct_prims(stage: Any) -> Iterator[Any]:
    """Every prim, with those of a prototype once however many instances it has."""
    for top in [stage.GetPseudoRoot(), *stage.GetPrototypes()]:
        yield from Usd.PrimRange(top, Usd.PrimIsActive)


def color_primvars(stage: Any, time: Any) -> set[str]:
    """The names of the primvars from which a colour or an opacity may be read."""
    readers = [f"UsdPrimvarReader_float{size}" for size in ("", "3", "4")]
    shaders = (UsdShade.Shader(prim) for prim in distinct_prims(stage))
    names = (source_of(x, "varname") for x in shaders if x and x.GetShaderId() in readers)
    return {"displayColor", "displayOpacity", *(str(name.Get(time)) for name in names if name)}


def time_range(stage: Any) -> tuple[float, float]:
    """The first and last time code of the clip. They are equal if nothing changes."""
    first, last = stage.GetStartTimeCode(), stage.GetEndTimeCode()
    changing = (
        attribute.GetTimeSamples()
        for prim in distinct_prims(stage)
        for attribute in prim.GetAuthoredAttributes()
        if attribute.ValueMightBeTimeVarying()
    )
    if stage.HasAuthoredTimeCodeRange():
        # A spline changes, though it has no samples.
        return first, first if next(changing, None) is None else last
    ends = [time for samples in changing for time in samples[:1] + samples[-1:]]
    return min(ends, default=first), max(ends, default=first)


def bake_skins(stage: Any, interval: Any) -> None:
    """Writes the skinned points to the session layer, so that no file changes."""
    if not any(prim.IsA(UsdSkel.Root) for prim in distinct_prims(stage)):
        return
    stage.SetEditTarget(stage.GetSessionLayer())
    # What lies in an instance cannot be edited, so the instances that hold a skin are made plain.
    while instances := [
        prim
        for prim in Usd.PrimRange(stage.GetPseudoRoot(), Usd.PrimIsActive)
        if prim.IsInstance()
        and any(
            x.GetAuthoredPropertiesInNamespace("primvars:skel")
            or x.GetAuthoredPropertiesInNamespace("skel")
            for x in Usd.PrimRange(prim, EVERYTHING)
        )
    ]:
        for prim in instances:
            prim.SetInstanceable(False)
    prims = list(Usd.PrimRange(stage.GetPseudoRoot(), Usd.PrimIsActive))
    for prim in prims:  # Files from before USD 21 bind skins without naming the schema.
        if prim.GetAuthoredPropertiesInNamespace(
            "primvars:skel"
        ) or prim.GetAuthoredPropertiesInNamespace("skel"):
            UsdSkel.BindingAPI.Apply(prim)
    for prim in [prim for prim in prims if prim.IsA(UsdSkel.Root)]:
        UsdSkel.BakeSkinning(UsdSkel.Root(prim), interval)


def note_files(stage: Any, time: Any, answer: Answer) -> None:
    faults = stage.GetCompositionErrors()
    for fault in faults[:10]:
        answer.repair("missing file", " ".join(str(fault).split())[:200])
    for layer in stage.GetUsedLayers():
        if not layer.realPath:
            continue
        answer.depend_on(Ar.SplitPackageRelativePathOuter(layer.realPath)[0])
        for name in layer.GetCompositionAssetDependencies() if faults else []:
            file = os.path.normpath(os.path.join(os.path.dirname(layer.realPath), name))
            if "://" not in name and not os.path.exists(file):
                answer.depend_on(file)
    for prim in distinct_prims(stage):
        for attribute in prim.GetAuthoredAttributes():
            if attribute.GetTypeName() == Sdf.ValueTypeNames.Asset:
                answer.mention(anchored(attribute, time))


def convert(path: str, answer: Answer) -> None:
    stage = Usd.Stage.Open(path)
    first, last = time_range(stage)
    start = Usd.TimeCode(first)
    note_files(stage, start, answer)
    bake_skins(stage, Gf.Interval(first, last if answer.clips == "read" else first))
    recording = Recording(answer)
    walker = StageWalker(recording, start)
    walker.record(stage, start)
    for frame in recording.frames(first, last, stage.GetTimeCodesPerSecond()):
        walker.record(stage, Usd.TimeCode(frame))
    recording.send("stage")
