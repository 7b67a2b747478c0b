# For each {model, clip, seconds, after} that it is asked: every node's and bone's place in the world, by name, as
# three axes and an origin. `after` is a clip to play to its end first.
extends SceneTree


func columns(place: Transform3D) -> Array:
	var numbers := []
	for column in [place.basis.x, place.basis.y, place.basis.z, place.origin]:
		numbers += [column.x, column.y, column.z]
	return numbers


func gather(node: Node, above: Transform3D, places: Dictionary) -> void:
	var place := above
	if node is BoneAttachment3D:  # It catches up with its bone only on the next frame.
		place = above * node.get_parent().get_bone_global_pose(node.bone_idx)
	elif node is Node3D:
		place = above * node.transform
		if not (node is MeshInstance3D and node.skin):
			places[node.name] = columns(place)
	for child in node.get_children():
		gather(child, place, places)
	if node is Skeleton3D:
		for bone in node.get_bone_count():
			places[node.get_bone_name(bone)] = columns(place * node.get_bone_global_pose(bone))


func answer(question: Dictionary) -> Variant:
	var model: Node = load("res://" + question.model).instantiate()
	root.add_child(model)
	var player: AnimationPlayer = model.get_children().filter(func(child): return child is AnimationPlayer)[0]
	var places: Variant = null
	if player.has_animation(question.clip):
		player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
		if question.get("after"):
			player.play(question.after)
			player.seek(player.current_animation_length, true)
		player.play(question.clip)
		player.seek(question.seconds, true)
		places = {}
		for child in model.get_children():
			gather(child, Transform3D.IDENTITY, places)
	model.free()
	return places


func _process(_delta: float) -> bool:
	var questions: Array = JSON.parse_string(FileAccess.get_file_as_string("res://question.txt"))
	FileAccess.open("res://answer.txt", FileAccess.WRITE).store_string(JSON.stringify(questions.map(answer)))
	return true
