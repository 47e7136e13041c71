tool
extends EditorPlugin

const Importer := preload("importer.gd")

var importers := [
	Importer.new("ossa.foreign", ["fbx", "usd", "usda", "usdc", "usdz", "vrm"], 2.0),
	# Most glTF files are no characters, so these stay Godot's until the Import dock says otherwise.
	Importer.new("ossa.gltf", ["glb", "gltf"], 0.5),
]


func _enter_tree() -> void:
	if not ProjectSettings.has_setting(Importer.PROGRAM_SETTING):
		ProjectSettings.set_setting(Importer.PROGRAM_SETTING, "ossa")
	for importer in importers:
		add_import_plugin(importer)


func _exit_tree() -> void:
	for importer in importers:
		remove_import_plugin(importer)
