# Has Ossa convert a file to GLB, has Godot read that, and makes its root a character.gd.
tool
extends EditorImportPlugin

const Extras := preload("extras.gd")
const Character := preload("character.gd")

const PROGRAM_SETTING := "ossa/import/program"
const FLAGS := EditorSceneImporter.IMPORT_SCENE | EditorSceneImporter.IMPORT_ANIMATION
# Godot 3 hands a program's arguments to a shell, between double quotes.
const SHELL_CHARACTERS := ['"', "$", "`", "%"]

var _name: String
var _extensions: Array
var _priority: float


func _init(name: String, extensions: Array, priority: float) -> void:
	_name = name
	_extensions = extensions
	_priority = priority


func get_importer_name() -> String:
	return _name


func get_visible_name() -> String:
	return "Ossa character"


func get_recognized_extensions() -> Array:
	return _extensions


func get_priority() -> float:
	return _priority


func get_import_order() -> int:
	return 100


func get_resource_type() -> String:
	return "PackedScene"


func get_save_extension() -> String:
	return "scn"


func get_preset_count() -> int:
	return 0


func get_import_options(_preset: int) -> Array:
	return [{"name": "fps", "default_value": 120}]


func get_option_visibility(_option: String, _options: Dictionary) -> bool:
	return true


func import(source: String, save_path: String, options: Dictionary, _variants, _generated) -> int:
	var glb := save_path + ".glb"
	if not _convert(source, glb):
		return FAILED
	var root := EditorSceneImporter.new().import_scene_from_other_importer(glb, FLAGS, options.fps)
	if root == null:
		return ERR_PARSE_ERROR
	root.name = source.get_file().get_basename()
	root.set_script(Character)
	root.set("extras", Extras.new(glb, root).read())
	Directory.new().remove(glb)
	var scene := PackedScene.new()
	var error := scene.pack(root)
	root.free()
	return error if error != OK else ResourceSaver.save(save_path + ".scn", scene)


func _convert(source: String, glb: String) -> bool:
	var from := ProjectSettings.globalize_path(source)
	var to := ProjectSettings.globalize_path(glb)
	for character in SHELL_CHARACTERS:
		if character in from or character in to:
			push_error("%s: Godot cannot pass on a path with %s in it; rename it" % [from, character])
			return false
	var program: String = ProjectSettings.get_setting(PROGRAM_SETTING)
	var said := []
	var code := OS.execute(program, ["convert", from, "--target", "godot", "-o", to], true, said, true)
	if code != 0:
		push_error("%s (the project setting %s): %s" % [program, PROGRAM_SETTING, said[0]])
	return code == 0
