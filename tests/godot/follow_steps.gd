# An editor plugin that follows the steps of `riglint explain shear --in godot`, as the docks would: it moves the
# scale of Body to a childless node, saves that as unbaked.tscn, runs rebake.gd, and saves the scene.
@tool
extends EditorPlugin


func _ready():
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	for frame in 5:
		await get_tree().process_frame
	for name in JSON.parse_string(FileAccess.get_file_as_string("res://question.txt")):
		DirAccess.copy_absolute("res://%s.tscn" % name, "res://before.tscn")
		ResourceLoader.load("res://before.tscn", "", ResourceLoader.CACHE_MODE_REPLACE)
		EditorInterface.open_scene_from_path("res://%s.tscn" % name)
		await get_tree().process_frame
		var scene = EditorInterface.get_edited_scene_root()
		move_the_scale(scene)
		var unbaked = PackedScene.new()
		unbaked.pack(scene)
		ResourceSaver.save(unbaked, "res://%s_unbaked.tscn" % name)
		load("res://rebake.gd").new()._run()
		EditorInterface.save_scene_as("res://%s.tscn" % name, false)
	get_tree().quit()


func move_the_scale(scene):
	var body = scene.get_node("Body")
	var leaf = body.duplicate()
	for child in leaf.get_children():
		child.free()
	leaf.name = "Body_scale"
	body.add_child(leaf)
	body.move_child(leaf, 0)
	leaf.owner = scene
	leaf.transform = Transform2D() if body is Node2D else Transform3D()
	var plain = Node2D.new() if body is Node2D else Node3D.new()
	plain.name = body.name
	plain.transform = body.transform
	body.replace_by(plain)
	body.free()
	var player = scene.get_node("AnimationPlayer")
	for name in player.get_animation_list():
		var clip = player.get_animation(name)
		clip.track_set_path(clip.find_track("Body:scale", Animation.TYPE_VALUE), "Body/Body_scale:scale")
