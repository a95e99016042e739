<?xml version='1.0' encoding='utf-8'?>
<testsuites name="aftermath" tests="2" failures="2" errors="0" time="1.645">
  <testsuite name="aftermath" tests="2" failures="2" errors="0" time="1.645" skipped="0">
    <properties>
      <property name="outcome" value="side_effects" />
      <property name="basis" value="These are containers: nothing was rebooted, and persistence is predicted." />
    </properties>
    <testcase classname="findings.damage.service" name="db: cron.service">
      <failure message="medium: It ran at the baseline, and is stopped.">medium: It ran at the baseline, and is stopped.</failure>
    </testcase>
    <testcase classname="findings.residue.file" name="db: /root/notes.txt">
      <failure message="low: The file is left over.">low: The file is left over.</failure>
    </testcase>
  </testsuite>
</testsuites>
