# Godot 3 drops a glTF's extras and custom attributes. This reads Ossa's from the file, and says
# them again in terms of the scene that Godot made of it. docs/gltf.md lists them.
tool
extends Reference

const VERSION := 1
const HEADER_BYTES := 12
const READERS := {5121: "get_8", 5123: "get_16", 5125: "get_32", 5126: "get_float"}

var _file := File.new()
var _json: Dictionary
var _data_start: int
var _root: Node
var _ignored := RegEx.new()
var _bones := {}  # [skeleton, bone] by plain name.
var _nodes := {}  # By plain name.


func _init(glb: String, root: Node) -> void:
	_root = root
	_ignored.compile("[^a-z0-9]|(?<![0-9])0+")
	_file.open(glb, File.READ)
	_file.seek(HEADER_BYTES)
	var length := _file.get_32()
	_file.get_32()
	_json = parse_json(_file.get_buffer(length).get_string_from_utf8())
	_data_start = _file.get_position() + 8
	for child in root.get_children():
		_list(child)


# See `extras` in character.gd.
func read() -> Dictionary:
	var stated := _ossa(_json)
	var extras := {"shapes": {}, "templates": {}, "sockets": {}, "gear": {}, "skin": {}}
	extras.patches = stated.get("patches", [])
	if stated.get("version", VERSION) > VERSION:
		push_error("Ossa's extras are version %d; this reads %d" % [stated.version, VERSION])
		return extras
	var morphs: Array = stated.get("morphs", [])
	for morph in morphs:
		if morph.kind == "shape":
			extras.shapes[morph.name] = _read_shape(morph)
	for template in stated.get("templates", []):
		extras.templates[template.name] = template.get("shape", {})
	for node in _json.get("nodes", []):
		var ours = _nodes.get(_plain(node.get("name", "")))
		if ours != null and _ossa(node).get("socket", false):
			extras.sockets[node.name] = _root.get_path_to(ours)
		if ours is MeshInstance and node.has("mesh"):
			_read_mesh(_json.meshes[node.mesh], ours, morphs, extras)
	return extras


static func _ossa(holder: Dictionary) -> Dictionary:
	var extras = holder.get("extras")
	return extras.get("ossa", {}) if extras is Dictionary else {}


# Godot respells names, but keeps their letters and numbers, less leading zeros.
func _plain(name: String) -> String:
	return _ignored.sub(name.to_lower(), "", true)


func _list(node: Node) -> void:
	_nodes[_plain(node.name)] = node
	if node is Skeleton:
		for bone in node.get_bone_count():
			_bones[_plain(node.get_bone_name(bone))] = [node, bone]
	for child in node.get_children():
		_list(child)


func _read_shape(morph: Dictionary) -> Dictionary:
	var offsets := {}
	for joint in morph.get("jointOffsets", []):
		var name := _plain(_json.nodes[joint.node].name)
		var place: Array = _bones.get(name, [_nodes.get(name), -1])
		if place[0] != null:
			var key := [_root.get_path_to(place[0]), place[1]]
			offsets[key] = Vector3(joint.offset[0], joint.offset[1], joint.offset[2])
	return {"weight": morph.get("weight", 0.0), "offsets": offsets, "targets": {}}


func _read_mesh(mesh: Dictionary, ours: MeshInstance, morphs: Array, extras: Dictionary) -> void:
	var path := _root.get_path_to(ours)
	for target in _ossa(mesh).get("targets", []):
		var morph: Dictionary = morphs[target.morph]
		if morph.kind != "shape":
			continue
		var property: String = "blend_shapes/" + ours.mesh.get_blend_shape_name(target.target)
		var targets: Dictionary = extras.shapes[morph.name].targets
		targets[path] = targets.get(path, {})
		targets[path][target.get("fullAt", 1.0)] = property
		_remove_tracks("%s:%s" % [path, property])
	if _ossa(mesh).has("wear"):
		var hides: Array = _ossa(mesh).wear.get("hides", [])
		extras.gear[mesh.get("name", ours.name)] = {"path": path, "hides": hides}
	elif mesh.primitives[0].attributes.has("_PATCH"):
		extras.skin[path] = []
		for primitive in mesh.primitives:
			extras.skin[path].append(_corner_patches(primitive))


# Godot may renumber vertices, but keeps the faces in their order.
func _corner_patches(primitive: Dictionary) -> PoolIntArray:
	var patches := _read_integers(primitive.attributes["_PATCH"])
	var corners := _read_integers(primitive.indices)
	for corner in corners.size():
		corners[corner] = patches[corners[corner]]
	return PoolIntArray(corners)


func _read_integers(index: int) -> Array:
	var accessor: Dictionary = _json.accessors[index]
	var view: Dictionary = _json.bufferViews[accessor.bufferView]
	var start := _data_start + int(view.get("byteOffset", 0) + accessor.get("byteOffset", 0))
	var values := []
	_file.seek(start)
	for i in int(accessor.count):
		if view.has("byteStride"):
			_file.seek(start + i * int(view.byteStride))
		values.append(int(_file.call(READERS[int(accessor.componentType)])))
	return values


# glTF keys all of a mesh's targets or none, so a clip may be holding a shape at its old weight.
func _remove_tracks(path: String) -> void:
	var player: AnimationPlayer = _root.get_node_or_null("AnimationPlayer")
	for name in player.get_animation_list() if player != null else []:
		var clip := player.get_animation(name)
		var track: int = clip.find_track(path)
		if track >= 0:
			clip.remove_track(track)
