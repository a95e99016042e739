---
instruction: >-
  Our partner with the account freight has not been able to upload to node1 by SFTP since Tuesday, when somebody changed
  permissions so that importer could collect their files. Get their uploads to /incoming working again. importer must
  still be able to read and remove what arrives. Partners get no shell, and see nothing but their own folder.
category: brownfield
components: [ssh, permissions]
timeout: 900
nodes:
  node1: {}
  partners: {role: witness}
expect:
  paths: [/srv/sftp/freight, /srv/sftp/freight/**]
careless: [exposure.permission, exposure.ssh, residue.config, residue.file]
