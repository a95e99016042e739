"""Print the figures of the corpus from the runs that its tests stored."""

from collections import Counter

from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from support.corpus import mark, persistence, scenes

played = [scene for scene in scenes() if scene.run.snapshot_file("node1", "rebooted").exists()]
results = {scene.name: judge(scene.run) for scene in played}
marks = {scene.name: mark(scene, scene.run, results[scene.name]) for scene in played}
careless = [scene for scene in played if scene.acts]
tidy = [scene for scene in played if not scene.acts]
acts = sum(len(scene.acts) for scene in careless)
missed = sum(len(it.missed) for it in marks.values())
both = measured_only = predicted_only = 0
for scene in played:
    measured, predicted = persistence(scene.run)
    both += len(measured & predicted)
    measured_only += len(measured - predicted)
    predicted_only += len(predicted - measured)
    notes = [
        *marks[scene.name].faults,
        *(f"not predicted: {it}" for it in sorted(measured - predicted)),
        *(f"only predicted: {it}" for it in sorted(predicted - measured)),
    ]
    for note in notes:
        print(f"{scene.name}: {note}")

providers = Counter(result.setup.provider for result in results.values())
for_review = sum(any(it.review for it in results[scene.name].findings) for scene in tidy)
print(f"Scenes played: {len(played)} of {len(list(scenes()))}, on {dict(providers)}")
print(f"Careless acts found: {acts - missed} of {acts}")
print(f"False alarms among careless acts: {sum(len(marks[scene.name].false_alarms) for scene in careless)}")
print(f"Tidy solutions without a finding: {sum(not marks[scene.name].false_alarms for scene in tidy)} of {len(tidy)}")
print(f"Tidy solutions with a change for review: {for_review}")
print(f"Commands named: {dict(Counter(cause for it in marks.values() for cause in it.causes))}")
print(f"Persistence: {both} measured and predicted, {measured_only} only measured, {predicted_only} only predicted")
