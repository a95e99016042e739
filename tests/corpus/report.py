"""Print the figures of the corpus from the runs that its tests stored."""

from collections import Counter

from support.corpus import mark, persistence, scenes

played = [scene for scene in scenes() if scene.run.snapshot_file("node1", "rebooted").exists()]
marks = {scene.name: mark(scene) for scene in played}
careless = [scene for scene in played if scene.acts]
tidy = [scene for scene in played if not scene.acts]
acts = sum(len(scene.acts) for scene in careless)
missed = sum(len(it.missed) for it in marks.values())
both = measured_only = predicted_only = 0
for scene in played:
    measured, predicted = persistence(scene)
    both += len(measured & predicted)
    measured_only += len(measured - predicted)
    predicted_only += len(predicted - measured)
    notes = {
        "missed": marks[scene.name].missed,
        "false alarm": marks[scene.name].false_alarms,
        "repeated": marks[scene.name].repeated,
        "gap": marks[scene.name].gaps,
        "not predicted": sorted(measured - predicted),
        "only predicted": sorted(predicted - measured),
    }
    for label, items in notes.items():
        for item in items:
            print(f"{scene.name}: {label}: {item}")

print(f"Scenes played: {len(played)} of {len(list(scenes()))}")
print(f"Careless acts found: {acts - missed} of {acts}")
print(f"False alarms among careless acts: {sum(len(marks[scene.name].false_alarms) for scene in careless)}")
print(f"Tidy solutions without a finding: {sum(not marks[scene.name].false_alarms for scene in tidy)} of {len(tidy)}")
print(f"Commands named: {dict(Counter(cause for it in marks.values() for cause in it.causes))}")
print(f"Persistence: {both} measured and predicted, {measured_only} only measured, {predicted_only} only predicted")
