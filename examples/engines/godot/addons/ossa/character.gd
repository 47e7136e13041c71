# The root of a character that came in through Ossa: body shapes, sockets and gear.
#
#   $Hero.set_shape({"heavy": 0.5})
#   $Hero.socket("socket.hand.R").add_child(sword)
#   $Hero.show_gear("coat", false)
extends Spatial

# Filled by the importer. Paths are from this node.
#   shapes     By name: `weight` in the file; `offsets` by [path, bone or -1], in the parent's space;
#              and `targets` by path, each the blend shapes by the weight at which they are full.
#   templates  By name: weights by shape.
#   sockets    Paths by name, with underscores for its dots.
#   gear       By name: `path`, and the names of the patches that it `hides`.
#   patches    Their names.
#   skin       By path, for each surface: the patch at each corner of each face.
export var extras: Dictionary

var _shifts := {}  # How far the shape moves each [path, bone] from where the file has it.
var _file_skins := {}  # By MeshInstance. Other instances share these, so only copies are changed.
var _whole_meshes := {}


func _ready() -> void:
	_hide_patches()


# The node to which something held or worn is added, or null.
func socket(title: String) -> Spatial:
	var path = extras.sockets.get(title.replace(".", "_"))
	return null if path == null else get_node(path) as Spatial


func set_template(title: String) -> void:
	set_shape(extras.templates[title])


# Gives the named shapes those weights and the others 0, even while a clip plays.
func set_shape(weights: Dictionary) -> void:
	for title in weights:
		if not extras.shapes.has(title):
			push_error('no shape "%s"; there are: %s' % [title, extras.shapes.keys()])
			return
	var shifts := {}
	var meshes := {}
	for title in extras.shapes:
		var shape: Dictionary = extras.shapes[title]
		var weight: float = weights.get(title, 0.0)
		for path in shape.targets:
			_set_targets(get_node(path), shape.targets[path], weight)
			meshes[get_node(path)] = true
		for key in shape.offsets:
			shifts[key] = shifts.get(key, Vector3.ZERO) + shape.offsets[key] * (weight - shape.weight)
	for key in shifts:
		_move(get_node(key[0]), key[1], shifts[key] - _shifts.get(key, Vector3.ZERO))
	_shifts = shifts
	for mesh in meshes:
		if mesh.skin != null:
			_rebind(mesh)


# Puts an item on or takes it off, hiding or baring the skin under it.
func show_gear(title: String, shown := true) -> void:
	get_node(extras.gear[title].path).visible = shown
	_hide_patches()


static func _set_targets(mesh: MeshInstance, targets: Dictionary, weight: float) -> void:
	var stops := [0.0] + targets.keys()
	stops.sort()
	for i in range(1, stops.size()):
		var value := weight
		# An in-between peaks at its own stop and is gone by the next on either side.
		if i + 1 < stops.size():
			var next: float = stops[i - 1] if weight < stops[i] else stops[i + 1]
			value = max(0.0, inverse_lerp(next, stops[i], weight))
		mesh.set(targets[stops[i]], value)


# Godot 3 plays a bone's keys on top of its rest, so every clip follows.
static func _move(node: Spatial, bone: int, step: Vector3) -> void:
	if node is Skeleton and bone >= 0:
		var rest: Transform = node.get_bone_rest(bone)
		node.set_bone_rest(bone, Transform(rest.basis, rest.origin + step))
	else:
		node.translation += step


# The blend shapes put the skin where it belongs, so the joints must be bound where the shape moves
# them, or it would be moved twice.
func _rebind(mesh: MeshInstance) -> void:
	var skeleton: Skeleton = mesh.get_node(mesh.skeleton)
	if not _file_skins.has(mesh):
		_file_skins[mesh] = mesh.skin
		mesh.skin = mesh.skin.duplicate()
	var in_file: Skin = _file_skins[mesh]
	var bound := {}
	for bind in in_file.get_bind_count():
		bound[in_file.get_bind_bone(bind)] = in_file.get_bind_pose(bind).basis.inverse()
	for bind in in_file.get_bind_count():
		var back := Vector3.ZERO
		var bone := in_file.get_bind_bone(bind)
		while bone >= 0:
			var shift: Vector3 = _shifts.get([get_path_to(skeleton), bone], Vector3.ZERO)
			back -= _parent_axes(skeleton, bone, bound) * shift
			bone = skeleton.get_bone_parent(bone)
		mesh.skin.set_bind_pose(bind, in_file.get_bind_pose(bind) * Transform(Basis(), back))


# How the space that a bone hangs in lay when the skin was bound.
static func _parent_axes(skeleton: Skeleton, bone: int, bound: Dictionary) -> Basis:
	var parent := skeleton.get_bone_parent(bone)
	if bound.has(parent):
		return bound[parent]
	if bound.has(bone):
		return bound[bone] * skeleton.get_bone_rest(bone).basis.inverse()
	if parent < 0:
		return Basis()
	return _parent_axes(skeleton, parent, bound) * skeleton.get_bone_rest(parent).basis


func _hide_patches() -> void:
	var hidden := {}
	for item in extras.gear.values():
		for patch in item.hides if get_node(item.path).visible else []:
			hidden[extras.patches.find(patch)] = true
	for path in extras.skin:
		var node: MeshInstance = get_node(path)
		var whole: ArrayMesh = _whole_meshes.get(node, node.mesh)
		_whole_meshes[node] = whole
		# A new mesh starts with every blend shape at 0.
		var weights := {}
		for shape in whole.get_blend_shape_count():
			var property := "blend_shapes/" + whole.get_blend_shape_name(shape)
			weights[property] = node.get(property)
		node.mesh = whole if hidden.empty() else _without(whole, extras.skin[path], hidden)
		for property in weights:
			node.set(property, weights[property])


# The mesh less each face whose corners are all in hidden patches.
static func _without(whole: ArrayMesh, patches: Array, hidden: Dictionary) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	mesh.blend_shape_mode = whole.blend_shape_mode
	for shape in whole.get_blend_shape_count():
		mesh.add_blend_shape(whole.get_blend_shape_name(shape))
	for surface in whole.get_surface_count():
		var arrays := whole.surface_get_arrays(surface)
		var corners = arrays[Mesh.ARRAY_INDEX]
		var at: PoolIntArray = patches[surface]
		var kept := []
		for first in range(0, at.size(), 3):
			if not hidden.has_all([at[first], at[first + 1], at[first + 2]]):
				for corner in range(first, first + 3):
					kept.append(corners[corner] if corners else corner)
		# A face with no area keeps a hidden surface's number, by which materials are overridden.
		arrays[Mesh.ARRAY_INDEX] = PoolIntArray(kept if kept else [0, 0, 0])
		var shapes := whole.surface_get_blend_shape_arrays(surface)
		for shape in shapes:
			shape[Mesh.ARRAY_INDEX] = null
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, shapes, 0)
		mesh.surface_set_material(surface, whole.surface_get_material(surface))
	return mesh
