"""Plays a BVH file, sharing no code with Ossa."""

import numpy as np


def rotation(axis, degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.tile(np.eye(3), (len(degrees), 1, 1))
    matrix[:, a, a], matrix[:, a, b], matrix[:, b, a], matrix[:, b, b] = c, -s, s, c
    return matrix


def joint_positions(path):
    """For each joint's name, its position on every frame."""
    hierarchy, motion = path.read_text().split("MOTION")
    columns = iter(np.array([row.split() for row in motion.strip().splitlines()[2:]], float).T)
    frames = int(motion.split()[1])
    stack, positions = [(np.tile(np.eye(3), (frames, 1, 1)), np.zeros((frames, 3)))], {}
    for word, *rest in map(str.split, hierarchy.strip().splitlines()):
        if word in ("ROOT", "JOINT"):
            name = rest[0]
        elif word == "{":
            stack.append(stack[-1])
        elif word == "}":
            stack.pop()
        elif word == "OFFSET":
            offset = np.tile(np.array(rest, float), (frames, 1))
        elif word == "CHANNELS":
            turn, place = stack[-2]
            own = turn
            for channel in rest[1:]:
                if channel.endswith("position"):
                    offset[:, "XYZ".index(channel[0])] += next(columns)
                else:
                    own = own @ rotation("XYZ".index(channel[0]), next(columns))
            positions[name] = place + np.einsum("fij,fj->fi", turn, offset)
            stack[-1] = (own, positions[name])
    return positions
