# Drives each character that jobs.json names through the Godot example, and records what it shows.
extends "play.gd"

const SAMPLE_STEP = 23


func meshes_below(node):
	var meshes = [node] if node is MeshInstance else []
	for child in node.get_children():
		meshes += meshes_below(child)
	return meshes


func count_faces(scene):
	var corners = 0
	for it in meshes_below(scene):
		for surface in it.mesh.get_surface_count():
			var indices = it.mesh.surface_get_array_index_len(surface)
			corners += indices if indices > 0 else it.mesh.surface_get_array_len(surface)
	return corners / 3


# Some vertices, morphed and skinned as Godot's renderer would: a server has none.
func sample_skin(it, surface):
	var skeleton = it.get_node(it.skeleton)
	var arrays = it.mesh.surface_get_arrays(surface)
	var shapes = it.mesh.surface_get_blend_shape_arrays(surface)
	var points = []
	for v in range(0, arrays[Mesh.ARRAY_VERTEX].size(), SAMPLE_STEP):
		var base = arrays[Mesh.ARRAY_VERTEX][v]
		var morphed = base
		for shape in shapes.size():
			var weight = it.get("blend_shapes/" + it.mesh.get_blend_shape_name(shape))
			morphed += weight * (shapes[shape][Mesh.ARRAY_VERTEX][v] - base)
		var at = Vector3.ZERO
		for i in range(4 * v, 4 * v + 4):
			var bind = arrays[Mesh.ARRAY_BONES][i]
			var pose = skeleton.get_bone_global_pose(it.skin.get_bind_bone(bind))
			at += arrays[Mesh.ARRAY_WEIGHTS][i] * (pose * it.skin.get_bind_pose(bind) * morphed)
		at = skeleton.global_transform * at
		points.append([at.x, at.y, at.z])
	return points


func play(path, moment):
	var scene = load(path).instance()
	root.add_child(scene)
	var player = scene.get_node("AnimationPlayer")
	player.play(player.get_animation_list()[0])
	scene.set_shape({})
	scene.set_shape(moment.shape)
	player.seek(moment.time, true)
	var state = {"joints": {}, "shapes": {}, "sockets": {}, "vertices": []}
	state.loops = player.get_animation(player.current_animation).loop
	state.dressed = count_faces(scene)
	for title in scene.extras.gear:
		scene.show_gear(title, false)
	state.bare = count_faces(scene)
	for title in scene.extras.gear:
		scene.show_gear(title)
	record(scene, state.joints, state.shapes)
	for title in scene.extras.sockets:
		var at = scene.socket(title).global_transform.origin
		state.sockets[title] = [at.x, at.y, at.z]
	for it in meshes_below(scene):
		for surface in it.mesh.get_surface_count():
			state.vertices += sample_skin(it, surface)
	scene.free()
	return state
