"""Runs the programs on shaders and scenes that a test writes."""

import functools
import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHADECAST_BUILD", ROOT / "build")).resolve()

# Two units square, facing +Z, with uv (0, 0) at the bottom left.
SQUARE = (
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n"
    "f 1/1/1 2/2/1 3/3/1 4/4/1\n"
)


@functools.cache
def cuda_programs() -> list[Path]:
    """The simulator, which also compiles each shader with NVRTC, and a GPU where there is one."""
    if compiled := os.environ.get("SHADECAST_PTX"):  # Set by `./dev test-ptx`.
        return [Path(compiled) / "shadecast"]
    machine = json.loads(subprocess.check_output([BUILD / "shadecast", "info", "--json"]))
    programs = [BUILD / "shadecast-sim"] + [BUILD / "shadecast"] * bool(machine["gpus"])
    return [program for program in programs if program.exists()]


def program(fragment: str, declarations: str = "", vertex: str = "") -> str:
    """A CGPROGRAM whose fragment function has the body `fragment`."""
    return f"""CGPROGRAM
      #pragma vertex vert
      #pragma fragment frag
      #include "UnityCG.cginc"
      {declarations}
      struct Between {{ float4 pos : SV_POSITION; float2 uv : TEXCOORD0; float3 world : TEXCOORD1;
                        float3 normal : NORMAL; float4 extra : COLOR; }};
      Between vert(appdata_full v) {{
        Between o = (Between)0;
        o.uv = v.texcoord;
        o.world = mul(unity_ObjectToWorld, v.vertex);
        o.normal = UnityObjectToWorldNormal(v.normal);
        {vertex}
        o.pos = UnityObjectToClipPos(v.vertex);
        return o;
      }}
      fixed4 frag(Between i, float facing : VFACE) : SV_Target {{ {fragment} }}
      ENDCG"""


def shader(body: str, properties: str = "") -> str:
    return f'Shader "Test" {{ Properties {{ {properties} }} SubShader {{ {body} }} }}'


def unlit(fragment: str, declarations: str = "", properties: str = "", state: str = "") -> str:
    return shader(f"Pass {{ {state} {program(fragment, declarations)} }}", properties)


def flat_scene(properties: dict | None = None, width: int = 8, height: int = 8) -> dict:
    """The square fills the picture's height. Colours come out as the shader gives them."""
    return {
        "image": {"width": width, "height": height, "samples": 1, "color_space": "gamma"},
        "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "ortho_height": 2},
        "materials": {"it": {"shader": "test.shader", "properties": properties or {}}},
        "objects": [{"file": "square.obj", "material": "it"}],
    }


def assert_same(actual: np.ndarray, expected: np.ndarray, outliers: float = 0.0) -> None:
    """Within one level, but for that share of the pixels."""
    wrong = np.abs(actual - np.asarray(expected)).max(-1) > 1
    assert wrong.mean() <= outliers, f"{wrong.sum()} differ, such as {actual[wrong][0]}"


class Runner:
    def __init__(self, folder: Path, cache: Path) -> None:
        self.folder = folder
        self.environment = os.environ | {"SHADECAST_CACHE": str(cache)}
        self.messages = ""
        self.write("square.obj", SQUARE)

    def write(self, name: str, content: str | bytes | np.ndarray) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content.astype(np.uint8)).save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *arguments: object, status: int = 0, executable: Path | None = None) -> str:
        """Returns standard output, and keeps standard error in `messages`."""
        done = subprocess.run(
            [executable or BUILD / "shadecast", *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            check=False,
        )
        self.messages = done.stderr.decode(errors="replace")
        assert done.returncode == status, self.messages
        return done.stdout.decode()

    def read(self, name: str) -> np.ndarray:
        return np.atleast_3d(Image.open(self.folder / name)).astype(int)

    def render_on_cpu(self, scene: dict, *options: object) -> np.ndarray:
        self.write("scene.json", json.dumps(scene))
        self.run("render", "scene.json", "-o", "out.png", "--backend", "cpu", *options)
        return self.read("out.png")

    def render(self, scene: dict, *options: object, exactly: bool = False) -> np.ndarray:
        """The CPU's picture, which every CUDA back end must give too, in each pass."""
        picture = self.render_on_cpu(scene, *options)
        for executable in cuda_programs():
            command = ["render", "scene.json", "-o", "cuda.png", "--backend", "cuda", *options]
            self.run(*command, executable=executable)
            assert not exactly or np.array_equal(self.read("cuda.png"), picture)
            for path in self.folder.glob("cuda*.png"):
                # Rays that graze an edge may fall either way.
                reference = self.read(path.name.replace("cuda", "out"))
                assert_same(self.read(path.name), reference, outliers=0.002)
                path.unlink()
        return picture

    def refusal(self, source: str | bytes, *options: object) -> str:
        """The message for a shader that cannot be drawn."""
        self.write("test.shader", source)
        command = ["render", "square.obj", "--shader", "test.shader", "-o", "no.png", *options]
        self.run(*command, status=1)
        assert not (self.folder / "no.png").exists()
        return self.messages
