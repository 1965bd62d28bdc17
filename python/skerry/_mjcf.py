"""Describes an MJCF model, as MuJoCo's own compiler has read it."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skerry._core import Shape
from skerry._errors import Error
from skerry._fields import Pose, Settings
from skerry._robot import GROUND_HALF_EXTENTS, Description

try:
    import mujoco
except ImportError as error:
    raise ImportError("MJCF is read by MuJoCo's compiler: install the package `mujoco`") from error
if tuple(map(int, mujoco.__version__.split(".")[:2])) < (3, 12):
    raise ImportError(f"MJCF needs the package `mujoco` from 3.12 on, not {mujoco.__version__}")

Numbers = NDArray[np.float64]
GeomType = mujoco.mjtGeom
ObjectType = mujoco.mjtObj

# Takes the engine's round shapes, which lie along Y, to MuJoCo's along Z. It is (w, x, y, z).
Y_TO_Z = np.array([np.sqrt(0.5), np.sqrt(0.5), 0, 0])
JOINT_TYPES = ("free", "ball", "slider", "hinge")  # In the order of mjtJoint.
JOINT_DRIVES = (int(mujoco.mjtTrn.mjTRN_JOINT), int(mujoco.mjtTrn.mjTRN_JOINTINPARENT))
USUAL_SOLREF = (0.02, 1)
MAX_LAYERS = 31  # The first layer is left to bodies that are added later.


def _pose(position: Numbers, rotation: Numbers) -> Pose:
    return Pose(position=np.array(position), rotation=np.roll(rotation, -1))


def _after(first: Numbers, second: Numbers) -> Numbers:
    product = np.empty(4)
    mujoco.mju_mulQuat(product, first, second)
    return product


def _rotated(rotation: Numbers, vector: Any) -> Numbers:
    result = np.empty(3)
    mujoco.mju_rotVecQuat(result, np.array(vector, np.float64), rotation)
    return result


def _limits(is_limited: Any, bounds: Numbers) -> tuple[float, float] | None:
    return (float(bounds.min()), float(bounds.max())) if is_limited else None


class _Reader:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.notes: list[dict[str, str]] = []
        kinds = zip(model.geom_contype.tolist(), model.geom_conaffinity.tolist(), strict=True)
        self.kinds = [kind for kind in dict.fromkeys(kinds) if kind != (0, 0)]
        if len(self.kinds) > MAX_LAYERS:
            raise Error(f"has more than {MAX_LAYERS} combinations of contype and conaffinity")

    def name(self, kind: Any, index: int) -> str:
        given = mujoco.mj_id2name(self.model, kind, index)
        return str(given or f"{mujoco.mju_type2Str(kind)} {index}")

    def note(self, name: str, text: str) -> None:
        self.notes.append({"name": name, "text": text})

    def note_fields(self, name: str, kind: str, index: int, *fields: str) -> None:
        """For those of the model's fields that are left out, and are not zero."""
        for field in fields:
            if getattr(self.model, f"{kind}_{field}")[index].any():
                self.note(name, f"its {field} is left out")

    def gear(self, actuator: int) -> float:
        return float(self.model.actuator_gear[self.model.actuator_outadr[actuator], 0])

    def reflected(self, joint: int, values: Numbers) -> float:
        """The sum of a field of the joint's actuators, as their gears make the joint feel it."""
        model = self.model
        own = np.isin(model.actuator_trntype, JOINT_DRIVES) & (model.actuator_trnid[:, 0] == joint)
        return float(sum(values[i] * self.gear(int(i)) ** 2 for i in np.flatnonzero(own)))

    def is_on(self, flag: str) -> bool:
        return not self.model.opt.disableflags & int(getattr(mujoco.mjtDisableBit, flag))

    def filter(self, geom: int) -> dict[str, int]:
        """Each combination of contype and conaffinity is a layer, since one match is enough."""
        contype, conaffinity = self.model.geom_contype[geom], self.model.geom_conaffinity[geom]
        meets = [contype & theirs[1] or conaffinity & theirs[0] for theirs in self.kinds]
        return {
            "layers": 2 << self.kinds.index((contype, conaffinity)),
            "mask": 1 + sum(2 << i for i, does in enumerate(meets) if does),
        }

    def terrain(self, field: int) -> Shape:
        model = self.model
        rows, columns = model.hfield_nrow[field], model.hfield_ncol[field]
        x, y, top, _ = model.hfield_size[field]
        heights = top * model.hfield_data[model.hfield_adr[field] :][: rows * columns]
        xs, ys = np.meshgrid(np.linspace(-x, x, columns), np.linspace(-y, y, rows))
        first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
        cell = [0, 1, columns + 1, 0, columns + 1, columns]
        return Shape.mesh(
            np.column_stack([xs.flat, ys.flat, heights]), (first + cell).reshape(-1, 3)
        )

    def shape(self, geom: int, name: str) -> tuple[Shape, Pose] | None:
        model = self.model
        kind, size, data = model.geom_type[geom], model.geom_size[geom], model.geom_dataid[geom]
        position, rotation = model.geom_pos[geom], model.geom_quat[geom]
        pose = _pose(position, rotation)
        if kind == GeomType.mjGEOM_PLANE:
            below = _rotated(rotation, (0, 0, -GROUND_HALF_EXTENTS[2]))
            return Shape.box(GROUND_HALF_EXTENTS), _pose(position + below, rotation)
        if kind == GeomType.mjGEOM_SPHERE:
            return Shape.sphere(size[0]), pose
        if kind == GeomType.mjGEOM_BOX:
            return Shape.box(size), pose
        if kind in (GeomType.mjGEOM_CAPSULE, GeomType.mjGEOM_CYLINDER):
            make = Shape.capsule if kind == GeomType.mjGEOM_CAPSULE else Shape.cylinder
            return make(size[0], size[1]), _pose(position, _after(rotation, Y_TO_Z))
        if kind == GeomType.mjGEOM_ELLIPSOID:
            self.note(name, "an ellipsoid collides as a hull that is close to it")
            return Shape.sphere(1).scaled(size), pose
        if kind == GeomType.mjGEOM_MESH:
            points = model.mesh_vert[model.mesh_vertadr[data] :][: model.mesh_vertnum[data]]
            return Shape.hull(points), pose
        if kind == GeomType.mjGEOM_HFIELD:
            return self.terrain(data), pose
        self.note(name, "a geom of this type is left out")
        return None

    def geometry(self, geom: int) -> dict[str, Any] | None:
        model = self.model
        name = self.name(ObjectType.mjOBJ_GEOM, geom)
        if model.geom_contype[geom] == model.geom_conaffinity[geom] == 0:
            return None
        try:
            placed = self.shape(geom, name)
        except Error as error:
            self.note(name, f"it is left out: {error}")
            return None
        if model.geom_condim[geom] > 3:
            self.note(name, "its torsional and rolling friction are left out")
        if model.geom_margin[geom] or model.geom_gap[geom]:
            self.note(name, "its margin and gap are left out, so it touches at its surface")
        if model.geom_priority[geom]:
            self.note(name, "its priority is left out, so a pair has the greater friction")
        if tuple(model.geom_solref[geom]) != USUAL_SOLREF:
            self.note(name, "its solref is left out, so its contacts are hard and do not bounce")
        self.note_fields(name, "geom", geom, "surfacevel", "adhesion")
        friction = model.geom_friction[geom, 0]
        if model.geom_condim[geom] == 1:
            if (model.geom_friction[model.geom_condim > 1, 0] < friction).any():
                self.note(name, "with a condim of 1, it has only the friction of what it touches")
            friction = 0
        return placed and {
            "name": name,
            "shape": placed[0],
            "pose": placed[1],
            "friction": friction,
            "filter": self.filter(geom),
        }

    def joint(self, joint: int) -> dict[str, Any]:
        model = self.model
        kind = JOINT_TYPES[model.jnt_type[joint]]
        name = self.name(ObjectType.mjOBJ_JOINT, joint)
        dof, address = model.jnt_dofadr[joint], model.jnt_qposadr[joint]
        is_scalar = kind in ("hinge", "slider")
        if model.jnt_actfrclimited[joint]:
            self.note(name, "its actuatorfrcrange holds for each of its actuators alone")
        is_limited = model.jnt_limited[joint] and self.is_on("mjDSBL_LIMIT")
        self.note_fields(name, "jnt", joint, "stiffnesspoly", "actgravcomp")
        self.note_fields(name, "dof", dof, "dampingpoly")
        if is_limited:
            self.note_fields(name, "jnt", joint, "margin")
        return {
            "name": name,
            "type": kind,
            "anchor": np.array(model.jnt_pos[joint]),
            "axis": np.array(model.jnt_axis[joint]) if is_scalar else (0, 0, 1),
            "limits": _limits(is_limited, model.jnt_range[joint]),
            "reference": model.qpos0[address] if is_scalar else 0,
            "stiffness": model.jnt_stiffness[joint],
            "rest": model.qpos_spring[address] if is_scalar else 0,
            "damping": model.dof_damping[dof] + self.reflected(joint, model.actuator_damping),
            "friction": model.dof_frictionloss[dof],
            "armature": model.dof_armature[dof] + self.reflected(joint, model.actuator_armature),
        }

    def link(self, body: int) -> dict[str, Any]:
        model = self.model
        name = self.name(ObjectType.mjOBJ_BODY, body)
        if model.body_mocapid[body] >= 0:
            self.note(name, "a mocap body stays where it starts")
        joints = range(model.body_jntadr[body], model.body_jntadr[body] + model.body_jntnum[body])
        geoms = np.flatnonzero((model.geom_bodyid == body) & self.is_on("mjDSBL_CONTACT"))
        return {
            "name": name,
            "parent": int(model.body_parentid[body]) if body > 0 else None,
            "pose": _pose(model.body_pos[body], model.body_quat[body]),
            "joints": [self.joint(joint) for joint in joints],
            "geometries": [found for geom in geoms if (found := self.geometry(int(geom)))],
            "mass": model.body_mass[body],
            "inertial_frame": _pose(model.body_ipos[body], model.body_iquat[body]),
            "inertia": dict(zip(("xx", "yy", "zz"), model.body_inertia[body], strict=True)),
            "gravity_scale": 1 - model.body_gravcomp[body],
        }

    def why_not_kept(self, index: int) -> str | None:
        model = self.model
        if model.actuator_trntype[index] not in JOINT_DRIVES:
            return "it does not act straight on one joint's coordinate"
        if JOINT_TYPES[model.jnt_type[model.actuator_trnid[index, 0]]] in ("free", "ball"):
            return "it acts on a ball or a free joint"
        if model.opt.disableactuator >> int(model.actuator_group[index]) & 1:
            return "its group is switched off"
        if model.actuator_dyntype[index] != mujoco.mjtDyn.mjDYN_NONE:
            return "it has dynamics of its own"
        bias = model.actuator_biastype[index]
        if (
            model.actuator_gaintype[index] != mujoco.mjtGain.mjGAIN_FIXED
            or bias not in (mujoco.mjtBias.mjBIAS_NONE, mujoco.mjtBias.mjBIAS_AFFINE)
            or (bias and max(model.actuator_biasprm[index, 1:3]) > 0)
        ):
            return "its force is not that of a motor or a servo"
        return None

    def actuator(self, index: int) -> dict[str, Any] | None:
        """Its force on the joint is gear (gain u + b0 + b1 gear x + b2 gear v)."""
        model = self.model
        name = self.name(ObjectType.mjOBJ_ACTUATOR, index)
        if reason := self.why_not_kept(index):
            self.note(name, f"the actuator is left out, with its column of the control: {reason}")
            return None
        joint, gear = model.actuator_trnid[index, 0], self.gear(index)
        bias = model.actuator_biasprm[index, :3] * bool(model.actuator_biastype[index])
        stiffness, damping = abs(bias[1]) * gear**2, abs(bias[2]) * gear**2
        forces = _limits(
            model.actuator_forcelimited[index], gear * model.actuator_forcerange[index]
        )
        if model.jnt_actfrclimited[joint]:
            low, high = model.jnt_actfrcrange[joint]
            forces = (max(forces[0], low), min(forces[1], high)) if forces else (low, high)
        column = model.actuator_ctrladr[index]
        self.note_fields(name, "actuator", index, "delay", "dampingpoly")
        divisor = stiffness or damping or 1
        return {
            "name": name,
            "joint": self.name(ObjectType.mjOBJ_JOINT, joint),
            "setpoint": "position" if stiffness else "velocity" if damping else "force",
            "scale": gear * model.actuator_gainprm[index, 0] / divisor,
            "offset": gear * bias[0] / divisor,
            "stiffness": stiffness,
            "damping": damping,
            "control_limits": _limits(
                model.actuator_ctrllimited[column], model.actuator_ctrlrange[column]
            ),
            "force_limits": forces,
        }

    def mimic(self, index: int) -> dict[str, Any] | None:
        """MuJoCo's polynomial is between the two joints' travels from their references."""
        model = self.model
        follower, leader = model.eq_obj1id[index], model.eq_obj2id[index]
        offset, ratio, *higher = model.eq_data[index, :5]
        if leader < 0 or any(higher):
            return None
        own, theirs = model.qpos0[model.jnt_qposadr[[follower, leader]]]
        return {
            "joint": self.name(ObjectType.mjOBJ_JOINT, follower),
            "leader": self.name(ObjectType.mjOBJ_JOINT, leader),
            "ratio": ratio,
            "offset": own + offset - ratio * theirs,
        }

    def connection(self, index: int) -> dict[str, Any]:
        model = self.model
        ends = int(model.eq_obj1id[index]), int(model.eq_obj2id[index])
        data, upright = model.eq_data[index], np.array([1.0, 0, 0, 0])
        is_weld = bool(model.eq_type[index] == mujoco.mjtEq.mjEQ_WELD)
        if model.eq_objtype[index] == ObjectType.mjOBJ_SITE:
            frames = [_pose(model.site_pos[site], model.site_quat[site]) for site in ends]
            ends = int(model.site_bodyid[ends[0]]), int(model.site_bodyid[ends[1]])
        elif is_weld:
            frames = [_pose(data[3:6], data[6:10]), _pose(data[:3], upright)]
        else:
            frames = [_pose(data[:3], upright), _pose(data[3:6], upright)]
        fields = (
            self.name(ObjectType.mjOBJ_EQUALITY, index),
            *ends,
            *frames,
            bool(is_weld and data[10] > 0),
        )
        return dict(zip(("name", "a", "b", "frame_a", "frame_b", "is_weld"), fields, strict=True))

    def equalities(self) -> dict[str, list[dict[str, Any]]]:
        model = self.model
        found: dict[str, list[dict[str, Any]]] = {"mimics": [], "connections": []}
        for index in range(model.neq):
            name, kind = self.name(ObjectType.mjOBJ_EQUALITY, index), model.eq_type[index]
            if tuple(model.eq_solref[index]) != USUAL_SOLREF:
                self.note(name, "its solref is left out, so it is rigid")
            if not model.eq_active0[index] or not self.is_on("mjDSBL_EQUALITY"):
                self.note(name, "an equality that starts switched off is left out")
            elif kind in (mujoco.mjtEq.mjEQ_CONNECT, mujoco.mjtEq.mjEQ_WELD):
                found["connections"].append(self.connection(index))
            elif kind == mujoco.mjtEq.mjEQ_JOINT and (mimic := self.mimic(index)):
                found["mimics"].append(mimic)
            else:
                self.note(name, "an equality of this kind is left out")
        return found

    def note_the_rest(self) -> None:
        model = self.model
        for kind, count, text in (
            (ObjectType.mjOBJ_TENDON, model.ntendon, "a tendon is left out"),
            (ObjectType.mjOBJ_PAIR, model.npair, "an explicit contact pair is left out"),
            (ObjectType.mjOBJ_FLEX, model.nflex, "a flex is left out"),
            (ObjectType.mjOBJ_SENSOR, model.nsensor, "a sensor is left out"),
            (ObjectType.mjOBJ_PLUGIN, model.nplugin, "a plugin is left out"),
            (ObjectType.mjOBJ_KEY, model.nkey, "a keyframe is left out: see `joint_positions`"),
        ):
            for index in range(count):
                self.note(self.name(kind, index), text)
        if model.opt.density or model.opt.viscosity:
            self.note("option", "the density and viscosity of the air or water are left out")
        if model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_OVERRIDE):
            self.note("option", "the override of contacts' parameters is left out")
        kept = ("GRAVITY", "CONTACT", "LIMIT", "EQUALITY")
        for flag in mujoco.mjtDisableBit.__members__:
            if flag.startswith("mjDSBL_") and flag[7:] not in kept and not self.is_on(flag):
                self.note("option", f"the flag that turns off {flag[7:].lower()} is left out")

    def exclusions(self) -> list[dict[str, int]]:
        """Those of the file, and each mocap body with its children, as for any other parent."""
        model = self.model
        pairs = [(pair >> 16, pair & 0xFFFF) for pair in model.exclude_signature.tolist()]
        parents = model.body_parentid.tolist()
        pairs += [
            (parent, i) for i, parent in enumerate(parents) if model.body_mocapid[parent] >= 0
        ]
        return [{"a": a, "b": b} for a, b in pairs]

    def describe(self) -> Description:
        model = self.model
        description = {
            "links": [self.link(body) for body in range(model.nbody)],
            "actuators": [
                found for index in range(model.nactuator) if (found := self.actuator(index))
            ],
            "exclusions": self.exclusions(),
            **self.equalities(),
        }
        self.note_the_rest()
        return {**description, "notes": self.notes}


def read_mjcf(path: Path) -> tuple[Description, Settings, float]:
    """The model, its settings and its time step."""
    try:
        model = mujoco.MjModel.from_xml_path(str(path))
    except ValueError as error:
        raise Error(f"MuJoCo cannot compile it: {str(error).strip()}") from None
    reader = _Reader(model)
    gravity = model.opt.gravity * reader.is_on("mjDSBL_GRAVITY")
    settings = Settings(gravity=tuple(gravity.tolist()), friction_mixing="maximum")
    return reader.describe(), settings, float(model.opt.timestep)
