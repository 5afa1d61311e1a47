"""Students for the load benchmark: they open pages and work the controls, without a browser."""

import json

import numpy as np

from tests.support.session import Session


class StockStudent(Session):
    async def open(self, address=""):
        first, *_ = await self.run()
        self.slider = first.new_element.slider.id

    async def act(self, rng):
        moved = {"id": self.slider, "double_array_value": {"data": [rng.integers(181)]}}
        await self.run(widget_states={"widgets": [moved]})


class Student(Session):
    async def open(self, address):
        name, _, query = address.partition("?")
        self.read(await self.run(page_name=name, query_string=query))

    async def ask(self, **changes):
        request = {"serial": self.answer["serial"] + 1, "state": self.answer["state"] | changes}
        widget = {"id": self.stage_id, "json_value": json.dumps({"request": request})}
        deltas = await self.run(
            page_script_hash=self.page_hash,
            fragment_id=self.fragment_id,
            widget_states={"widgets": [widget]},
        )
        self.read(deltas)
        if self.answer["serial"] != request["serial"]:
            raise RuntimeError("the answer is to another request")

    async def act(self, rng):
        """Work any one control. A scrubber needs no server, but is sent here all the same."""
        moves = list(self.moves(rng))
        await self.ask(**moves[rng.integers(len(moves))] if moves else {})

    def read(self, deltas):
        for delta in deltas:
            stage = delta.new_element.bidi_component
            if stage.component_name == "latent_lab_stage":
                self.stage_id, self.fragment_id = stage.id, delta.fragment_id
                end = 4 + int.from_bytes(stage.bytes[:4], "little")
                self.answer, self.arrays = json.loads(stage.bytes[4:end]), stage.bytes[end:]
                if "could not be drawn" in self.answer["problem"]:
                    raise RuntimeError(f"a page failed at {self.answer['state']}")
                return
        raise RuntimeError("no stage came")

    def numbers(self, part):
        if isinstance(part, list):
            return np.array(part)
        return np.frombuffer(self.arrays, "<f4", np.prod(part["shape"]), part["at"])

    def handles(self, panel=None):
        panel = panel or (self.answer["scene"] or {}).get("picture", {})
        for inner in panel.get("panels", ()):
            yield from self.handles(inner)
        yield from (m for m in panel.get("marks", ()) if m["kind"] == "Handle" and m["low"])

    def moves(self, rng):
        for handle in list(self.handles())[:3]:
            at = rng.uniform(self.numbers(handle["low"]), self.numbers(handle["high"]))
            yield {handle["control"]: f"{at[0]:.4g},{at[1]:.4g}"}
        for control in self.answer["controls"]:
            name, kind = control["name"], control["kind"]
            if kind in ("slider", "scrubber"):
                yield {name: f"{rng.choice(self.numbers(control['values'])):.6g}"}
            elif kind == "choice":
                yield {name: str(rng.choice([key for key, _ in control["options"]]))}
            elif kind == "toggle":
                yield {name: str(rng.integers(2))}
        if "seed" in self.answer["names"]:
            yield {"seed": str(int(self.answer["state"].get("seed", 0)) + 1)}
